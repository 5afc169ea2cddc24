#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace callsim {

/// A hash of texts, in hexadecimal.
std::string digest_of(const std::vector<std::string>& parts);

/// A folder of the user's cache, which any number of processes may share. A file appears
/// in it whole or not at all.
class CacheEntry {
public:
    /// The name is a digest of all that decides the contents.
    explicit CacheEntry(const std::string& name);
    ~CacheEntry();
    CacheEntry(const CacheEntry&) = delete;
    CacheEntry& operator=(const CacheEntry&) = delete;

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    /// Waits until no other process writes here, and keeps it so. Throws InputError.
    void lock();

    /// Needs the lock. Throws InputError.
    void put(const std::filesystem::path& name, std::string_view bytes) const;

private:
    [[noreturn]] void fail(const std::error_code& error) const;

    std::filesystem::path folder_;
    int lock_ = -1;
};

} // namespace callsim
