#include "callsim/cli/commands.hpp"
#include "callsim/cli/signals.hpp"
#include "callsim/diff/difference.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/run/statistics.hpp"

#include <fmt/format.h>

namespace callsim::cli {

int explain_difference(const DiffOptions& options) {
    const diff::Difference difference{diff::parse_run(options.a, read_file(options.a)),
                                      diff::parse_run(options.b, read_file(options.b))};
    OutputFiles outputs{{options.a, options.b}};
    if (!options.statistics.empty()) {
        outputs.open(options.statistics).write(json_text(diff::to_json(difference)));
    }
    if (!options.report.empty()) {
        outputs.open(options.report)
            .write(
                diff::to_page(difference, shell_command({"callsim", "diff", as_argument(options.a),
                                                         as_argument(options.b)})));
    }
    fmt::print("{}", diff::to_table(difference));
    flush_standard_output();
    outputs.commit();
    if (!options.report.empty()) {
        fmt::print(stderr, "report: {}\n", options.report.string());
    }
    return succeeded;
}

} // namespace callsim::cli
