#include "callsim/cli/suite_speeds.hpp"

#include "callsim/boards/pascal.hpp"
#include "callsim/run/examples.hpp"

#include <fmt/format.h>

#include <cmath>

namespace callsim::cli {
namespace {

constexpr std::array suite_programs = {"btree",     "kalah",     "lisp",
                                       "optimizer", "timeshare", "typesetter"};

struct SuiteColumn {
    std::string_view heading;
    std::vector<std::string> settings;
    const TimedOutput* output = nullptr;
};

std::vector<SuiteColumn> suite_columns() {
    return {{"flat memory", {}},
            {"4 KiB cache and DRAM", {"cache.size=4096", "memory.model=dram"}},
            {"FST waves", {}, &timed_waves}};
}

std::string cell_text(const std::vector<Contender>& runs, double yardstick) {
    double logarithms = 0;
    for (const Contender& run : runs) {
        logarithms += std::log(run.best.cycles);
    }
    const Contender& slowest =
        *std::ranges::min_element(runs, {}, [](const Contender& run) { return run.best.cycles; });
    return fmt::format("{:>5.2f} ({:.2f} {})",
                       std::exp(logarithms / static_cast<double>(runs.size())) / yardstick,
                       slowest.best.cycles / yardstick, slowest.name);
}

} // namespace

SuiteSpeeds::SuiteSpeeds(const std::string& filter) {
    const std::vector<SuiteColumn> columns = suite_columns();
    for (const Machine& machine : machines()) {
        if (conventions_of(machine).empty() ||
            fmt::format("{} suite", machine.name).find(filter) == std::string::npos) {
            continue;
        }
        Row& row = rows_.emplace_back(Row{machine.name, std::vector<Cell>(columns.size())});
        for (const char* name : suite_programs) {
            ProgramRequest request{fmt::format("programs/pascal/{}.pas", name),
                                   std::string{machine.name}};
            const Program built = prepare_program(request, read_example);
            for (std::size_t index = 0; index < columns.size(); ++index) {
                request.assignments = columns[index].settings;
                Program program = configure_program(request);
                program.image = built.image;
                row.cells[index].push_back(
                    {name, [program, output = columns[index].output](double seconds) {
                         return time_program(program, output, seconds);
                     }});
            }
        }
    }
}

long SuiteSpeeds::time_round(double seconds) {
    long kilobytes = 0;
    for (Row& row : rows_) {
        for (Cell& cell : row.cells) {
            for (Contender& run : cell) {
                kilobytes = std::max(kilobytes, cli::time_round(run, seconds));
            }
        }
    }
    return kilobytes;
}

std::string SuiteSpeeds::table(double yardstick) const {
    if (rows_.empty()) {
        return {};
    }
    std::string text = "\nThe Pascal suite, x empty clock: the geometric mean (and the slowest)\n";
    const auto add_line = [&text](std::string_view first, const auto& items, const auto& text_of) {
        text += fmt::format("{:<14}", first);
        for (const auto& item : items) {
            text += fmt::format(" {:<25}", text_of(item));
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    };
    add_line("", suite_columns(), [](const SuiteColumn& column) { return column.heading; });
    for (const Row& row : rows_) {
        add_line(fmt::format("{} suite", row.machine), row.cells,
                 [yardstick](const Cell& cell) { return cell_text(cell, yardstick); });
    }
    return text + '\n';
}

} // namespace callsim::cli
