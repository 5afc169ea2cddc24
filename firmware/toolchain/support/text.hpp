#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace callsim {

/// A text file's bytes, without a byte-order mark or the Ctrl-Z and NULs that pad its end.
/// Throws InputError for UTF-16 and for binary files.
std::string_view plain_text(std::string_view bytes, const std::filesystem::path& path);

/// Removes the first line from a text, with its LF, CR LF or CR.
std::string_view take_line(std::string_view& text);

/// Changes ASCII letters only.
std::string upper_case(std::string_view text);

/// Input as a message shows it: in quotes, cut short if long, and with control bytes escaped.
std::string quote(std::string_view text);

} // namespace callsim
