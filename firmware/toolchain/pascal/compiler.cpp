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

void add_file(Program& program, std::string name, std::string_view text) {
    SourceFile& file = program.files.emplace_back(SourceFile{std::move(name), {}});
    while (!text.empty()) {
        if (file.lines.size() == limits::lines) {
            throw InputError{fmt::format("{}: error: the file is longer than the limit of {} lines",
                                         file.name, limits::lines)};
        }
        file.lines.push_back(take_line(text));
    }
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

} // namespace

Translation compile(const std::filesystem::path& path, const BackEnd& back_end,
                    const FileReader& read) {
    const Target& target = back_end.target;
    const std::string bytes = read(path);
    Program program;
    add_file(program, path.string(), plain_text(bytes, path));
    for (const std::string name : {"text.pas", "structures.pas", "reals.pas"}) {
        if (target.has_reals || name != "reals.pas") {
            add_file(program, "runtime/pascal/" + name, runtime_file(name));
        }
    }
    try {
        Parser{program, target}.parse();
        analyse(program);
        lower(program, target);
        target.optimizes ? improve_flow(program) : tidy_jumps(program);
        require_hope(program, target);
        Assembly assembly{program, back_end.syntax, back_end.layout};
        back_end.generate(program, target, assembly);
        return assemble(program, assembly, back_end);
    } catch (const CompileError& error) {
        throw InputError{fmt::format("{}:{}:{}: error: {}", program.files[error.at.file].name,
                                     error.at.line, error.at.column, error.what())};
    }
}

} // namespace callsim::pascal
