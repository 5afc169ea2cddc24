#include "callsim/regress/verdict.hpp"

#include "callsim/run/shell.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cstring>

namespace callsim::regress {
namespace {

/// A manifest's lines end in LF, whatever the guest's do.
std::string without_returns(std::string text) {
    std::erase(text, '\r');
    return text;
}

std::string output_difference(std::string_view expected, std::string_view got) {
    const auto differing = std::ranges::mismatch(expected, got).in1 - expected.begin();
    const std::string_view same = expected.substr(0, differing);
    // Enough of the line before the difference to find the place.
    constexpr std::size_t context = 20;
    const std::size_t from =
        std::max(same.rfind('\n') + 1, same.size() - std::min(same.size(), context));
    const auto rest_of_line = [from](std::string_view text) {
        const std::size_t end = text.find('\n', from);
        return from == text.size()
                   ? "the end"
                   : quote(text.substr(from, end == text.npos ? end : end + 1 - from));
    };
    return fmt::format("output, line {}: expected {}, got {}", std::ranges::count(same, '\n') + 1,
                       rest_of_line(expected), rest_of_line(got));
}

void compare_figures(Verdict& verdict, const Entry& entry, const nlohmann::json& statistics) {
    for (Figure figure : entry.figures) {
        std::string pointer = "/" + figure.name;
        if (const std::size_t dot = pointer.find('.'); dot != std::string::npos) {
            pointer[dot] = '/';
        }
        const nlohmann::json::json_pointer place{pointer};
        if (!statistics.contains(place)) {
            verdict.differences.push_back(figure.name + ": the statistics have no such figure");
        } else if (const auto got = statistics.at(place).get<std::uint64_t>();
                   got != figure.value) {
            verdict.differences.push_back(
                fmt::format("{}: expected {}, got {} ({:+})", figure.name, figure.value, got,
                            static_cast<std::int64_t>(got - figure.value)));
            figure.value = got;
            verdict.new_figures.push_back(figure);
        }
    }
}

void compare_results(Verdict& verdict, const Entry& entry, const Job& job,
                     const std::filesystem::path& statistics, int status) {
    if (status != entry.status) {
        verdict.differences.push_back(
            fmt::format("status: expected {}, got {}", entry.status, status));
        const std::string errors = read_file(job.errors);
        for (std::string_view rest = errors; !rest.empty();) {
            verdict.differences.push_back(fmt::format("  {}", take_line(rest)));
        }
        return;
    }
    if (entry.output) {
        const std::string expected = without_returns(*entry.output);
        if (const std::string got = without_returns(read_file(job.output)); got != expected) {
            verdict.differences.push_back(output_difference(expected, got));
        }
    }
    if (!entry.figures.empty()) {
        compare_figures(verdict, entry, nlohmann::json::parse(read_file(statistics)));
    }
}

std::string rerun_command(const Entry& entry, const Job& job) {
    std::vector<std::string> words = entry.arguments();
    words.insert(words.begin(), job.arguments.front());
    words.insert(words.end(), {"--wave", "rerun.fst"});
    return entry.input.empty()
               ? shell_command(words) + " </dev/null"
               : shell_command({"printf", "%s", entry.input}) + " | " + shell_command(words);
}

} // namespace

std::string Verdict::explanation() const {
    return fmt::format("  {}\n  rerun: {}\n", fmt::join(differences, "\n  "), rerun);
}

Verdict judge(const Entry& entry, const Job& job, const std::filesystem::path& statistics,
              const Ending& ending) {
    Verdict verdict{.name = entry.name,
                    .seconds = ending.seconds,
                    .has_run = true,
                    .rerun = rerun_command(entry, job)};
    if (ending.kind == Ending::Kind::crashed) {
        verdict.differences.push_back(
            fmt::format("the simulator crashed: {}", strsignal(ending.code)));
    } else if (ending.kind == Ending::Kind::timed_out) {
        verdict.differences.push_back(fmt::format("no end after {} s", entry.timeout.count()));
    } else {
        try {
            compare_results(verdict, entry, job, statistics, ending.code);
        } catch (const std::exception& error) {
            verdict.differences.emplace_back(error.what());
        }
    }
    if (verdict.new_figures.size() != verdict.differences.size()) {
        verdict.new_figures.clear();
    }
    return verdict;
}

} // namespace callsim::regress
