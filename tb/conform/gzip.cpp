#include "callsim/conform/gzip.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cstring>

namespace callsim {

GzipReader::GzipReader(const std::filesystem::path& path)
    : file_{gzopen(path.c_str(), "rb"), &gzclose} {
    if (!file_) {
        throw std::runtime_error{fmt::format("cannot read: {}", std::strerror(errno))};
    }
}

GzipReader::int_type GzipReader::underflow() {
    constexpr std::size_t allowance = std::size_t{64} << 20;
    const int count = gzread(file_.get(), block_.data(), static_cast<unsigned>(block_.size()));
    int error = Z_OK;
    gzerror(file_.get(), &error);
    if (error != Z_OK) {
        throw std::runtime_error{error == Z_ERRNO ? std::strerror(errno)
                                                  : "the gzip data is cut short or damaged"};
    }
    if ((unpacked_ += count) > allowance) {
        throw std::runtime_error{fmt::format("more than {} MiB in one piece", allowance >> 20)};
    }
    setg(block_.data(), block_.data(), block_.data() + count);
    return count > 0 ? traits_type::to_int_type(block_.front()) : traits_type::eof();
}

std::string read_gzip(const std::filesystem::path& path) {
    GzipReader reader{path};
    return {std::istreambuf_iterator<char>{&reader}, {}};
}

} // namespace callsim
