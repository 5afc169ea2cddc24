#pragma once

#include "callsim/study/study.hpp"

namespace callsim::study {

inline constexpr std::array synthesis_figures = {"luts", "flip_flops", "ram_blocks", "fmax_mhz"};

/// Reads the CSV text that the synthesis of the register stack writes, into an object that has
/// each configuration's figures. Throws InputError with the line of a mistake.
Json parse_synthesis(const std::filesystem::path& name, const std::string& text);

/// That of our own RTL, as it was when callsim was built.
Json own_synthesis();

/// Adds the area and Fmax of a point's integer stack, and the time of its run at that clock, if
/// that configuration was synthesised.
void add_synthesis_figures(Json& result, const Point& point, const Json& synthesis);

} // namespace callsim::study
