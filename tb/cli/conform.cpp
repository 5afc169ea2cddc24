#include "callsim/cli/commands.hpp"
#include "callsim/conform/cases.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

namespace callsim::cli {

int conform(const std::string& machine, const std::filesystem::path& reference) {
    const auto check = find_machine(machine).conform;
    if (check == nullptr) {
        throw InputError{fmt::format("callsim: error: {} has no reference traces", machine)};
    }
    const Conformance result = check(reference);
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
