#pragma once

#include "callsim/regstack/settings.hpp"

namespace callsim::cosim {

/// What `regstack.impl`, `regstack.compare` and `regstack.rtl` ask for. The factory throws
/// SettingError for a policy that the RTL lacks, and InputError for RTL that cannot be built.
regstack::UnitFactory unit_factory(const Settings& settings);

/// The three stacks that a board hands its processor; see regstack::declare_settings.
regstack::Plan plan_from(const Settings& settings);

} // namespace callsim::cosim
