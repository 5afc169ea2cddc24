#include "callsim/diff/difference.hpp"
#include "callsim/lines/source_texts.hpp"

#include <fmt/format.h>

namespace callsim::diff {
namespace {

constexpr std::size_t most_rows = 20;
constexpr std::size_t widest_name = 40;

std::string change_text(std::int64_t change) {
    return change == 0 ? "0" : fmt::format("{:+}", change);
}

std::string run_text(char letter, const SavedRun& run) {
    const bool has_ended = run.stop == "halt" || run.stop == "exit";
    return printable(fmt::format("{}: {}, {} cycles on {}{}", letter, run.name, run.cycles,
                                 run.machine, has_ended ? "" : ", stopped by: " + run.stop)) +
           "\n";
}

std::string summary_text(const SavedRun& a, const SavedRun& b) {
    const std::int64_t change = b.cycles - a.cycles;
    std::string text = run_text('A', a) + run_text('B', b);
    text += fmt::format("B less A: {} cycles", change_text(change));
    if (change != 0 && a.cycles != 0) {
        text += fmt::format(" ({:+.2f}%)",
                            100 * static_cast<double>(change) / static_cast<double>(a.cycles));
    }
    text += "\n";
    if (a.machine != b.machine) {
        text += "Cycles of different machines are not the same length.\n";
    } else if (!a.image_hash.empty() && !b.image_hash.empty()) {
        text += a.image_hash == b.image_hash ? "Both ran the same image.\n"
                                             : "They ran different images.\n";
    }
    return text;
}

std::string settings_text(const Difference& difference) {
    if (difference.settings.empty()) {
        return "\nNo setting differs.\n";
    }
    const auto shown = [](const nlohmann::json& value) {
        const bool is_word = value.is_string() && !value.get_ref<const std::string&>().empty();
        return printable(value.is_null() ? "-" : is_word ? value.get<std::string>() : value.dump());
    };
    constexpr std::size_t width = 28;
    std::string text = fmt::format("\n{:<{}} {:>12} {:>12}\n", "setting", width, "A", "B");
    for (const auto& [name, values] : difference.settings) {
        text += fmt::format("{:<{}} {:>12} {:>12}\n", printable(name), width, shown(values.first),
                            shown(values.second));
    }
    return text;
}

/// The largest changes, and then all the rest as one row, so that each column still sums.
std::string rows_text(std::string_view kind, const std::vector<Row>& rows) {
    const auto changed = static_cast<std::size_t>(
        std::ranges::count_if(rows, [](const Row& row) { return row.change() != 0; }));
    if (changed == 0) {
        return fmt::format("\nNo {} differs.\n", kind);
    }
    const std::size_t count = std::min(changed, most_rows);
    std::vector<Row> shown{rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(count)};
    Row rest{changed > count ? fmt::format("(the rest: {} differ)", changed - count)
                             : "(the rest)"};
    for (std::size_t index = count; index < rows.size(); ++index) {
        rest.a += rows[index].a;
        rest.b += rows[index].b;
    }
    if (rest.a != 0 || rest.b != 0) {
        shown.push_back(rest);
    }
    std::size_t width = 28;
    for (const Row& row : shown) {
        width = std::max(width, std::min(row.name.size(), widest_name));
    }
    std::string text =
        fmt::format("\n{:<{}} {:>12} {:>12} {:>12}\n", kind, width, "A", "B", "B less A");
    for (const Row& row : shown) {
        text += fmt::format("{:<{}} {:>12} {:>12} {:>12}{}{}\n", printable(row.name), width, row.a,
                            row.b, change_text(row.change()), row.text.empty() ? "" : "  ",
                            printable(row.text));
    }
    return text;
}

} // namespace

std::string to_table(const Difference& difference) {
    const std::string text = summary_text(difference.a, difference.b) + settings_text(difference) +
                             rows_text("cause", difference.causes) +
                             rows_text("procedure", difference.procedures);
    if (!difference.lines) {
        return text + "\nFor the cycles by source line, make both files with `callsim run --stats "
                      "FILE --lines`.\n";
    }
    return text + rows_text("source line", *difference.lines) +
           (difference.is_source_edited
                ? "The source differs. Lines are matched by number, and shown as B has them.\n"
                : "");
}

} // namespace callsim::diff
