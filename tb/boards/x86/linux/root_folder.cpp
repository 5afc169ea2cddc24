#include "callsim/boards/x86/linux/root_folder.hpp"

#include "callsim/toolchain/support/files_read.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

namespace callsim::x86::kernel {
namespace fs = std::filesystem;
namespace {

constexpr std::uintmax_t largest_copy = 256 << 20;

/// Leaves out devices, pipes and sockets, which the guest could not open anyway.
void copy_folder(const fs::path& from, const fs::path& to) {
    std::vector<fs::directory_entry> entries;
    std::uintmax_t bytes = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator{from}) {
        entries.push_back(entry);
        bytes += page_bytes + (is_regular_file(entry.symlink_status()) ? entry.file_size() : 0);
        if (bytes > largest_copy) {
            throw Fault{fmt::format("the program changes its files, and its folder is larger than "
                                    "the {} MiB that are copied for that",
                                    largest_copy >> 20)};
        }
    }
    for (const fs::directory_entry& entry : entries) {
        const fs::path target = to / entry.path().lexically_relative(from);
        if (entry.is_symlink()) {
            fs::copy_symlink(entry, target);
        } else if (entry.is_directory()) {
            fs::create_directory(target);
        } else if (entry.is_regular_file()) {
            fs::copy_file(entry, target);
        }
    }
}

RootFolder::File open_root(const fs::path& folder) {
    return std::make_shared<HostFile>(::open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
}

} // namespace

Result checked(long result) {
    require(result >= 0, errno);
    return result;
}

HostFile::HostFile(long result) : number_{static_cast<int>(checked(result))} {}

HostFile::~HostFile() {
    close(number_);
}

std::string HostFile::link() const {
    return fmt::format("/proc/self/fd/{}", number_);
}

void RootFolder::choose(const fs::path& folder, Invocation::Changes changes) {
    changes_ = changes;
    try {
        root_ = open_root(folder);
        static_cast<void>(resolve("/", O_PATH, 0));
    } catch (const Failure& failure) {
        throw SettingError{fmt::format(
            "{} cannot be the program's root folder: {}", folder.string(),
            root_ ? "that needs the openat2 of Linux 5.6" : std::strerror(failure.error))};
    }
}

RootFolder::File RootFolder::resolve(const std::string& path, int flags, unsigned mode) const {
    require(exists(), ENOENT);
    open_how how{.flags = static_cast<unsigned>(flags | O_CLOEXEC),
                 .mode = (flags & O_CREAT) != 0 ? mode : 0,
                 .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS | RESOLVE_NO_XDEV};
    long result = 0;
    do { // the kernel gives up on ".." if anything on the host is renamed meanwhile
        result = syscall(SYS_openat2, root_->number(), path.c_str(), &how, sizeof how);
    } while (result < 0 && errno == EAGAIN);
    return std::make_shared<HostFile>(result);
}

RootFolder::File RootFolder::open(const std::string& path, int flags, unsigned mode) {
    if ((flags & O_PATH) != 0) {
        return resolve(path, flags, 0);
    }
    if ((flags & (O_ACCMODE | O_CREAT | O_TRUNC)) != O_RDONLY) {
        prepare_change();
    }
    try { // merely opening a device can do things to it
        struct stat status {};
        checked(fstat(resolve(path, O_PATH | (flags & O_NOFOLLOW), 0)->number(), &status));
        require(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) || S_ISLNK(status.st_mode),
                EACCES);
    } catch (const Failure& failure) {
        require(failure.error == ENOENT, failure.error);
    }
    File file = resolve(path, flags | O_NOCTTY, mode);
    if (!copy_) {
        files_read::add(fs::read_symlink(file->link()));
        std::erase_if(opened_, [](const auto& earlier) { return earlier.expired(); });
        opened_.push_back(file);
    }
    return file;
}

RootFolder::Place RootFolder::place_of(const std::string& path) {
    prepare_change();
    const std::string trimmed = path.substr(0, path.find_last_not_of('/') + 1);
    const std::size_t start = trimmed.rfind('/') + 1;
    const std::string name = trimmed.substr(start);
    File folder = resolve("/" + trimmed.substr(0, start), O_PATH | O_DIRECTORY, 0);
    // Only this last name is left to another call of the host's, so it must lead nowhere.
    return {std::move(folder), name.empty() || name == ".." ? "." : name};
}

std::string RootFolder::path_of(const HostFile& file) const {
    const std::string inside =
        fs::read_symlink(file.link()).lexically_relative(fs::read_symlink(root_->link()));
    return inside == "." ? "/" : "/" + inside;
}

void RootFolder::prepare_change() {
    require(exists(), ENOENT);
    if (changes_ == Invocation::Changes::refused) {
        throw Fault{"the program changes its files, so the second run that this recording needs "
                    "would differ; add --discard-changes"};
    }
    if (changes_ == Invocation::Changes::discarded && !copy_) {
        move_to_copy();
    }
}

void RootFolder::move_to_copy() {
    std::vector<std::pair<File, std::string>> open_files;
    for (const auto& each : opened_) {
        if (const File file = each.lock()) {
            open_files.emplace_back(file, path_of(*file));
        }
    }
    try {
        copy_folder(fs::read_symlink(root_->link()), copy_.emplace().path());
        root_ = open_root(copy_->path());
    } catch (const std::system_error& error) {
        throw Fault{fmt::format("the program's folder cannot be copied: {}", error.what())};
    }
    for (const auto& [file, path] : open_files) {
        checked(dup3(resolve(path, O_RDONLY, 0)->number(), file->number(), O_CLOEXEC));
    }
}

} // namespace callsim::x86::kernel
