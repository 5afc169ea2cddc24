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

namespace {

void require_readable(const std::ifstream& file, const std::filesystem::path& path) {
    if (file.fail() && !file.eof()) {
        throw InputError{
            fmt::format("{}: error: cannot read: {}", path.string(), std::strerror(errno))};
    }
}

} // namespace

void read_blocks(const std::filesystem::path& path,
                 const std::function<void(std::string_view)>& take) {
    files_read::add(path);
    std::ifstream file{path, std::ios::binary};
    std::array<char, 65536> block{};
    while (file.read(block.data(), block.size()) || file.gcount() > 0) {
        take({block.data(), static_cast<std::size_t>(file.gcount())});
    }
    require_readable(file, path);
}

std::string read_file(const std::filesystem::path& path) {
    std::string bytes;
    // In blocks, since a pipe or a device does not tell its size.
    read_blocks(path, [&](std::string_view block) {
        if (bytes.append(block).size() > max_input_bytes) {
            throw InputError{fmt::format("{}: error: the file is larger than the limit of {} MiB",
                                         path.string(), max_input_bytes >> 20)};
        }
    });
    return bytes;
}

std::string first_bytes(const std::filesystem::path& path, std::size_t count) {
    files_read::add(path);
    std::ifstream file{path, std::ios::binary};
    std::string bytes(count, '\0');
    bytes.resize(file.read(bytes.data(), static_cast<std::streamsize>(count)).gcount());
    require_readable(file, path);
    return bytes;
}

std::string extension_of(const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

} // namespace callsim
