// The whole program: code, constants, globals, the heap if there is one, and the stack.

#include "callsim/toolchain/pascal/x86/generator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pascal::x86 {
namespace {

constexpr std::array all_conventions = {
    Convention{.name = "cdecl"},
    Convention{.name = "pascal", .pushes_first_argument_first = true, .callee_pops = true},
    Convention{.name = "stdcall", .callee_pops = true},
    Convention{.name = "enter",
               .pushes_first_argument_first = true,
               .callee_pops = true,
               .has_display = true,
               .keeps_frame_pointer = true},
    Convention{.name = "fastcall", .callee_pops = true, .uses_registers = true},
    Convention{.name = "sysv", .uses_registers = true},
    Convention{.name = "frame", .keeps_frame_pointer = true},
};

} // namespace

Generator::Generator(Program& whole, const Target& machine, Assembly& assembly,
                     const Convention& convention, std::int64_t stack_bytes)
    : RegisterGenerator{whole, machine, assembly}, convention_{convention},
      r_{registers_of(machine.word_bytes)}, word_{machine.word_bytes}, stack_bytes_{stack_bytes} {}

void Generator::generate_program() {
    is_8086() ? emit("org", "100h") : emit("global", "_start");
    out.line(fmt::format("margin equ {}", stack_margin()));
    if (!is_8086()) {
        out.pad_code(program.labels++, INT64_MAX);
    }
    for (const Procedure* procedure : program.procedures) {
        generate_procedure(*procedure, [this] {
            write_stubs();
            jumps_.settle();
        });
    }
    {
        const auto phase = out.phase(Phase::library);
        out.include(fmt::format("x86/system{}.asm", 8 * word_));
        if (program.uses_x87) {
            out.include("x86/x87.asm");
        }
        if (program.uses_coroutines) {
            write_coroutines();
        }
    }
    write_data();
}

std::int64_t Generator::stack_margin() const {
    constexpr std::int64_t helper_words = 16;
    const std::int64_t display_words = convention_.has_display ? 32 : 0;
    return small_frame() + word_ * (most_argument_words(program) + helper_words + display_words);
}

void Generator::write_start() {
    if (!is_8086()) {
        constexpr std::int64_t taken_by_linux = 128;
        out.label("_start");
        emit("lea", r_.ax, fmt::format("[{}-{}+margin]", r_.sp, stack_bytes_ - taken_by_linux));
    } else if (program.uses_heap) {
        emit("mov", "ax", "sp");
        emit("sub", "ax", "heap");
        emit("shr", "ax", "1");
        emit("and", "ax", "-2");
        emit("add", "ax", "heap");
        emit("mov", "[heap_end]", "ax");
        emit("add", "ax", "margin");
    } else {
        emit("mov", "ax", "heap+margin");
    }
    emit("mov", "[stack_limit]", r_.ax);
    if (program.uses_x87) {
        emit("fldcw", "[to_nearest]");
    }
    emit("sub", r_.sp, std::to_string(out.gap_before(Assembly::Area::stack, target)),
         "the layout's gap");
}

/// A coroutine's first word holds its stack pointer while it waits. On top of that stack are its
/// limit, its BP and a return address; the procedure that switches has saved the other registers.
/// Of the registers that bring the arguments, only the second can be an address on the 8086.
void Generator::write_coroutines() {
    const std::string limit = fmt::format("{} [stack_limit]", r_.size);
    const std::string_view first = name_of(0);
    const std::string_view second = name_of(1);
    const std::string_view third = name_of(2);
    const auto at = [this](std::int64_t words) {
        return text_of({Operand::Kind::memory, 1, words * word_});
    };

    out.label("create");
    emit("add", second, first);
    emit("sub", second, std::to_string(3 * word_));
    emit("mov", at(2), "begin");
    emit("mov", at(1), third, "the procedure");
    emit("mov", third, first);
    emit("add", third, "margin");
    emit("mov", at(0), third);
    emit("xchg", first, second);
    emit("mov", at(0), first);
    emit("ret");

    out.label("switch");
    out.note("transfer", fmt::format("{} {}", first, second));
    emit("push", r_.bp);
    emit("push", limit);
    emit("mov", third, second);
    emit("mov", second, first);
    emit("mov", at(0), r_.sp);
    emit("mov", second, third);
    out.note("switch", "");
    emit("mov", r_.sp, at(0));
    emit("pop", limit);
    emit("pop", r_.bp);
    emit("ret");

    out.label("begin");
    if (pushes_link()) {
        emit("xor", first, first);
        emit("push", first);
    }
    emit("call", r_.bp);
    fail(Failure::coroutine_end);
}

