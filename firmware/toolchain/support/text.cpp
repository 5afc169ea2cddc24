#include "callsim/toolchain/support/text.hpp"

#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim {

std::string_view plain_text(std::string_view bytes, const std::filesystem::path& path) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        throw InputError{path.string() + ": error: the file is in UTF-16; save it as UTF-8"};
    }
    if (bytes.starts_with("\xEF\xBB\xBF")) {
        bytes.remove_prefix(3);
    }
    bytes = bytes.substr(0, bytes.find_last_not_of(std::string_view{"\x1A\0\r\n", 4}) + 1);
    if (const std::size_t nul = bytes.find('\0'); nul != std::string_view::npos) {
        throw InputError{fmt::format(
            "{}:{}: error: a NUL byte: the file is binary or in UTF-16; save it as UTF-8 text",
            path.string(), 1 + std::ranges::count(bytes.substr(0, nul), '\n'))};
    }
    return bytes;
}

std::string_view take_line(std::string_view& text) {
    const auto* end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line{text.begin(), end};
    text.remove_prefix(line.size());
    for (const char terminator : {'\r', '\n'}) {
        text.remove_prefix(text.starts_with(terminator) ? 1 : 0);
    }
    return line;
}

std::string upper_case(std::string_view text) {
    std::string result{text};
    for (char& c : result) {
        c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    }
    return result;
}

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 60;
    return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

} // namespace callsim
