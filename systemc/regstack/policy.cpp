#include "callsim/regstack/policy.hpp"

#include "callsim/sim/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace callsim::regstack {
namespace {

std::vector<NamedPolicy>& registry() {
    static std::vector<NamedPolicy> policies = standard_policies();
    return policies;
}

} // namespace

void register_policy(const std::string& name, PolicyFactory factory) {
    if (std::ranges::count(registry(), name, &NamedPolicy::name) != 0) {
        throw SettingError{fmt::format("there is already a spill policy \"{}\"", name)};
    }
    registry().push_back({name, std::move(factory)});
}

std::vector<std::string> policy_names() {
    std::vector<std::string> names(registry().size());
    std::ranges::transform(registry(), names.begin(), &NamedPolicy::name);
    return names;
}

std::unique_ptr<Policy> make_policy(const std::string& name, const Tuning& tuning) {
    const auto found = std::ranges::find(registry(), name, &NamedPolicy::name);
    if (found == registry().end()) {
        throw SettingError{fmt::format("unknown spill policy \"{}\"; there are {}", name,
                                       fmt::join(policy_names(), ", "))};
    }
    return found->make(tuning);
}

} // namespace callsim::regstack
