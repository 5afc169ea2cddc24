#include "callsim/cosim/plan.hpp"

#include "callsim/cosim/data_check.hpp"
#include "callsim/cosim/lockstep.hpp"

namespace callsim::cosim {

regstack::UnitFactory unit_factory(const Settings& settings) {
    using regstack::Config;
    const auto make_rtl = [](const Config& config) {
        return std::make_unique<RtlUnit>("rtl", config);
    };

    const std::string& impl = settings.get(regstack::impl_setting);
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
    return [](const Config& config) { return std::make_unique<Lockstep>("both", config, config); };
}

regstack::Plan plan_from(const Settings& settings) {
    return {regstack::plan_from(settings).stacks, unit_factory(settings)};
}

} // namespace callsim::cosim
