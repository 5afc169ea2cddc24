#include "callsim/cli/commands.hpp"
#include "callsim/observe/output_file.hpp"
#include "callsim/run/microcode_file.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/sim/spelling.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

namespace callsim::cli {
namespace {

[[noreturn]] void refuse_routine(const Machine& machine, const std::string& name) {
    throw InputError{
        fmt::format(R"(callsim: error: {} has no instruction or routine "{}"; did you mean "{}"?)",
                    machine.name, name, closest_name(name, machine.microcode_names()))};
}

} // namespace

int list_microcode(const std::string& machine_name, const std::string& name) {
    const Machine& machine = find_machine(machine_name);
    if (machine.list_microcode == nullptr) {
        throw InputError{
            fmt::format("callsim: error: {} has no micro-program to list", machine.name)};
    }
    const std::string listing = machine.list_microcode(name);
    if (listing.empty()) {
        refuse_routine(machine, name);
    }
    fmt::print("{}", listing);
    return succeeded;
}

int write_microcode(const std::string& machine_name, const std::string& name,
                    const std::filesystem::path& file) {
    const Machine& machine = find_machine(machine_name);
    require_editable_microcode(machine);
    const microcode::Source source = machine.microcode_source(name);
    if (source.routines.empty()) {
        refuse_routine(machine, name);
    }
    const std::string text = microcode_text(source, machine.name);
    // The file is there to be edited, so one of this name may well hold the user's work.
    std::error_code reported_by_write;
    if (is_regular_file(file, reported_by_write) && !is_empty(file, reported_by_write) &&
        read_file(file) != text) {
        throw InputError{file.string() + ": error: this file holds something else, which would be "
                                         "lost; remove it, or choose another name"};
    }
    write_whole(file, text);
    return succeeded;
}

} // namespace callsim::cli
