#include "callsim/lines/source_texts.hpp"

#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim {
namespace {

std::vector<std::string> lines_in(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        lines.emplace_back(take_line(text));
    }
    return lines;
}

std::vector<std::string> lines_on_disk(const std::filesystem::path& path) {
    // An image can name any file, and a pipe or a device might never end.
    if (std::error_code is_missing; !std::filesystem::is_regular_file(path, is_missing)) {
        return {};
    }
    try {
        return lines_in(plain_text(read_file(path), path));
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

SourceTexts::SourceTexts(const Image& image,
                         const std::map<std::string_view, std::string_view>& library) {
    for (const std::string& name : image.files) {
        const auto found = library.find(name);
        files_.push_back(found != library.end() ? File{name, true, lines_in(found->second)}
                                                : File{name, false, lines_on_disk(name)});
    }
}

std::string_view SourceTexts::text_of(SourcePlace place) const {
    if (place.line == 0 || place.line > file_of(place).lines.size()) {
        return {};
    }
    return file_of(place).lines[place.line - 1];
}

std::string printable(std::string_view text) {
    std::string shown;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if ((code < ' ' && code != '\t') || code == 0x7F) {
            shown += fmt::format("\\x{:02x}", code);
        } else {
            shown += letter;
        }
    }
    return shown;
}

} // namespace callsim
