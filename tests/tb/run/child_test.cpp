#include "callsim/run/child.hpp"
#include "callsim/sim/settings.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/processes.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include <csignal>

namespace callsim {
namespace {

using Json = nlohmann::ordered_json;

template <typename Error>
void throw_in_child(const Error& error) {
    run_in_child([&error](const Ask&) -> Json { throw error; });
}

/// How a process ends whose child does something.
Ending ending_after(const std::function<void()>& deed) {
    const auto parent = [&deed] {
        run_in_child([&deed](const Ask&) {
            deed();
            return 0;
        });
        return 0;
    };
    Ending ending{};
    run_jobs(
        {{.timeout = std::chrono::minutes{1}, .work = parent}}, 1,
        [&ending](std::size_t, const Ending& how) { ending = how; }, [] { return false; });
    return ending;
}

TEST_CASE("a child's result comes back whole, and its changes do not") {
    std::string bytes(3'000'000, '\xFF');
    const Json result = run_in_child([&bytes](const Ask&) {
        bytes += "more";
        return Json{{"z", bytes}, {"a", 0.1}, {"m", ~std::uint64_t{0}}};
    });
    const Json expected = {{"z", bytes + "more"}, {"a", 0.1}, {"m", ~std::uint64_t{0}}};
    const bool is_whole = result == expected;
    CHECK(is_whole);
}

TEST_CASE("a child's questions are answered in its parent") {
    int total = 0;
    const Json result = run_in_child(
        [](const Ask& parent) {
            parent(3);
            return parent(4);
        },
        [&total](const Json& question) { return total += question.get<int>(); });
    CHECK(result.get<int>() == 7);
    CHECK(total == 7);
}

TEST_CASE("a child's error keeps its kind and its message") {
    CHECK_THROWS_AS(throw_in_child(InputError{"a.mac: error: bad"}), InputError);
    CHECK_THROWS_WITH(throw_in_child(std::logic_error{"a bug"}), "a bug");
    try {
        throw_in_child(SettingError{"too large", {"cache.size"}});
        FAIL("nothing was thrown");
    } catch (const SettingError& error) {
        CHECK(error.culprits() == std::vector<std::string>{"cache.size"});
    }
}

TEST_CASE("a process ends as its child does, if that gives no result") {
    const Ending killed = ending_after([] { std::raise(SIGKILL); });
    CHECK(killed.kind == Ending::Kind::crashed);
    CHECK(killed.code == SIGKILL);
    const Ending exited = ending_after([] { _exit(5); });
    CHECK(exited.kind == Ending::Kind::exited);
    CHECK(exited.code == 5);
}

} // namespace
} // namespace callsim
