#pragma once

#include "callsim/regstack/settings.hpp"

namespace callsim::cosim {

/// What `regstack.impl` and `regstack.compare` ask for. The factory throws SettingError for a depth
/// that was not built, or a policy that the RTL lacks.
regstack::UnitFactory unit_factory(const Settings& settings);

/// The three stacks that a board hands its processor; see regstack::declare_settings.
regstack::Plan plan_from(const Settings& settings);

} // namespace callsim::cosim
