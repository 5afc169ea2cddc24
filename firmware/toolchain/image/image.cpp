#include "callsim/toolchain/image/image.hpp"

#include <algorithm>

namespace callsim {

std::optional<std::string> Image::source_of(std::uint64_t address) const {
    const auto line = std::find_if(lines.rbegin(), lines.rend(), [address](const Line& known) {
        return address - known.address < known.size;
    });
    if (line == lines.rend()) {
        return std::nullopt;
    }
    return files.at(line->file) + ":" + std::to_string(line->number);
}

} // namespace callsim
