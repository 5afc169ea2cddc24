#include "programs.hpp"

#include "callsim/run/configuration.hpp"
#include "callsim/run/examples.hpp"

namespace callsim::x86 {

std::string machine_for(Mode mode) {
    return mode == Mode::x64 ? "x86-64" : "x86-32";
}

Program build(Mode mode, const std::string& name, const std::string& text,
              const Assignments& settings) {
    return prepare_program({.path = name, .machine = machine_for(mode), .assignments = settings},
                           [&](const std::filesystem::path& path) {
                               return path == name && !text.empty() ? text : read_example(path);
                           });
}

Program assemble(Mode mode, std::string statements, const Assignments& settings) {
    std::ranges::replace(statements, '|', '\n');
    return build(mode, "test.asm", "global _start\n_start: " + statements + "\nhlt\n", settings);
}

Program from_bytes(Mode mode, Address address, std::vector<std::uint8_t> bytes,
                   const Assignments& settings) {
    Program program{.machine = &find_machine(machine_for(mode))};
    program.settings = program.machine->settings();
    apply_assignments(program.settings, settings);
    program.image.entry = address;
    program.image.segments = {{address, std::move(bytes)}};
    return program;
}

} // namespace callsim::x86
