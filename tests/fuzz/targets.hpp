#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace callsim::fuzz {

/// Something that reads what users give it.
struct Target {
    /// May throw InputError or SettingError. Anything else that goes wrong is a finding.
    std::function<void(const std::string&)> consume;
    /// Inputs that it accepts, for a fuzzer to start from.
    std::function<std::vector<std::string>()> seeds;
};

const std::map<std::string, Target>& targets();

} // namespace callsim::fuzz
