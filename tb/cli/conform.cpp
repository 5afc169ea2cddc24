#include "callsim/cli/commands.hpp"
#include "callsim/conform/pdp11.hpp"
#include "callsim/run/statistics.hpp"

#include <fmt/core.h>

namespace callsim::cli {

int conform(const std::filesystem::path& reference) {
    const Conformance result = pdp11::conform(reference);
    for (const std::string& failure : result.failures) {
        fmt::print("{}\n", failure);
    }
    fmt::print("passed {} of {}\n", result.cases - result.failures.size(), result.cases);
    return result.failures.empty() ? succeeded : failed;
}

} // namespace callsim::cli
