#pragma once

#include "callsim/toolchain/image/image.hpp"
#include "callsim/toolchain/pascal/target.hpp"
#include "callsim/toolchain/support/files.hpp"

namespace callsim::pascal {

class Assembly;
struct Program;

/// How an assembler writes what all of them have.
struct Syntax {
    std::string_view comment = ";"; ///< starts a line of comment
    std::string_view remark = "; "; ///< starts a comment after the operands
    std::string_view after_label = ":";
    std::size_t width = 120; ///< comments are cut to it
};

/// The settings that every machine has.
struct Options {
    std::string convention;
    bool has_checks = true;
};

struct BackEnd {
    /// Assembles the file at the path, which only the reader knows. The image must have its lines.
    using Assemble = std::function<Translation(const std::filesystem::path&, const FileReader&)>;

    Target target;
    Syntax syntax{};
    /// Writes a lowered program, with its start-up code and data. May throw CompileError.
    std::function<void(Program&, const Target&, Assembly&)> generate;
    Assemble assemble;
};

/// See docs/pascal.md. Throws InputError for the first mistake.
Translation compile(const std::filesystem::path& path, const BackEnd& back_end,
                    const FileReader& read = read_file);

} // namespace callsim::pascal