void Generator::write_data() {
    out.instruction("align", std::to_string(word_));
    std::int64_t free_bytes = target.memory_bytes;
    const auto leave_free = [this](std::int64_t bytes) {
        if (bytes != 0) {
            emit("resb", std::to_string(bytes));
        }
    };
    for (const bool constants : {true, false}) {
        if (!constants) {
            out.instruction("section", fmt::format(".bss align={}", word_));
            leave_free(out.gap_before(Assembly::Area::data, target));
        }
        for (const Variable* global : program.globals) {
            if (global->initial.empty() != constants) {
                leave_free(constants ? 0 : out.gap_before(*global));
                free_bytes -= global->bytes;
                out.label(Assembly::name_of(*global));
                constants ? out.bytes("db", global->initial)
                          : emit("resb", std::to_string(global->bytes));
            }
        }
    }
    out.label("stack_limit");
    emit("resb", std::to_string(word_));
    if (is_8086()) {
        out.label("heap_end");
        emit("resw", "1");
    }
    leave_free(out.gap_before(Assembly::Area::heap, target));
    out.label("heap");
    if (!is_8086() && program.uses_heap) {
        emit("resb", std::to_string(std::max<std::int64_t>(free_bytes, 0) / 2));
        out.label("heap_end");
    }
}

std::vector<std::string> conventions(std::int64_t word_bytes) {
    using List = std::vector<std::string>;
    return word_bytes == 2   ? List{"cdecl", "pascal"}
           : word_bytes == 4 ? List{"cdecl", "stdcall", "enter", "fastcall"}
                             : List{"sysv", "frame"};
}

BackEnd back_end(const Options& options, const Platform& platform, BackEnd::Assemble assemble) {
    const Convention& convention =
        *std::ranges::find(all_conventions, options.convention, &Convention::name);
    constexpr std::int64_t within_displacements = std::int64_t{1} << 30;
    RegisterRules rules = registers_of(platform.word_bytes).rules;
    if (!convention.uses_registers) {
        rules.arguments = {};
        rules.link = no_register;
    }
    const bool is_8086 = platform.word_bytes == 2;
    return {.target = {.machine = platform.machine,
                       .word_bytes = platform.word_bytes,
                       .memory_bytes =
                           std::clamp<std::int64_t>(platform.memory_bytes, 0, within_displacements),
                       .registers = 3,
                       .has_checks = options.has_checks,
                       .stacks_extras = !convention.callee_pops && !convention.uses_registers,
                       .optimizes = options.optimizes,
                       .has_link_variables = !convention.has_display,
                       .has_fixed_division = true,
                       .has_fixed_multiplication = is_8086,
                       .most_factor_bits = is_8086 ? 16 : 4,
                       .rules = rules,
                       .has_x87 = !is_8086},
            .syntax = {.gap = "        times {} int3", .align = "        align {0}, int3"},
            .generate =
                [&convention, platform](Program& program, const Target& target, Assembly& out) {
                    Generator{program, target, out, convention, platform.stack_bytes}
                        .generate_program();
                },
            .assemble = std::move(assemble),
            .layout = options.layout};
}

} // namespace callsim::pascal::x86
