#include "callsim/toolchain/assembler/source_files.hpp"

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::assembler {

std::uint32_t SourceFiles::open(const std::filesystem::path& path) {
    const std::string name = path.string();
    if (const auto known = indices_.find(name); known != indices_.end()) {
        return known->second;
    }
    const std::string bytes = read_(path);
    bytes_ += bytes.size();
    if (names_.size() == limits::files || bytes_ > max_input_bytes) {
        throw InputError{fmt::format("{}: error: a program is limited to {} files, {} MiB in all",
                                     name, limits::files, max_input_bytes >> 20)};
    }
    const std::string_view text = plain_text(bytes, path);
    std::size_t lines = 0;
    for (std::string_view unread = text; !unread.empty(); take_line(unread)) {
        if (++lines > limits::file_lines) {
            throw InputError{fmt::format("{}: error: the file is longer than the limit of {} lines",
                                         name, limits::file_lines)};
        }
    }
    texts_.emplace_back(text);
    names_.push_back(name);
    return indices_[name] = static_cast<std::uint32_t>(names_.size() - 1);
}

std::string SourceFiles::describe(Place place) const {
    return fmt::format("{}:{}", names_.at(place.file), place.line);
}

} // namespace callsim::assembler
