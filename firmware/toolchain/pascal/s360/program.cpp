// The whole program: run-time routines, code, constants, the stack, and the heap if there is one.

#include "callsim/toolchain/pascal/s360/generator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pascal::s360 {

void Generator::generate_program() {
    for (const Procedure* procedure : program.procedures) {
        display_bytes_ = std::max(display_bytes_, std::int64_t{4} * (procedure->level + 1));
    }
    write_runtime();
    out.pad_code(program.labels, INT64_MAX);
    for (const Procedure* procedure : program.procedures) {
        generate_until_bases_hold(*procedure);
    }
    write_data();
    out.instruction("END", Assembly::name_of(program.main()));
}

void Generator::write_runtime() {
    std::int64_t free_bytes = target.memory_bytes;
    for (const Variable* global : program.globals) {
        free_bytes -= global->bytes;
    }
    free_bytes -= 2 * out.gap_before(Assembly::Area::heap, target);
    const std::int64_t heap_bytes =
        program.uses_heap ? std::max<std::int64_t>(free_bytes, 0) / 16 * 8 : 0;
    out.line("RUNTIME  CSECT");
    out.instruction("USING", "RUNTIME,11");
    out.line(fmt::format("STACKEND EQU   {}", end_ - heap_bytes));
    out.line(
        fmt::format("MARGIN   EQU   {}", first_parameter() + 4 * most_argument_words(program)));
    const auto phase = out.phase(Phase::library);
    out.include("s360/start.bal");
    {
        const auto lookup = out.phase(Phase::outer);
        out.include("s360/checkbp.bal");
    }
    if (program.uses_coroutines) {
        out.line(fmt::format("LINK     EQU   {}", target.has_display ? 3 : 14));
        out.include("s360/coroutines.bal");
        fail(Failure::coroutine_end);
    }
}

void Generator::write_data() {
    out.instruction("DS", "0F");
    for (const Variable* global : program.globals) {
        if (!global->initial.empty()) {
            out.label(Assembly::name_of(*global));
            out.bytes("DC", global->initial, "X'{:02X}'");
        }
    }
    // A gap between two globals could move one to another block, and so change the code.
    if (const std::int64_t gap = out.gap_before(Assembly::Area::stack, target); gap != 0) {
        out.instruction("DS", fmt::format("{}X", gap));
    }
    out.line("STACK    DS    0D");
}

std::vector<std::string> conventions() {
    return {"display", "os"};
}

BackEnd back_end(const Options& options, const Tracking& tracking,
                 const callsim::s360::Placement& placement) {
    const auto end = static_cast<std::int64_t>(placement.end);
    const bool has_display = options.convention == "display";
    return {
        .target = {.machine = "s360",
                   .word_bytes = 4,
                   .memory_bytes = std::max<std::int64_t>(end - std::int64_t(placement.origin), 0),
                   .registers = 3,
                   .has_checks = options.has_checks,
                   .has_negative_offsets = false,
                   .has_display = has_display,
                   .optimizes = options.optimizes,
                   .has_link_variables = !has_display,
                   .most_factor_bits = 4,
                   .rules = {.names = register_names,
                             .callee_saved = callee_saved,
                             .always_saved = has_display ? 0 : callee_saved,
                             .link = link_register,
                             .largest_scale = 1},
                   .is_big_endian = true},
        .syntax = {.comment = "*",
                   .remark = "",
                   .after_label = " DS     0H",
                   .width = 71,
                   .gap = "        DS      {}X",
                   .align = "        ORG     RUNTIME+(*-RUNTIME+{1})/{0}*{0}",
                   .code_unit = 2},
        .generate =
            [tracking, end](Program& program, const Target& target, Assembly& out) {
                Generator{program, target, out, tracking, end}.generate_program();
            },
        .assemble =
            [placement](const std::filesystem::path& path, const FileReader& read) {
                return callsim::s360::assemble(path, placement, read);
            },
        .layout = options.layout};
}

} // namespace callsim::pascal::s360
