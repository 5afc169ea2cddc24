#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <streambuf>
#include <string>

struct gzFile_s;

namespace callsim {

/// Streams a file, gzipped or plain. Throws std::runtime_error with the cause, also once more has
/// been unpacked than its allowance.
class GzipReader : public std::streambuf {
public:
    explicit GzipReader(const std::filesystem::path& path);

    /// Says that what has been read so far is no longer kept.
    void renew_allowance() { unpacked_ = 0; }

private:
    int_type underflow() override;

    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
    std::array<char, 65536> block_{};
    std::size_t unpacked_ = 0;
};

/// The whole text.
std::string read_gzip(const std::filesystem::path& path);

} // namespace callsim
