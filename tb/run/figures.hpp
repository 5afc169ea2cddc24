#pragma once

#include "callsim/observe/region.hpp"
#include "callsim/run/simulation.hpp"

namespace callsim {

/// Those of the region of interest if there is one, and else of the whole run.
RunFigures figures_of(const Simulation& simulation);

} // namespace callsim
