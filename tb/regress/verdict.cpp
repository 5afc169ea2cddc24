#include "callsim/regress/verdict.hpp"

#include "callsim/regress/expectations.hpp"
#include "callsim/regress/observations.hpp"
#include "callsim/regress/pattern.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cstring>
#include <fstream>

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

void compare_output(Verdict& verdict, const Entry& entry, const std::string& got) {
    if (entry.output && got != without_returns(*entry.output)) {
        verdict.differences.push_back(output_difference(without_returns(*entry.output), got));
    }
    if (entry.output_pattern && !is_found(*entry.output_pattern, got)) {
        verdict.differences.push_back(
            fmt::format("output: {} is not found in {}", quote(*entry.output_pattern), quote(got)));
    }
}

/// A number in an object, by a dotted name. A counter's own name has dots.
const nlohmann::json* number_in(const nlohmann::json& object, const std::string& name) {
    if (const auto whole = object.find(name); whole != object.end()) {
        return whole->is_number() ? &*whole : nullptr;
    }
    const std::size_t dot = name.find('.');
    const auto group = dot == std::string::npos ? object.end() : object.find(name.substr(0, dot));
    return group != object.end() ? number_in(*group, name.substr(dot + 1)) : nullptr;
}

/// Procedures of one name count together, and one that never ran has only zeros.
nlohmann::json procedure_value(const ProcedureFigure& figure, const nlohmann::json& statistics,
                               const Observations& seen) {
    if (figure.field.starts_with("causes.") && number_in(statistics, figure.field) == nullptr) {
        return {};
    }
    const auto address = seen.procedures.find(figure.procedure);
    std::optional<std::uint64_t> sum;
    if (address != seen.procedures.end()) {
        sum = 0;
    }
    for (const nlohmann::json& procedure : statistics.at("procedures")) {
        const nlohmann::json* value = number_in(procedure, figure.field);
        if (value != nullptr &&
            (procedure["name"] == figure.procedure ||
             (address != seen.procedures.end() && procedure["address"] == address->second))) {
            sum = sum.value_or(0) + value->get<std::uint64_t>();
        }
    }
    return sum ? nlohmann::json(*sum) : nlohmann::json{};
}

/// Null if there is no such figure.
nlohmann::json value_of(const Figure& figure, const nlohmann::json& statistics,
                        const Observations& seen) {
    if (const auto named = procedure_figure(figure.name)) {
        return procedure_value(*named, statistics, seen);
    }
    const nlohmann::json* value = number_in(statistics, figure.name);
    return value != nullptr ? *value : nlohmann::json{};
}

/// Empty if the value is as the figure wants it.
std::string figure_difference(const Figure& figure, const nlohmann::json& value) {
    const Budget budget = figure.budget.value_or(Budget{figure.value, figure.value});
    // Wide enough for a 64-bit register, and for an average.
    const auto got = value.get<long double>();
    if (got >= budget.least && got <= budget.most) {
        return {};
    }
    const bool is_low = got < budget.least;
    const bool is_limit = figure.budget && !budget.percent;
    const std::uint64_t expected = !is_limit ? figure.value : is_low ? budget.least : budget.most;
    return fmt::format(
        "expected {}{}{}, got {} ({})",
        !is_limit ? ""
        : is_low  ? "at least "
                  : "at most ",
        expected, budget.percent ? fmt::format(" within {}%", *budget.percent) : "", value.dump(),
        fmt::format(fmt::runtime(value.is_number_float() ? "{:+.2f}" : "{:+.0f}"), got - expected));
}

void compare_figures(Verdict& verdict, const Entry& entry, const nlohmann::json& statistics,
                     const Observations& seen) {
    for (Figure figure : entry.figures) {
        const nlohmann::json value = value_of(figure, statistics, seen);
        const std::string difference = value.is_null() ? "the statistics have no such figure"
                                                       : figure_difference(figure, value);
        if (difference.empty()) {
            continue;
        }
        verdict.differences.push_back(figure.name + ": " + difference);
        if (value.is_number_unsigned()) {
            figure.value = value.get<std::uint64_t>();
            verdict.new_figures.push_back(figure);
        }
    }
}

void compare_results(Verdict& verdict, const Entry& entry, const Job& job,
                     const std::filesystem::path& file, int status) {
    const std::optional<Observations> seen = saved_observations(file);
    const auto statistics = nlohmann::json::parse(std::ifstream{file}, nullptr, false);
    if (statistics.is_object()) {
        verdict.statistics = statistics.dump();
        verdict.has_figures = true;
        verdict.cycles =
            statistics.value("/region/run_cycles"_json_pointer, statistics.at("cycles"));
        verdict.instructions = statistics.at("instructions");
    }
    if (status != entry.status) {
        verdict.has_faulted = verdict.has_figures && status != 0;
        verdict.differences.push_back(
            fmt::format("status: expected {}, got {}", entry.status, status));
        const std::string errors = read_file(job.errors);
        for (std::string_view rest = errors; !rest.empty();) {
            verdict.differences.push_back(fmt::format("  {}", take_line(rest)));
        }
        return;
    }
    if (entry.output || entry.output_pattern) {
        compare_output(verdict, entry, without_returns(read_file(job.output)));
    }
    if (seen) {
        std::ranges::copy(seen->memory_differences, std::back_inserter(verdict.differences));
    } else if (!entry.memory.empty()) {
        verdict.differences.emplace_back("memory: the run left none to look at");
    }
    if (verdict.has_figures) {
        compare_figures(verdict, entry, statistics, seen.value_or(Observations{}));
        verdict.has_faulted = verdict.has_failed() && statistics.at("stop") == "fault";
    } else if (!entry.figures.empty()) {
        verdict.differences.emplace_back("the run left no statistics");
    }
}

std::string rerun_command(const Entry& entry, const Job& job) {
    std::vector<std::string> words = entry.arguments();
    words.insert(words.begin(), job.arguments.front());
    words.insert(words.end(), {"--wave", "rerun.fst"});
    const std::string command = shell_command(words) + guest_arguments(entry.program);
    return entry.input.empty() ? command + " </dev/null"
                               : shell_command({"printf", "%s", entry.input}) + " | " + command;
}

} // namespace

std::string Verdict::explanation() const {
    return fmt::format("  {}\n  rerun: {}\n{}", fmt::join(differences, "\n  "), rerun,
                       waveform.empty() ? "" : "  waveform: " + waveform + "\n");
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
