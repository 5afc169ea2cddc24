#include "callsim/conform/gzip.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <array>
#include <cstring>
#include <memory>

namespace callsim {

std::string read_gzip(const std::filesystem::path& path) {
    constexpr std::size_t most_unpacked_bytes = std::size_t{256} << 20;
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file{gzopen(path.c_str(), "rb"), &gzclose};
    if (!file) {
        throw std::runtime_error{fmt::format("cannot read: {}", std::strerror(errno))};
    }
    std::string text;
    std::array<char, 65536> block{};
    for (int count = 0; (count = gzread(file.get(), block.data(), block.size())) > 0;) {
        if (text.append(block.data(), count).size() > most_unpacked_bytes) {
            throw std::runtime_error{
                fmt::format("more than {} MiB once unpacked", most_unpacked_bytes >> 20)};
        }
    }
    int error = Z_OK;
    gzerror(file.get(), &error);
    if (error != Z_OK) {
        throw std::runtime_error{error == Z_ERRNO ? std::strerror(errno)
                                                  : "the gzip data is cut short or damaged"};
    }
    return text;
}

} // namespace callsim
