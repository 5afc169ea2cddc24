#include "callsim/toolchain/pascal/compiler.hpp"

#include "callsim/toolchain/pascal/analysis.hpp"
#include "callsim/toolchain/pascal/assembly.hpp"
#include "callsim/toolchain/pascal/flow.hpp"
#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/pascal/lowering.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::pascal {
namespace {

constexpr std::string_view files_symbol = "callsim_files";

SourceFile file_of(std::string name, std::string_view text) {
    SourceFile file{std::move(name), {}};
    while (!text.empty()) {
        if (file.lines.size() == limits::lines) {
            throw InputError{fmt::format("{}: error: the file is longer than the limit of {} lines",
                                         file.name, limits::lines)};
        }
        file.lines.push_back(take_line(text));
    }
    return file;
}

[[noreturn]] void refuse_size(const Program& program, const Target& target) {
    throw InputError{fmt::format("{}: error: the program is too big for {}, which has room for {} "
                                 "bytes of code, data and stack",
                                 program.files[0].name, target.machine, target.memory_bytes)};
}

/// The globals that are no part of the image, and the least stack that is of any use.
std::int64_t reserved_bytes(const Program& program, const Target& target) {
    std::int64_t bytes = 128 * target.word_bytes;
    for (const Variable* global : program.globals) {
        bytes += global->initial.empty() ? global->bytes : 0;
    }
    return bytes;
}

Translation assemble(const Program& program, Assembly& assembly, const BackEnd& back_end) {
    const Target& target = back_end.target;
    if (assembly.statements() > target.memory_bytes) {
        refuse_size(program, target); // without waiting for the assembler to find that out
    }
    Translation translation;
    try {
        translation = back_end.assemble(program.files[0].name + " (compiled)",
                                        [&](const auto& /*path*/) { return assembly.text(); });
    } catch (const InputError& error) {
        if (std::string_view{error.what()}.find("runs past the last address") !=
            std::string::npos) {
            refuse_size(program, target);
        }
        throw;
    }
    std::int64_t bytes = reserved_bytes(program, target) + assembly.data_gaps(target);
    for (const Image::Segment& segment : translation.image.segments) {
        bytes += std::ssize(segment.bytes);
    }
    if (bytes > target.memory_bytes) {
        refuse_size(program, target);
    }
    assembly.annotate(translation.image);
    return translation;
}

/// No statement takes less than a byte, so a program far too big need not be translated.
void require_hope(const Program& program, const Target& target) {
    std::int64_t bytes = reserved_bytes(program, target);
    for (const Procedure* procedure : program.procedures) {
        bytes += std::ranges::count_if(procedure->body, [](const Statement& statement) {
            return statement.kind != Statement::Kind::label;
        });
    }
    if (bytes > target.memory_bytes) {
        refuse_size(program, target);
    }
}

/// The run-time library's files, each of which may use those before it.
std::vector<std::string> library_for(const Target& target, const Dialect& dialect) {
    std::vector<std::string> names = {"structures", "heap"};
    const auto add_if = [&names](bool is_wanted, std::initializer_list<std::string> more) {
        names.insert(names.end(), more.begin(), is_wanted ? more.end() : more.begin());
    };
    const bool has_files = dialect.defined.contains(files_symbol);
    add_if(has_files || dialect.is_turbo(), {"streams"});
    add_if(true, {"text"});
    add_if(has_files, {"files"});
    add_if(target.word_bytes < 8, {"wides"});
    add_if(!target.has_reals && !target.has_x87, {"soft_reals"});
    add_if(true, {"reals", "longs"});
    add_if(dialect.is_turbo(), {"turbo/strings", "turbo/arrays", "turbo/numbers", "turbo/twister",
                                "units/system", "units/crt", "units/math", "units/sysutils"});
    return names;
}

/// Only a program that has files pays for a test, at each character, of where it goes.
bool may_have_files(const SourceFile& source, const Dialect& dialect) {
    Lexer lexer;
    lexer.dialect = dialect;
    try {
        for (lexer.open(source, 0); lexer.peek().kind != Token::Kind::end; lexer.take()) {
            if (lexer.is("file") || lexer.is_name("text") || lexer.is_name("reset") ||
                lexer.is_name("rewrite")) {
                return true;
            }
        }
    } catch (const CompileError&) {
        return false; // the parser will say so, if it gets that far
    }
    return false;
}

/// One try at reading a source in a dialect.
struct Reading {
    std::unique_ptr<Program> program = std::make_unique<Program>();
    std::optional<CompileError> error;
    bool is_plainly_turbo = false;

    Reading(const SourceFile& source, const Target& target, Dialect dialect) {
        if (may_have_files(source, dialect)) {
            dialect.defined.emplace(files_symbol);
        }
        program->files.push_back(source);
        for (const std::string& name : library_for(target, dialect)) {
            program->files.push_back(
                file_of("runtime/pascal/" + name + ".pas", runtime_file(name + ".pas")));
        }
        Parser parser{*program, target, std::move(dialect)};
        try {
            parser.parse();
        } catch (const CompileError& mistake) {
            error = mistake;
        }
        is_plainly_turbo = parser.is_plainly_turbo();
    }
};

/// A source is standard Pascal unless it uses something that only Turbo has.
Reading read_source(const SourceFile& source, const Target& target, DialectChoice choice) {
    const bool is_chosen = choice != DialectChoice::from_source;
    Reading first{
        source, target,
        Dialect{choice == DialectChoice::turbo ? Dialect::Family::turbo : Dialect::Family::iso,
                is_chosen}};
    if (is_chosen || !first.error) {
        return first;
    }
    Reading second{source, target, Dialect{Dialect::Family::turbo}};
    return std::move(second.is_plainly_turbo ? second : first);
}

std::string message_at(const Program& program, Position at, std::string_view severity,
                       std::string_view text) {
    return fmt::format("{}:{}:{}: {}: {}", program.files[at.file].name, at.line, at.column,
                       severity, text);
}

} // namespace

Translation compile(const std::filesystem::path& path, const BackEnd& back_end,
                    const FileReader& read) {
    return compile(path, back_end, DialectChoice::from_source, read);
}

Translation compile(const std::filesystem::path& path, const BackEnd& back_end,
                    DialectChoice dialect, const FileReader& read) {
    const Target& target = back_end.target;
    const std::string bytes = read(path);
    const Reading reading =
        read_source(file_of(path.string(), plain_text(bytes, path)), target, dialect);
    Program& program = *reading.program;
    try {
        if (reading.error) {
            throw CompileError{*reading.error};
        }
        analyse(program);
        lower(program, target);
        target.optimizes ? improve_flow(program) : tidy_jumps(program);
        require_hope(program, target);
        Assembly assembly{program, back_end.syntax, back_end.layout};
        back_end.generate(program, target, assembly);
        Translation translation = assemble(program, assembly, back_end);
        for (const auto& [at, text] : program.warnings) {
            translation.warnings.push_back(message_at(program, at, "warning", text));
        }
        return translation;
    } catch (const CompileError& error) {
        throw InputError{message_at(program, error.at, "error", error.what())};
    }
}

} // namespace callsim::pascal
