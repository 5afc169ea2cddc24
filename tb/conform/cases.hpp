#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace callsim {

struct Conformance {
    std::size_t cases = 0;
    std::size_t passed = 0;
    std::vector<std::string> failures; ///< one line each
    std::string remark;                ///< a line more, or nothing
};

/// Visits each object of a JSON list, plain or gzipped, as soon as it is parsed, so that memory
/// stays small. Throws InputError, naming the expected `fields`, for any other file, and for
/// whatever the visitor throws.
void for_each_case(const std::filesystem::path& path, std::string_view fields,
                   const std::function<void(const nlohmann::json&)>& visit);

} // namespace callsim
