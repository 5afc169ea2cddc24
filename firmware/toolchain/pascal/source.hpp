#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace callsim::pascal {

/// File 0 is the program, and the others are the run-time library.
struct Position {
    std::uint32_t file = 0;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
};

struct SourceFile {
    std::string name;
    std::vector<std::string_view> lines;
};

/// The first mistake ends the compilation.
class CompileError : public std::runtime_error {
public:
    CompileError(Position position, const std::string& message)
        : runtime_error{message}, at{position} {}

    Position at;
};

namespace limits {
/// Statements, expressions and types inside one another, and operators in one chain.
inline constexpr unsigned nesting = 1'000;
inline constexpr unsigned procedure_levels = 60;
inline constexpr std::size_t lines = 250'000;
inline constexpr std::size_t tokens = 4'000'000;
inline constexpr std::size_t token_bytes = 4'000;
inline constexpr std::size_t arguments = 1'000;
inline constexpr std::int64_t set_members = 256;
inline constexpr std::int64_t string_length = 255;
} // namespace limits

} // namespace callsim::pascal
