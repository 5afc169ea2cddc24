#include "callsim/cosim/plan.hpp"

#include "callsim/cosim/data_check.hpp"
#include "callsim/cosim/lockstep.hpp"

namespace callsim::cosim {

regstack::UnitFactory unit_factory(const Settings& settings) {
    using regstack::Config;
    const RtlChoice choice = rtl_choice_from(settings);
    const auto make_rtl = [choice](const Config& config) {
        return std::make_unique<RtlUnit>("rtl", config, choice);
    };

    const std::string& impl = settings.get(regstack::impl_setting);
    if (impl == "model" && !choice.is_default()) {
        const std::string unused{choice.files.empty() ? regstack::rtl_flags_setting.name
                                                      : regstack::rtl_setting.name};
        throw SettingError{unused + " needs regstack.impl to be rtl or both", {unused}};
    }
    if (impl == "model") {
        return {};
    }
    if (impl == "rtl") {
        return make_rtl;
    }
    if (settings.get(regstack::compare_setting) == "data") {
        return [make_rtl](const Config& config) {
            return std::make_unique<DataCheck>("both", config, make_rtl);
        };
    }
    return [choice](const Config& config) {
        return std::make_unique<Lockstep>("both", config, config, choice);
    };
}

regstack::Plan plan_from(const Settings& settings) {
    return {regstack::plan_from(settings).stacks, unit_factory(settings)};
}

} // namespace callsim::cosim
