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
               .has_display = true},
    Convention{.name = "sysv", .uses_registers = true},
    Convention{.name = "frame"},
};

/// Trees use only registers that a callee need not save, or else any on the 8086.
const Registers& registers_of(std::int64_t word_bytes) {
    static const std::array<Registers, 3> all{
        {{"word", {"ax", "bx", "si", "cx"}, "ax", "dx", "sp", "bp", "di"},
         {"dword", {"eax", "ecx", "edx"}, "eax", "edx", "esp", "ebp", "ecx"},
         {"qword", {"rax", "r11", "r10"}, "rax", "rdx", "rsp", "rbp", "rcx"}}};
    return all.at(static_cast<std::size_t>(word_bytes / 4));
}

} // namespace

Generator::Generator(Program& whole, const Target& machine, Assembly& assembly,
                     const Convention& convention, std::int64_t stack_bytes)
    : RegisterGenerator{whole, machine, assembly}, convention_{convention},
      r_{registers_of(machine.word_bytes)}, word_{machine.word_bytes}, stack_bytes_{stack_bytes} {}

void Generator::generate_program() {
    is_8086() ? emit("org", "100h") : emit("global", "_start");
    out.line(fmt::format("margin equ {}", stack_margin()));
    for (Procedure* procedure : program.procedures) {
        lay_out(*procedure);
    }
    for (const Procedure* procedure : program.procedures) {
        generate_procedure(*procedure, [this] {
            write_stubs();
            jumps_.settle();
        });
    }
    out.include(fmt::format("x86/system{}.asm", 8 * word_));
    if (program.uses_coroutines) {
        write_coroutines();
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
}

/// A coroutine's first word holds its stack pointer while it waits. On top of that stack are its
/// limit, the registers that callees save, its BP and a return address.
void Generator::write_coroutines() {
    std::vector<std::string> kept = {fmt::format("{} [stack_limit]", r_.size)};
    if (convention_.uses_registers) {
        kept.insert(kept.end(), callee_saved.begin(), callee_saved.end());
    }
    kept.emplace_back(r_.bp);
    const auto at = [this](Register reg, std::int64_t words) {
        return text_of({Operand::Kind::memory, reg, words * word_});
    };
    const auto& r = r_.trees;

    out.label("create");
    emit("add", r[1], r[0]);
    emit("mov", at(1, -1), "begin");
    emit("mov", at(1, -2), r[2], "the procedure");
    emit("sub", r[1], std::to_string((std::ssize(kept) + 1) * word_));
    emit("mov", at(0, 0), r[1]);
    emit("add", r[0], "margin");
    emit("mov", at(1, 0), r[0]);
    emit("ret");

    out.label("switch");
    out.note("transfer", fmt::format("{} {}", r[0], r[1]));
    for (auto each = kept.rbegin(); each != kept.rend(); ++each) {
        emit("push", *each);
    }
    emit("mov", at(0, 0), r_.sp);
    out.note("switch", "");
    emit("mov", r_.sp, at(1, 0));
    for (const std::string& each : kept) {
        emit("pop", each);
    }
    emit("ret");

    out.label("begin");
    if (pushes_link()) {
        push(Operand::constant(0));
    }
    emit("call", r_.bp);
    fail(Failure::coroutine_end);
}

void Generator::write_data() {
    out.instruction("align", std::to_string(word_));
    std::int64_t free_bytes = target.memory_bytes;
    for (const bool constants : {true, false}) {
        if (!constants) {
            out.instruction("section", fmt::format(".bss align={}", word_));
        }
        for (const Variable* global : program.globals) {
            if (global->initial.empty() != constants && !homes_.contains(global)) {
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
    out.label("heap");
    if (!is_8086() && program.uses_heap) {
        emit("resb", std::to_string(std::max<std::int64_t>(free_bytes, 0) / 2));
        out.label("heap_end");
    }
}

std::vector<std::string> conventions(std::int64_t word_bytes) {
    using Names = std::vector<std::string>;
    return word_bytes == 2   ? Names{"cdecl", "pascal"}
           : word_bytes == 4 ? Names{"cdecl", "stdcall", "enter"}
                             : Names{"sysv", "frame"};
}

BackEnd back_end(const Options& options, const Platform& platform, BackEnd::Assemble assemble) {
    const Convention& convention =
        *std::ranges::find(all_conventions, options.convention, &Convention::name);
    constexpr std::int64_t within_displacements = std::int64_t{1} << 30;
    return {.target = {.machine = platform.machine,
                       .word_bytes = platform.word_bytes,
                       .memory_bytes =
                           std::clamp<std::int64_t>(platform.memory_bytes, 0, within_displacements),
                       .registers =
                           static_cast<unsigned>(registers_of(platform.word_bytes).trees.size()),
                       .has_checks = options.has_checks,
                       .stacks_extras = !convention.callee_pops && !convention.uses_registers},
            .generate =
                [&convention, platform](Program& program, const Target& target, Assembly& out) {
                    Generator{program, target, out, convention, platform.stack_bytes}
                        .generate_program();
                },
            .assemble = std::move(assemble)};
}

} // namespace callsim::pascal::x86
