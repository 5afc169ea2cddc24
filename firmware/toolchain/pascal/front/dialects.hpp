#pragma once

// What other Pascals have and this one lacks, so that an error can name the feature.

#include "callsim/toolchain/pascal/source.hpp"

namespace callsim::pascal {

[[noreturn]] void refuse_feature(std::string_view feature, Position at);

/// Throws if an unexpected token, in lower case, belongs to another dialect.
void refuse_foreign_syntax(std::string_view token, Position at);

/// Throws if an undeclared name, in lower case, is predefined elsewhere.
void refuse_foreign_name(std::string_view name, Position at);

} // namespace callsim::pascal
