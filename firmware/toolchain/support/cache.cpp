#include "callsim/toolchain/support/cache.hpp"

#include "callsim/toolchain/support/input_error.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#include <fstream>

namespace callsim {
namespace {

std::filesystem::path cache_root() {
    for (const auto& [variable, below] : {std::pair{"CALLSIM_CACHE", ""},
                                          {"XDG_CACHE_HOME", "callsim"},
                                          {"HOME", ".cache/callsim"}}) {
        if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0') {
            return std::filesystem::absolute(folder) / below;
        }
    }
    throw InputError{
        "callsim: error: set CALLSIM_CACHE to a folder that callsim may keep files in"};
}

} // namespace

std::string digest_of(const std::vector<std::string>& parts) {
    std::string all;
    for (const std::string& part : parts) {
        all += fmt::format("{}:{}", part.size(), part);
    }
    const XXH128_hash_t hash = XXH3_128bits(all.data(), all.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

CacheEntry::CacheEntry(const std::string& name) : folder_{cache_root() / name} {}

CacheEntry::~CacheEntry() {
    if (lock_ >= 0) {
        close(lock_);
    }
}

void CacheEntry::lock() {
    std::error_code error;
    if (std::filesystem::create_directories(folder_, error); error) {
        fail(error);
    }
    lock_ = open((folder_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock_ < 0 || flock(lock_, LOCK_EX) != 0) {
        fail({errno, std::generic_category()});
    }
}

void CacheEntry::put(const std::filesystem::path& name, std::string_view bytes) const {
    // Under the lock one draft is enough, and the next replaces one that a killed process left.
    const std::filesystem::path draft = folder_ / "draft";
    std::ofstream file{draft, std::ios::binary};
    file << bytes;
    file.close();
    if (!file || std::rename(draft.c_str(), (folder_ / name).c_str()) != 0) {
        fail({errno, std::generic_category()});
    }
}

void CacheEntry::fail(const std::error_code& error) const {
    throw InputError{
        fmt::format("{}: error: cannot write to the cache: {}; set CALLSIM_CACHE to another folder",
                    folder_.string(), error.message())};
}

} // namespace callsim
