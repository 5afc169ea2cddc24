#pragma once

#include "callsim/cpu/samson/isa/formats.hpp"
#include "callsim/toolchain/assembler/scanner.hpp"

namespace callsim::samson::sam {

using assembler::Scanner;

inline constexpr char comment_mark = ';';

/// What a procedure takes and leaves.
struct Signature {
    Depths arguments{};
    Depths results{};
};

/// A name of Latin or Cyrillic letters, in lower case; empty if none is next.
std::string take_name(Scanner& scanner);
std::string expect_name(Scanner& scanner, std::string_view what);

/// As in "zza -> z"; either side may be left out.
Signature parse_signature(Scanner& scanner);

/// Text in quotes, which the scanner is at, with backslash escapes.
std::string parse_quoted(Scanner& scanner);

bool is_at_real(Scanner& scanner);

/// The bits of a decimal real.
std::uint64_t parse_real(Scanner& scanner);

} // namespace callsim::samson::sam
