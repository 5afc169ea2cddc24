#pragma once

#include <callsim/toolchain/image/image.hpp>
#include <callsim/toolchain/support/files.hpp>

namespace tiny {

/// Assembles lines of "[label:] [mnemonic [operand]] [; comment]" from address 0. An operand is a
/// decimal number or a label. Throws InputError.
callsim::Translation assemble(const std::filesystem::path& path, const callsim::FileReader& read);

} // namespace tiny
