// The whole program: code from 1000, then data, the heap if there is one, and the stack.

#include "callsim/toolchain/pascal/pdp11/back_end.hpp"
#include "callsim/toolchain/pascal/pdp11/generator.hpp"
#include "callsim/toolchain/pdp11/assembler.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pascal::pdp11 {

void Generator::generate_program() {
    constexpr std::int64_t helper_words = 16;
    out.line(fmt::format("$TOP = {:o}", origin + target.memory_bytes));
    out.line("$MARGIN = " +
             number(small_frame + 2 * (most_argument_words(program) + helper_words)));
    out.line("$RCSR = 177560");
    out.line("$XCSR = 177564");
    out.line(fmt::format(". = {:o}", origin));
    for (const Procedure* procedure : program.procedures) {
        generate_procedure(*procedure, [this] { settle_jumps(); });
    }
    write_routines();
    write_data();
    out.instruction(".END", Assembly::name_of(program.main()));
}

void Generator::write_routines() {
    const auto phase = out.phase(Phase::library);
    if (uses_arithmetic_) {
        out.include("pdp11/arithmetic.mac");
    }
    if (uses_input_) {
        out.include("pdp11/input.mac");
    }
    if (program.uses_coroutines) {
        out.include("pdp11/coroutines.mac");
        write_coroutine_start();
    }
}

void Generator::write_data() {
    const auto leave_free = [this](std::int64_t bytes) {
        if (bytes != 0) {
            out.instruction(".BLKB", number(bytes));
        }
    };
    leave_free(out.gap_before(Assembly::Area::data, target));
    out.label("$LIMIT");
    out.instruction(".WORD", "$FLOOR+$MARGIN", "the running stack's lowest address");
    for (const bool constants : {true, false}) {
        for (const Variable* global : program.globals) {
            if (global->initial.empty() != constants) {
                leave_free(constants ? 0 : out.gap_before(*global));
                out.label(Assembly::name_of(*global));
                if (constants) {
                    out.bytes(".BYTE", global->initial, "{}.");
                } else {
                    out.instruction(".BLKB", fmt::format("{}.", global->bytes));
                }
            }
        }
    }
    leave_free(out.gap_before(Assembly::Area::heap, target));
    out.label("$HEAP");
    out.line(program.uses_heap ? "$FLOOR = $HEAP+<<$TOP-$HEAP>/2&77776>" : "$FLOOR = $HEAP");
}

std::vector<std::string> conventions() {
    return {"jsr", "mark-jmp", "mark-rts"};
}

BackEnd back_end(const Options& options, std::uint64_t memory_top) {
    const std::vector<std::string> names = conventions();
    const auto convention =
        static_cast<Convention>(std::ranges::find(names, options.convention) - names.begin());
    static constexpr auto registers =
        std::to_array<std::string_view>({"R0", "R1", "R2", "R3", "R4", "R5"});
    return {.target = {.machine = "pdp11",
                       .word_bytes = 2,
                       .memory_bytes = std::max(std::int64_t(memory_top / 2 * 2), origin) - origin,
                       .registers = 3,
                       .has_checks = options.has_checks,
                       .stacks_extras = true,
                       .optimizes = options.optimizes,
                       .has_link_variables = true,
                       .most_factor_bits = 16,
                       .rules = {.names = std::span{registers}.first(
                                     convention == Convention::jsr ? 6 : 5),
                                 .callee_saved = register_range(2, 6),
                                 .frame_pointer = 4}},
            .syntax = {.gap = "        .BLKB   {}.", .align = ". = .+{1}.&^C{1}.", .code_unit = 2},
            .generate =
                [convention](Program& program, const Target& target, Assembly& out) {
                    Generator{program, target, out, convention}.generate_program();
                },
            .assemble = callsim::pdp11::assemble,
            .layout = options.layout};
}

} // namespace callsim::pascal::pdp11
