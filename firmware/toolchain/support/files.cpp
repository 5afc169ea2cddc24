#include "callsim/toolchain/support/files.hpp"

#include "callsim/toolchain/support/files_read.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace callsim {

std::string read_file(const std::filesystem::path& path) {
    files_read::add(path);
    std::ifstream file{path, std::ios::binary};
    std::string bytes;
    std::array<char, 65536> block{};
    // Read in blocks, since a pipe or a device does not tell its size.
    while (file.read(block.data(), block.size()) || file.gcount() > 0) {
        bytes.append(block.data(), file.gcount());
        if (bytes.size() > max_input_bytes) {
            throw InputError{fmt::format("{}: error: the file is larger than the limit of {} MiB",
                                         path.string(), max_input_bytes >> 20)};
        }
    }
    if (!file.eof()) {
        throw InputError{
            fmt::format("{}: error: cannot read: {}", path.string(), std::strerror(errno))};
    }
    return bytes;
}

std::string extension_of(const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

} // namespace callsim
