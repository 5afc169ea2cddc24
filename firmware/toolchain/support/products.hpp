#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace callsim {

/// A listing is some thirty times as long as its Pascal source, so this is above an input's limit.
inline constexpr std::uintmax_t max_product_bytes = std::uintmax_t{256} << 20;

/// The bytes of a file that a host tool has made from `source`. Throws InputError, which names the
/// source, if it is larger than max_product_bytes.
std::string read_product(const std::filesystem::path& product, const std::filesystem::path& source);

} // namespace callsim
