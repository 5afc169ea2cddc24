#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

namespace callsim::report {

/// For a page of your own: with this much data and the scripts, the file stays under 5 MB.
inline constexpr std::size_t max_data_bytes = 4'000'000;

/// JSON that is safe inside a script element, whatever its strings hold.
std::string script_json(const nlohmann::ordered_json& data);

/// One HTML file that needs no other: a body and scripts from tb/report/page, and their data.
std::string page(std::string_view body, const std::vector<std::string_view>& scripts,
                 const nlohmann::ordered_json& data);
/// The same, for data that script_json has written.
std::string page_around(std::string_view body, const std::vector<std::string_view>& scripts,
                        std::string data);

/// Cuts a text that is longer than a limit, and marks the cut.
std::string shortened(std::string text, std::size_t limit);

} // namespace callsim::report
