#pragma once

#include "callsim/toolchain/image/image.hpp"
#include "callsim/toolchain/support/files.hpp"

/// MASM's, TASM's and emu8086's syntax for the 8086, by translation into nasm's; see docs/masm.md.
/// Every function throws InputError. The caller sets Image::machine.
namespace callsim::masm {

std::string translation_for_nasm(const std::filesystem::path& path, const FileReader& read);

Translation assemble(const std::filesystem::path& path, const FileReader& read);

/// As nasm's syntax if nasm accepts it, and otherwise as MASM's if it looks so.
Translation assemble_either(const std::filesystem::path& path, const FileReader& read);

} // namespace callsim::masm
