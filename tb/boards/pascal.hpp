#pragma once

#include "callsim/boards/machines.hpp"
#include "callsim/toolchain/pascal/compiler.hpp"

namespace callsim {

inline constexpr std::string_view convention_setting = "compiler.convention";

/// A board's settings with the compiler's added. The first convention is the default.
Settings with_compiler_settings(Settings settings, const std::vector<std::string>& conventions);

pascal::Options compiler_options(const Settings& settings);

bool is_pascal(const std::filesystem::path& path);

/// In the dialect that the settings choose.
Translation compile_pascal(const std::filesystem::path& path, const Settings& settings,
                           const pascal::BackEnd& back_end, const FileReader& read);

/// The values of compiler.convention; none if the machine has no back end.
std::vector<std::string> conventions_of(const Machine& machine);

} // namespace callsim
