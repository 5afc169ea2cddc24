#include "callsim/lines/line_reports.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace callsim {
namespace {

/// The figures to the left of the source. The run's totals set their widths.
class CycleColumns {
public:
    explicit CycleColumns(const Processor& cpu)
        : names_{cpu.cause_names()}, whole_{cpu.account()}, causes_{causes_in(whole_)} {}

    [[nodiscard]] std::string heading() const {
        return row("cycles", [this](std::size_t cause) { return std::string{names_[cause]}; });
    }

    [[nodiscard]] std::string figures(const Timeline::Account& account) const {
        const bool has_run = total(account) != 0;
        return row(has_run ? std::to_string(total(account)) : "", [&](std::size_t cause) {
            return account[cause] != 0 ? std::to_string(account[cause]) : has_run ? "." : "";
        });
    }

private:
    std::string row(const std::string& first,
                    const std::function<std::string(std::size_t)>& cell_of) const {
        const auto width = [](std::string_view name, Cycles most) {
            return std::max(name.size(), std::to_string(most).size());
        };
        std::string text = fmt::format("{:>{}}", first, width("cycles", total(whole_)));
        for (const std::size_t cause : causes_) {
            text += fmt::format(" {:>{}}", cell_of(cause), width(names_[cause], whole_[cause]));
        }
        return text;
    }

    std::span<const std::string_view> names_;
    Timeline::Account whole_;
    std::vector<std::size_t> causes_;
};

using LineAccounts = std::map<SourcePlace, Timeline::Account>;

/// All of a program's own file, but of a library only the lines that ran.
std::string annotated_file(std::uint32_t index, const LineAccounts& all, const SourceTexts& sources,
                           const CycleColumns& columns) {
    const SourceTexts::File& file = sources.file_of({index, 1});
    LineAccounts shown{all.lower_bound({index, 1}), all.lower_bound({index + 1, 0})};
    for (std::uint32_t line = 1; !file.is_library && line <= file.lines.size(); ++line) {
        shown.try_emplace({index, line});
    }
    std::string text = fmt::format("\n{}  line  {}{}\n", columns.heading(), printable(file.name),
                                   file.lines.empty() ? " (its text cannot be read)" : "");
    for (const auto& [place, account] : shown) {
        const std::string source = printable(sources.text_of(place));
        text += fmt::format("{} {:>5}{}{}\n", columns.figures(account), place.line,
                            source.empty() ? "" : "  ", source);
    }
    return text;
}

std::string_view without_margins(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

} // namespace

std::vector<std::size_t> causes_in(const Timeline::Account& account) {
    std::vector<std::size_t> causes;
    for (std::size_t cause = 0; cause < account.size(); ++cause) {
        if (account[cause] != 0) {
            causes.push_back(cause);
        }
    }
    return causes;
}

LineReports::LineReports(Processor& processor, CallStack& calls, const Image& image,
                         SourceTexts sources)
    : cpu_{processor}, calls_{calls}, sources_{std::move(sources)}, profile_{processor, calls,
                                                                             image} {}

nlohmann::ordered_json LineReports::statistics() const {
    auto lines = nlohmann::ordered_json::array();
    for (const auto& [place, account] : profile_.lines()) {
        auto causes = nlohmann::ordered_json::object();
        for (const std::size_t cause : causes_in(account)) {
            causes[std::string{cpu_.cause_names()[cause]}] = account[cause];
        }
        lines.push_back({{"file", place.line == 0 ? "" : sources_.file_of(place).name},
                         {"line", place.line},
                         {"text", without_margins(sources_.text_of(place))},
                         {"cycles", total(account)},
                         {"causes", std::move(causes)}});
    }
    return lines;
}

std::string LineReports::annotated_source() const {
    const CycleColumns columns{cpu_};
    const LineAccounts lines = profile_.lines();
    std::string text;
    for (auto next = lines.lower_bound({0, 1}); next != lines.end();
         next = lines.lower_bound({next->first.file + 1, 0})) {
        text += annotated_file(next->first.file, lines, sources_, columns);
    }
    text += fmt::format("\n{}\n", columns.heading());
    if (const auto rest = lines.find({}); rest != lines.end()) {
        text += columns.figures(rest->second) + "        (no source line)\n";
    }
    return text + columns.figures(cpu_.account()) + "        (the whole run)\n";
}

} // namespace callsim
