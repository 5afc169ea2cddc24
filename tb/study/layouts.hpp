#pragma once

#include "callsim/study/study.hpp"

#include <span>

// Where code and data happen to lie changes a run's cycles, so a run is repeated under layouts
// that the compiler draws from the seeds 1 to N.
namespace callsim::study {

inline constexpr const char* layout_setting = "compiler.layout_seed";

/// Why a configured program cannot be repeated over so many layouts; empty if it can.
std::string why_no_layouts(const Program& program, std::uint64_t layouts);

/// The study with a point for each layout of each point, in order.
Study runs_of(const Study& study);

/// One result for those of all layouts: the mean of each figure, "cycles_interval", and an
/// "image_hash" of all the images. If any has an "error", it is the first such.
Json mean_of_layouts(std::span<const Json> results);

} // namespace callsim::study
