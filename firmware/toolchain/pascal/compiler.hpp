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

    // Without these, the code cannot be laid out. The first two are fmt's formats.
    std::string_view gap{};           ///< leaves {} bytes free
    std::string_view align{};         ///< goes on at a multiple of {0}; {1} is one less
    std::int64_t code_unit = 1;       ///< an instruction lies at a multiple of it
    std::string_view procedure_end{}; ///< a line that follows each procedure
};

/// Where code and data lie. It changes no instruction that runs.
struct Layout {
    std::int64_t align = 1; ///< procedures start at multiples of it
    std::uint64_t seed = 0; ///< other than 0, it shuffles procedures and pads code, data and stack
};

/// The settings that every machine has.
struct Options {
    std::string convention;
    bool has_checks = true;
    bool optimizes = true;
    Layout layout{};
};

struct BackEnd {
    /// Assembles the file at the path, which only the reader knows. The image must have its lines.
    using Assemble = std::function<Translation(const std::filesystem::path&, const FileReader&)>;

    Target target;
    Syntax syntax{};
    /// Writes a lowered program, with its start-up code and data. May throw CompileError.
    std::function<void(Program&, const Target&, Assembly&)> generate;
    Assemble assemble;
    Layout layout{};
};

enum class DialectChoice { from_source, iso, turbo };

/// See docs/pascal.md. Throws InputError for the first mistake.
Translation compile(const std::filesystem::path& path, const BackEnd& back_end,
                    DialectChoice dialect, const FileReader& read = read_file);
Translation compile(const std::filesystem::path& path, const BackEnd& back_end,
                    const FileReader& read = read_file);

} // namespace callsim::pascal
