#pragma once

#include "callsim/regstack/stack_set.hpp"
#include "callsim/sim/settings.hpp"

namespace callsim::regstack {

/// The places of the three stacks in a plan.
inline constexpr std::size_t int_stack = 0;
inline constexpr std::size_t real_stack = 1;
inline constexpr std::size_t address_stack = 2;

extern const ChoiceSetting design_setting;
extern const ChoiceSetting impl_setting;
extern const ChoiceSetting compare_setting;
extern const TextSetting rtl_setting;
extern const TextSetting rtl_flags_setting;

/// Throws SettingError for a name that is not among design_names.
Design design_named(std::string_view name);

/// Declares the `regstack.*` settings that do not belong to one stack.
void declare_unit_settings(Settings& settings);

/// A stack of the given shape, with those settings. Throws SettingError.
Config config_from(const Settings& settings, const std::string& name, unsigned registers,
                   unsigned width);

/// Declares all `regstack.*` settings of a machine with three stacks.
void declare_settings(Settings& settings);

/// The three stacks, as models. cosim::plan_from also heeds `regstack.impl`.
Plan plan_from(const Settings& settings);

} // namespace callsim::regstack
