#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace callsim {

/// The known name that a mistyped one most resembles; empty if there are none.
std::string closest_name(std::string_view typed, const std::vector<std::string>& known);

} // namespace callsim
