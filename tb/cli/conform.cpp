#include "callsim/cli/commands.hpp"
#include "callsim/conform/i8086.hpp"
#include "callsim/conform/pdp11.hpp"
#include "callsim/run/statistics.hpp"

#include <fmt/core.h>

namespace callsim::cli {

int conform(const std::string& machine, const std::filesystem::path& reference) {
    const Conformance result =
        machine == "i8086" ? i8086::conform(reference) : pdp11::conform(reference);
    for (const std::string& failure : result.failures) {
        fmt::print("{}\n", failure);
    }
    if (!result.remark.empty()) {
        fmt::print("{}\n", result.remark);
    }
    fmt::print("passed {} of {}\n", result.passed, result.cases);
    return result.failures.empty() ? succeeded : failed;
}

} // namespace callsim::cli
