#include "callsim/toolchain/pascal/samson/back_end.hpp"

#include "callsim/cpu/samson/isa/disassembler.hpp"
#include "callsim/toolchain/pascal/samson/subroutines.hpp"

#include <fmt/format.h>

namespace callsim::pascal::samson {
namespace {

constexpr int largest_need = 127;

void require_hardware(const Program& program, const Demands& demands, const PerBank& hardware) {
    for (const Procedure* procedure : program.procedures) {
        for (const Bank bank : all_banks) {
            const int need = demands.at(procedure).need[bank];
            const auto stack = callsim::samson::stack_names.at(static_cast<std::size_t>(bank));
            if (need > hardware[bank]) {
                throw CompileError{
                    procedure->at,
                    fmt::format("{} needs {} {} registers, and the stack has {}; lower "
                                "compiler.registers, or raise regstack.{}.registers",
                                procedure->name, need, stack, hardware[bank], stack)};
            }
        }
    }
}

/// Which procedures fit in their callers' windows shows only in their code, so `bal` has a trial.
void generate(Program& program, const Target& target, Assembly& out, const std::string& convention,
              const PerBank& registers, const PerBank& hardware) {
    Subroutines subroutines;
    if (convention == "bal") {
        const std::vector<Variable*> globals = program.globals;
        Assembly discarded{program, {}};
        Generator trial{program, target, discarded, registers, false};
        trial.generate_program();
        subroutines = choose_subroutines(program, trial.demands(), registers);
        program.globals = globals;
    }
    Generator generator{program, target, out, registers, convention == "save-all"};
    generator.generate_program(subroutines);
    require_hardware(program, with_subroutines(program, generator.demands(), subroutines),
                     hardware);
}

} // namespace

std::vector<std::string> conventions() {
    return {"regstack", "save-all", "bal"};
}

BackEnd back_end(const Options& options, const callsim::samson::Capacity& capacity,
                 unsigned registers) {
    constexpr std::uint64_t largest_image = (1 << 24) - 0x100;
    PerBank hardware;
    PerBank allowed;
    for (const Bank bank : all_banks) {
        hardware[bank] = static_cast<int>(capacity.registers.at(static_cast<std::size_t>(bank)));
        allowed[bank] =
            std::min(registers != 0 ? static_cast<int>(registers) : hardware[bank], largest_need);
    }
    // A loop takes two integer registers, and gets them before a tree gets more than a few. One
    // register is kept for the address of a variable, or for a procedure parameter's code.
    const int integers = allowed[Bank::integer];
    const int for_loops = integers >= 10 ? 4 : integers >= 6 ? 2 : 0;
    const int for_trees = std::min(std::ranges::min(allowed.counts), integers - for_loops) - 1;
    return {.target = {.machine = "samson",
                       .word_bytes = 4,
                       .memory_bytes = std::int64_t(std::min(capacity.bytes, largest_image)),
                       .registers = static_cast<unsigned>(for_trees),
                       .has_checks = options.has_checks,
                       .is_stack_machine = true,
                       .has_reals = true,
                       .has_processes = true,
                       .optimizes = options.optimizes,
                       .loop_depth = static_cast<unsigned>(integers - 1 - for_trees) / 2},
            .syntax = {.gap = "        .gap    {}",
                       .align = "        .align  {0}",
                       .procedure_end = ".end"},
            .generate =
                [allowed, hardware, convention = options.convention](
                    Program& program, const Target& target, Assembly& out) {
                    generate(program, target, out, convention, allowed, hardware);
                },
            .assemble =
                [capacity](const std::filesystem::path& path, const FileReader& read) {
                    return callsim::samson::assemble(path, capacity, read);
                },
            .layout = options.layout};
}

} // namespace callsim::pascal::samson
