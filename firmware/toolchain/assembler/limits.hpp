#pragma once

#include <cstddef>

/// Set above real use, and low enough that a runaway source is refused within a second.
namespace callsim::assembler::limits {

inline constexpr std::size_t line_bytes = 16'384;
/// Macro calls, repeat blocks and included files inside one another; likewise conditionals.
inline constexpr std::size_t nesting = 200;
inline constexpr std::size_t expression_depth = 100;
inline constexpr std::size_t macro_parameters = 100;
inline constexpr std::size_t file_lines = 2'000'000;
inline constexpr std::size_t files = 1'000;
/// What macros, repeat blocks and included files may add to the main file.
inline constexpr std::size_t added_lines = 500'000;
inline constexpr std::size_t added_bytes = std::size_t{8} << 20;
inline constexpr unsigned passes = 16;
inline constexpr std::size_t reported_errors = 20;
/// When a pass gives up; a repeat block can make many errors of one. Those about values may yet
/// vanish in a later pass, so they get more room.
inline constexpr std::size_t syntax_errors = 1'000;
inline constexpr std::size_t all_errors = 500'000;

} // namespace callsim::assembler::limits
