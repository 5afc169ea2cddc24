#include "callsim/cpu/samson/isa/disassembler.hpp"
#include "callsim/toolchain/samson/context.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <utility>

namespace callsim::samson::sam {
namespace {

template <bool IsSubroutine>
void open_routine(Context& context, Scanner& scanner) {
    assembler::Pass& pass = context.pass;
    pass.diagnostics.set_decisive(true);
    if (context.is_in_routine) {
        throw SyntaxError{context.column, quote(context.routines.back().name) +
                                              " has no .end; procedures follow one another"};
    }
    const std::size_t column = scanner.column();
    const std::string name = expect_name(scanner, "a name");
    const Signature signature = parse_signature(scanner);
    pass.sections.select(assembler::Sections::unnamed);
    context.define(name, pass.sections.location(), SymbolKind::label, column);
    const Routine& routine = context.routines.emplace_back(
        Routine{name, IsSubroutine, signature, pass.sections.address(), pass.source.line().place});
    context.is_in_routine = true;
    if (!IsSubroutine) {
        context.emit(context.recall(header_key(routine)).number, line_bytes);
    }
}

void close_routine(Context& context, Scanner& /*scanner*/) {
    assembler::Pass& pass = context.pass;
    const Routine& routine = context.routine(".end");
    context.align(line_bytes); // so that a call gets the next header in one fetch
    pass.sections.select(context.data_section);
    context.is_in_routine = false;

    const Header header = Header::from(context.recall(header_key(routine)).number);
    assembler::SourceLine note = pass.source.line();
    note.text = fmt::format("; {} needs {}", routine.name, to_text(header.need));
    pass.listing.add_line(note);
    if (!std::exchange(context.loops, {}).empty()) {
        throw SyntaxError{context.column, "a LOOP has no NEXT"};
    }
}

std::uint64_t parse_size(Context& context, Scanner& scanner) {
    const std::size_t column = scanner.column();
    const std::int64_t size = context.parse_expression(scanner).number;
    if (size < 0) {
        context.pass.diagnostics.error(column, "a size cannot be negative");
    }
    return std::max<std::int64_t>(size, 0);
}

void declare_local(Context& context, Scanner& scanner) {
    Routine& routine = context.routine(".local");
    const std::size_t column = scanner.column();
    const std::string name = expect_name(scanner, "a name");
    const std::uint64_t size = scanner.accept(',') ? parse_size(context, scanner) : 4;
    const std::uint64_t offset =
        size >= line_bytes ? whole_lines(routine.frame_bytes) : routine.frame_bytes;
    context.define(name, {.number = static_cast<std::int64_t>(offset), .is_register = true},
                   SymbolKind::label, column);
    if (routine.is_subroutine) {
        throw SyntaxError{context.column, "a .sub has no frame of its own"};
    }
    if (offset + size > frame::max_bytes) {
        throw SyntaxError{column, fmt::format("a frame's static part is limited to {} bytes; take "
                                              "the space with ALLOC",
                                              frame::max_bytes)};
    }
    routine.frame_bytes = static_cast<Word>(offset + (size + 3) / 4 * 4);
}

void require_alignment(Context& context, unsigned bytes) {
    if (context.pass.sections.address() % bytes != 0) {
        context.pass.diagnostics.error(
            context.column,
            fmt::format("this would not lie at a multiple of {}; a label aligns it", bytes));
    }
}

void emit_bytes(Context& context, Scanner& scanner) {
    do {
        const std::size_t column = scanner.column();
        if (scanner.peek() == '"') {
            context.emit(parse_quoted(scanner));
            continue;
        }
        const std::int64_t value = context.parse_expression(scanner).number;
        if (value < -128 || value > 255) {
            context.pass.diagnostics.error(column, fmt::format("{} does not fit in a byte", value));
        }
        context.emit(value, 1);
    } while (scanner.accept(','));
}

/// An instruction of a user's microcode: what it pops and pushes, and then its bytes.
void emit_own_instruction(Context& context, Scanner& scanner) {
    assembler::Pass& pass = context.pass;
    Routine& routine = context.routine(".op");
    const Signature effect = parse_signature(scanner);
    if (!scanner.accept(',')) {
        scanner.fail_expecting("a comma, and the instruction's bytes");
    }
    routine.statements.push_back(
        {pass.sections.address(), pass.source.line().place, context.column, {}, effect});
    emit_bytes(context, scanner);
}

template <unsigned Bytes>
void emit_numbers(Context& context, Scanner& scanner) {
    require_alignment(context, Bytes);
    do {
        context.emit(Bytes == 8 ? parse_real(scanner) : context.parse_expression(scanner).number,
                     Bytes);
    } while (scanner.accept(','));
}

void reserve_space(Context& context, Scanner& scanner) {
    if (context.is_in_routine) {
        throw SyntaxError{context.column, "within a procedure, space comes from .local or ALLOC"};
    }
    context.pass.reserve(parse_size(context, scanner));
}

/// Free bytes within a procedure, where nothing can run into them.
void leave_free(Context& context, std::string_view directive, std::uint64_t bytes) {
    const Routine& routine = context.routine(directive);
    const Flow last = routine.statements.empty()
                          ? Flow::next
                          : encoding_of(routine.statements.back().instruction.opcode).flow;
    if (last != Flow::jump && last != Flow::ret && last != Flow::back && last != Flow::unwind &&
        last != Flow::stop) {
        throw SyntaxError{
            context.column,
            fmt::format("{} must follow a jump or a return, or its bytes would run", directive)};
    }
    context.emit(std::string(bytes, '\0'));
}

constexpr std::uint64_t largest_gap = 256;

void leave_gap(Context& context, Scanner& scanner) {
    const std::uint64_t bytes = parse_size(context, scanner);
    if (bytes > largest_gap) {
        throw SyntaxError{context.column, fmt::format("a gap is limited to {} bytes", largest_gap)};
    }
    leave_free(context, ".gap", bytes);
}

void align_code(Context& context, Scanner& scanner) {
    const std::uint64_t bytes = parse_size(context, scanner);
    if (!std::has_single_bit(bytes) || bytes > largest_gap) {
        throw SyntaxError{context.column,
                          fmt::format(".align takes a power of two up to {}", largest_gap)};
    }
    leave_free(context, ".align", -context.pass.sections.address() % bytes);
}

void include_file(Context& context, Scanner& scanner) {
    context.pass.diagnostics.set_decisive(true);
    const std::size_t column = scanner.column();
    if (scanner.peek() != '"') {
        scanner.fail_expecting("a file's name in double quotes");
    }
    context.pass.source.include(parse_quoted(scanner), column);
}

} // namespace

bool assemble_directive(Context& context, Scanner& scanner, const std::string& name) {
    static const std::map<std::string_view, void (*)(Context&, Scanner&)> directives = {
        {".proc", open_routine<false>}, {".sub", open_routine<true>},
        {".end", close_routine},        {".local", declare_local},
        {".byte", emit_bytes},          {".word", emit_numbers<4>},
        {".real", emit_numbers<8>},     {".space", reserve_space},
        {".include", include_file},     {".gap", leave_gap},
        {".align", align_code},         {".op", emit_own_instruction},
    };
    const auto found = directives.find(name);
    if (found != directives.end()) {
        found->second(context, scanner);
    }
    return found != directives.end();
}

} // namespace callsim::samson::sam
