#include "callsim/study/comparison.hpp"
#include "callsim/study/estimate.hpp"

#include <fmt/format.h>

namespace callsim::study {
namespace {

/// The cells of the varied settings: the heading's, and then each row's.
std::vector<std::string> varied_cells(const Json& rows) {
    std::vector<std::string> lines(rows.size() + 1);
    const Json first = rows.empty() ? Json::object() : rows[0].value("varied", Json::object());
    for (const auto& setting : first.items()) {
        std::vector<std::string> cells{setting.key()};
        for (const Json& row : rows) {
            const Json& value = row["varied"][setting.key()];
            cells.push_back(value.is_null()     ? "-"
                            : value.is_string() ? value.get<std::string>()
                                                : value.dump());
        }
        const std::size_t width =
            std::ranges::max(cells, {}, [](const std::string& cell) { return cell.size(); }).size();
        for (std::size_t line = 0; line < lines.size(); ++line) {
            lines[line] += fmt::format(" {:>{}}", cells[line], width);
        }
    }
    return lines;
}

/// The parts of a run, each as its share of the cycles.
std::string shares_text(const Json& row) {
    double in_calls = 0;
    for (const Json& phase : row["phases"]) {
        in_calls += phase.get<double>();
    }
    std::string text;
    for (const double part :
         {in_calls, row.value("checks", 0.0), row.value("body", 0.0), row.value("library", 0.0)}) {
        text += fmt::format(" {:>6.1f}%", 100 * part / std::max(row["cycles"].get<double>(), 1.0));
    }
    return text;
}

std::string figures_text(const Json& row) {
    const auto number = [&row](const char* column) { return row[column].get<double>(); };
    const Json& a_call = row["cycles_a_call"];
    std::string text =
        fmt::format("{:>12.0f} {:>13} {:>12.0f} {:>14.0f} {:>9.0f} {:>10.0f}{}", number("cycles"),
                    a_call.is_null() ? "-" : fmt::format("{:.1f}", a_call.get<double>()),
                    number("instructions"), number("memory_traffic"), number("code_size"),
                    number("peak_stack"), shares_text(row));
    if (row.contains("cycles_interval")) {
        const double margin = row["cycles_interval"][1].get<double>() - number("cycles");
        text +=
            fmt::format(" {:>12} {:>10}", fmt::format("+-{:.0f}", margin), difference_text(row));
    }
    return row.contains("output") ? text + "  printed something else" : text;
}

} // namespace

std::string comparison_table(const Json& comparison) {
    const std::vector<std::string> varied = varied_cells(comparison["rows"]);
    const unsigned layouts = comparison.value("layouts", 0U);
    auto cells = varied.begin();
    std::string text = fmt::format("{:<8} {:<10}{} {:>12} {:>13} {:>12} {:>14} {:>9} {:>10}   "
                                   "calls  checks    body library{}\n",
                                   "machine", "convention", *cells++, "cycles", "cycles a call",
                                   "instructions", "memory traffic", "code size", "peak stack",
                                   layouts == 0 ? "" : " 95% interval difference");
    std::size_t ended = 0;
    for (const Json& row : comparison["rows"]) {
        text += fmt::format("{:<8} {:<10}{} {}\n", row["machine"].get<std::string>(),
                            row["convention"].get<std::string>(), *cells++,
                            row.contains("error") ? row["error"].get<std::string>()
                                                  : figures_text(row));
        ended += row.contains("error") ? 0 : 1;
    }
    text += "Rank by cycles. Calls, checks, body and library share them out, and cycles a call "
            "covers only calls.\n";
    if (layouts != 0) {
        text += fmt::format("Figures are means over {} layouts. A difference in cycles is from the "
                            "machine's first row,\n"
                            "and is none if it lies inside its 95% interval.\n",
                            layouts);
    }
    text +=
        "Traffic and sizes are in bytes. Cycles of different machines are not the same length.\n";
    return comparison["outputs_agree"] == false ? text + "The runs did NOT all print the same.\n"
           : ended > 1 ? text + fmt::format("All {} finished runs printed the same.\n",
                                            ended * std::max(layouts, 1U))
                       : text;
}

} // namespace callsim::study
