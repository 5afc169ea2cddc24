#include "callsim/regress/results.hpp"

#include "callsim/diff/difference.hpp"
#include "callsim/lines/source_texts.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace callsim::regress {

struct EarlierTest {
    std::string result;
    std::optional<diff::SavedRun> run{};
};

struct Baseline::Tests : std::map<std::string, EarlierTest> {};

namespace {

constexpr int results_schema = 1;

std::string result_of(const Verdict& verdict) {
    return !verdict.has_run ? "not run" : verdict.has_failed() ? "failed" : "passed";
}

/// Writing JSON out again recurses once for each level.
bool is_shallow(std::string_view json) {
    constexpr int deepest = 32;
    int depth = 0;
    bool is_in_string = false;
    for (std::size_t at = 0; at < json.size() && depth <= deepest; ++at) {
        const char letter = json[at];
        if (letter == '\\') {
            ++at;
        } else if (letter == '"') {
            is_in_string = !is_in_string;
        } else if (!is_in_string) {
            depth += letter == '[' || letter == '{' ? 1 : letter == ']' || letter == '}' ? -1 : 0;
        }
    }
    return depth <= deepest;
}

std::string largest_changes(std::string_view kind, const std::vector<diff::Row>& rows) {
    constexpr std::size_t most_shown = 4;
    std::vector<std::string> parts;
    std::int64_t rest = 0;
    for (const diff::Row& row : rows) {
        if (row.change() != 0 && parts.size() < most_shown) {
            parts.push_back(fmt::format("{} {:+}", printable(row.name), row.change()));
        } else {
            rest += row.change();
        }
    }
    if (rest != 0) {
        parts.push_back(fmt::format("the rest {:+}", rest));
    }
    return parts.empty() ? "" : fmt::format("  {}: {}\n", kind, fmt::join(parts, ", "));
}

/// Empty if no cycle has moved, not even from one cause or procedure to another.
std::string movement(const std::string& name, const diff::Difference& difference) {
    const auto& [a, b] = std::tie(difference.a, difference.b);
    const std::string parts = largest_changes("by cause", difference.causes) +
                              largest_changes("by procedure", difference.procedures);
    if (parts.empty()) {
        return {};
    }
    const std::int64_t change = b.cycles - a.cycles;
    std::string text = fmt::format("moved {}: {} to {} cycles ({:+}, {:+.2f}%)\n", name, a.cycles,
                                   b.cycles, change,
                                   100 * static_cast<double>(change) /
                                       static_cast<double>(std::max<std::int64_t>(a.cycles, 1)));
    if (a.machine != b.machine) {
        text += fmt::format("  the machine was {}, whose cycles are not the same length\n",
                            printable(a.machine));
    } else if (a.image_hash != b.image_hash) {
        text += "  the program's image differs\n";
    }
    for (const auto& [setting, values] : difference.settings) {
        if (!values.first.is_null() && !values.second.is_null()) {
            text += fmt::format("  {} was {}, and is {}\n", setting, values.first.dump(),
                                values.second.dump());
        }
    }
    return text + parts;
}

} // namespace

std::string results_text(const std::vector<Verdict>& verdicts) {
    using Json = nlohmann::ordered_json;
    // A line for each test, since indentation would double a large file.
    std::vector<std::string> lines;
    for (const Verdict& verdict : verdicts) {
        const Json test{
            {"name", verdict.name},
            {"result", result_of(verdict)},
            {"seconds", verdict.seconds},
            {"differences", verdict.differences},
            {"statistics", verdict.statistics.empty() ? Json{} : Json::parse(verdict.statistics)}};
        lines.push_back(test.dump(-1, ' ', false, Json::error_handler_t::replace));
    }
    return fmt::format("{{\"schema\": {}, \"tests\": [\n{}\n]}}\n", results_schema,
                       fmt::join(lines, ",\n"));
}

Baseline::Baseline(const std::filesystem::path& path, std::string_view bytes)
    : name_{path.string()}, tests_{std::make_unique<Tests>()} {
    const auto require = [this](bool is_so) {
        if (!is_so) {
            throw InputError{name_ + ": error: a baseline is the JSON file that `callsim regress "
                                     "--results FILE` writes, and this is not one"};
        }
    };
    const std::string_view text = plain_text(bytes, path);
    require(is_shallow(text));
    auto file = nlohmann::json::parse(text, nullptr, false);
    require(file.is_object() && file["schema"] == results_schema && file["tests"].is_array());
    for (nlohmann::json& test : file["tests"]) {
        require(test.is_object() && test["name"].is_string() && test["result"].is_string());
        const auto name = test["name"].get<std::string>();
        EarlierTest earlier{test["result"].get<std::string>()};
        if (!test["statistics"].is_null()) {
            earlier.run =
                diff::parse_run(name_ + ", test " + quote(name), test["statistics"].dump());
        }
        (*tests_)[name] = std::move(earlier);
    }
}

Baseline::~Baseline() = default;

std::string Baseline::changes(const std::vector<Entry>& entries,
                              const std::vector<Verdict>& verdicts) const {
    std::string text;
    std::size_t compared = 0;
    std::size_t moved = 0;
    for (const Verdict& verdict : verdicts) {
        const auto found = tests_->find(verdict.name);
        if (!verdict.has_run || found == tests_->end()) {
            text += verdict.has_run ? fmt::format("new {}\n", verdict.name) : "";
            continue;
        }
        const auto& [result, run] = found->second;
        if (result != result_of(verdict)) {
            text +=
                fmt::format("now {} {}; before: {}\n", verdict.has_failed() ? "fails" : "passes",
                            verdict.name, printable(result));
        }
        if (run && !verdict.statistics.empty()) {
            const std::string why =
                movement(verdict.name, {*run, diff::parse_run(verdict.name, verdict.statistics)});
            text += why;
            ++compared;
            moved += why.empty() ? 0 : 1;
        }
    }
    std::set<std::string_view> names;
    for (const Entry& entry : entries) {
        names.insert(entry.name);
    }
    for (const auto& [name, earlier] : *tests_) {
        text += names.contains(name) ? "" : fmt::format("gone {}\n", printable(name));
    }
    return text + fmt::format("{} of {} tests moved since {}\n", moved, compared, name_);
}

} // namespace callsim::regress
