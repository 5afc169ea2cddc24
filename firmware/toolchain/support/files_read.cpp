#include "callsim/toolchain/support/files_read.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <set>
#include <system_error>

namespace callsim::files_read {
namespace {

/// A file in memory that the copies of this process share. Each name in it stands between NULs.
int shared_list = -1;

/// Empty for anything but a regular file.
std::string item_for(const std::filesystem::path& path) {
    std::error_code absent;
    return shared_list >= 0 && is_regular_file(path, absent)
               ? '\0' + canonical(path, absent).string() + '\0'
               : "";
}

/// What this process added, or its parent before it began.
std::set<std::string>& own_items() {
    static std::set<std::string> items;
    return items;
}

} // namespace

void start_list() {
    shared_list = memfd_create("callsim-files-read", MFD_CLOEXEC);
    if (shared_list < 0 || fcntl(shared_list, F_SETFL, O_APPEND) != 0) {
        throw std::system_error{errno, std::generic_category(), "cannot list the files read"};
    }
    own_items().clear();
    add("/dev/stdin");
}

bool has(const std::filesystem::path& path) {
    const std::string item = item_for(path);
    return !item.empty() &&
           (own_items().contains(item) || packed().find(item) != std::string::npos);
}

void add(const std::filesystem::path& path) {
    if (const std::string item = item_for(path); !item.empty() && own_items().insert(item).second) {
        add_packed(item);
    }
}

std::string packed() {
    std::string list;
    std::array<char, 65536> block{};
    for (ssize_t count = 0;
         (count = pread(shared_list, block.data(), block.size(), std::ssize(list))) > 0;) {
        list.append(block.data(), count);
    }
    return list;
}

void add_packed(const std::string& list) {
    // Only a limit on the size of files makes it fail, and that must not stop a read.
    [[maybe_unused]] const ssize_t written = write(shared_list, list.data(), list.size());
}

} // namespace callsim::files_read
