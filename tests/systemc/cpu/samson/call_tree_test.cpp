#include "guest.hpp"

#include <array>
#include <random>

using namespace callsim;

namespace {

/// Writes a random tree of calls, and follows it with plain vectors: whenever the program drops a
/// word, it first checks that the word is the one that a plain stack would hold.
class CallTree {
public:
    using Windows = std::array<std::vector<int>, 3>;

    CallTree(unsigned seed, unsigned registers) : random_{seed}, registers_{registers} {
        procedure("main", {}, {}, 5);
    }

    std::string text;

private:
    using Counts = std::array<std::size_t, 3>;

    static std::string letters(const Counts& counts) {
        return std::string(counts[0], 'z') + std::string(counts[1], 'r') +
               std::string(counts[2], 'a');
    }

    std::size_t up_to(std::size_t most) { return random_() % (most + 1); }

    /// Pushes or checks until the window has so many words.
    std::string resize(Windows& windows, std::size_t stack, std::size_t size) {
        constexpr std::array push = {"|LD ", "|RLD ", "|ALD "};
        constexpr std::array to_integer = {"", "|TRUNC", "|ATOZ"};
        std::vector<int>& window = windows[stack];
        std::string code;
        for (; window.size() > size; window.pop_back()) {
            code += to_integer[stack] + ("|EXPECT " + std::to_string(window.back()));
        }
        while (window.size() < size) {
            code += push[stack] + std::to_string(window.emplace_back(++words_));
        }
        return code;
    }

    std::string call(Windows& windows, unsigned depth) {
        Windows arguments;
        Counts results{};
        for (std::size_t stack = 0; stack < 3; ++stack) {
            std::vector<int>& window = windows[stack];
            const std::size_t kept = up_to(window.size());
            arguments[stack].assign(window.begin() + static_cast<long>(kept), window.end());
            window.resize(kept);
            results[stack] = up_to(std::min<std::size_t>(3, registers_ - 1 - kept));
        }
        const std::string name = "p" + std::to_string(++procedures_);
        const Windows left = procedure(name, arguments, results, depth - 1);
        for (std::size_t stack = 0; stack < 3; ++stack) {
            const auto first = left[stack].end() - static_cast<long>(results[stack]);
            windows[stack].insert(windows[stack].end(), first, left[stack].end());
        }
        return (up_to(2) == 0 ? "|SCALL " : "|CALL ") + name;
    }

    Windows procedure(const std::string& name, Windows windows, const Counts& results,
                      unsigned depth) {
        std::string code = ".proc " + name + " " +
                           letters({windows[0].size(), windows[1].size(), windows[2].size()}) +
                           " -> " + letters(results);
        for (std::size_t calls = depth == 0 ? 0 : 1 + up_to(2); calls-- > 0;) {
            for (std::size_t stack = 0; stack < 3; ++stack) {
                code += resize(windows, stack, up_to(registers_ - 1));
            }
            code += up_to(7) == 0 ? "|SELF|TRANSFER" : "";
            code += call(windows, depth);
        }
        for (std::size_t stack = 0; stack < 3; ++stack) {
            code += resize(windows, stack, up_to(1));
            code += resize(windows, stack, std::max(results[stack], up_to(registers_ - 1)));
        }
        text += code + "|RET|.end|";
        return windows;
    }

    std::mt19937 random_;
    std::size_t registers_;
    int words_ = 0;
    int procedures_ = 0;
};

} // namespace

TEST_CASE("no word is lost in any tree of calls, saving calls and switches") {
    const auto [registers, impl] = GENERATE(table<unsigned, std::string>(
        {{4, "both"}, {7, "both"}, {11, "model"}, {32, "both"}, {100, "model"}}));
    unsigned seed = registers;
    for (const std::string policy : {"lazy", "block", "background", "flush", "restore"}) {
        const bool has_rtl = policy != "flush" && policy != "restore";
        testing::Assignments settings = {
            "regstack.policy=" + policy, "regstack.impl=" + (has_rtl ? impl : "model"),
            "memory.wait_states=" + std::to_string(++seed % 3),
            seed % 2 == 0 ? "regstack.skip_unchanged=true" : "regstack.skip_unchanged=false"};
        for (const std::string stack : {"int", "real", "address"}) {
            settings.push_back("regstack." + stack + ".registers=" + std::to_string(registers));
        }
        CAPTURE(settings);
        testing::Guest guest = testing::Guest::of_source(CallTree{seed, registers}.text, settings);
        guest.require_halt();
        CHECK(guest.counter("stacks.real.spilled") > 0);
    }
}
