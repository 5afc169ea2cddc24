#include "callsim/observe/output_file.hpp"

#include "callsim/observe/conveyor.hpp"
#include "callsim/toolchain/support/files_read.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstring>
#include <random>
#include <utility>

namespace callsim {
namespace fs = std::filesystem;
namespace {

fs::path resolved(const fs::path& path) {
    std::error_code error;
    const fs::path place = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : place;
}

bool is_stream(const fs::path& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored);
}

/// The command's own output or error stream if the path names it, as /dev/stdout does; else -1.
int standard_stream(const fs::path& path) {
    struct stat named {};
    struct stat open {};
    for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
        if (stat(path.c_str(), &named) == 0 && fstat(descriptor, &open) == 0 &&
            named.st_dev == open.st_dev && named.st_ino == open.st_ino) {
            return descriptor;
        }
    }
    return -1;
}

constexpr std::string_view open_files = "/proc/self/fd";

bool is_named(const fs::path& draft) {
    return !draft.empty() && draft.parent_path() != open_files;
}

/// The nodes of a cluster share folders, but may not see each other's locks.
std::string draft_prefix() {
    utsname host{};
    uname(&host);
    return fmt::format(".callsim-{}-", &host.nodename[0]);
}

fs::path draft_name_beside(const fs::path& place) {
    std::random_device random;
    return place.parent_path() /
           fmt::format("{}{:08x}{:08x}.part", draft_prefix(), random(), random());
}

/// A draft with no name vanishes when the process is killed. But NFS has no such files, and only
/// /proc can give one its name later.
std::FILE* open_draft(const fs::path& place, fs::path& draft) {
    std::error_code unreadable;
    int file = fs::exists(open_files, unreadable)
                   ? open(place.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                   : -1;
    draft = fs::path{open_files} / std::to_string(file);
    if (file < 0) {
        draft = draft_name_beside(place);
        file = open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    }
    if (file < 0) {
        return nullptr;
    }
    flock(file, LOCK_EX | LOCK_NB);
    if (struct stat earlier{}; stat(place.c_str(), &earlier) == 0) {
        // Only root may keep another's ownership.
        [[maybe_unused]] const bool is_kept = fchown(file, earlier.st_uid, earlier.st_gid) == 0 ||
                                              fchown(file, geteuid(), earlier.st_gid) == 0;
        fchmod(file, earlier.st_mode & ACCESSPERMS);
    }
    return fdopen(file, "wb");
}

/// A draft in use is locked, except for a moment at each end of its life.
void remove_abandoned_drafts(const fs::path& folder) {
    const std::string prefix = draft_prefix();
    const auto old = fs::file_time_type::clock::now() - std::chrono::minutes{1};
    std::error_code ignored;
    for (const fs::path& draft : fs::directory_iterator{folder, ignored}) {
        if (!draft.filename().string().starts_with(prefix) || draft.extension() != ".part" ||
            fs::last_write_time(draft, ignored) > old) {
            continue;
        }
        if (const int file = open(draft.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC); file >= 0) {
            if (flock(file, LOCK_EX | LOCK_NB) == 0) {
                unlink(draft.c_str());
            }
            close(file);
        }
    }
}

[[noreturn]] void refuse_output(const fs::path& path, std::string_view role) {
    throw InputError{fmt::format("{}: error: this output is also {}; give it another name",
                                 path.string(), role)};
}

void require_unread(const fs::path& path) {
    if (files_read::has(path)) {
        refuse_output(path, "an input");
    }
}

} // namespace

OutputFile::OutputFile(const fs::path& path) : path_{path}, place_{resolved(path)} {
    std::error_code ignored;
    if (const int descriptor = standard_stream(path); descriptor >= 0) {
        stream_ = fdopen(dup(descriptor), "wb");
    } else if (is_stream(path) || fs::is_directory(path, ignored) || !path.has_filename()) {
        stream_ = std::fopen(path.c_str(), "wb");
    } else if (access(place_.c_str(), W_OK) == 0 || errno == ENOENT) {
        stream_ = open_draft(place_, draft_);
    }
    if (stream_ == nullptr) {
        fail(errno);
    }
}

OutputFile::~OutputFile() {
    lines_.reset();
    if (stream_ != nullptr) {
        std::fclose(stream_);
    }
    if (is_named(draft_)) {
        unlink(draft_.c_str());
    }
}

void OutputFile::write(std::string_view bytes) {
    if (lines_) {
        lines_->drain();
    }
    write_at_once(bytes);
}

void OutputFile::write_at_once(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) {
        error_ = errno;
    }
}

void OutputFile::check() const {
    if (error_ != 0) {
        fail(error_);
    }
}

void OutputFile::flush() {
    if (lines_) {
        lines_->drain();
        lines_->check();
    }
    if (std::fflush(stream_) != 0) {
        error_ = errno;
    }
    check();
}

void OutputFile::commit() {
    flush();
    if (!draft_.empty() && !is_named(draft_)) {
        const fs::path name = draft_name_beside(place_);
        if (linkat(AT_FDCWD, draft_.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
            fail(errno);
        }
        draft_ = name;
    }
    if (std::fclose(std::exchange(stream_, nullptr)) != 0 ||
        (!draft_.empty() && std::rename(draft_.c_str(), place_.c_str()) != 0)) {
        fail(errno);
    }
    draft_.clear();
}

void OutputFile::fail(int error) const {
    throw InputError{
        fmt::format("{}: error: cannot write: {}", path_.string(), std::strerror(error))};
}

void write_whole(const fs::path& path, std::string_view bytes) {
    OutputFile file{path};
    file.write(bytes);
    file.commit();
}

void make_folder(const fs::path& path) {
    std::error_code error;
    if (fs::create_directories(path, error); error) {
        throw InputError{
            fmt::format("{}: error: cannot make the folder: {}", path.string(), error.message())};
    }
}

void OutputFiles::require_free(const fs::path& path) const {
    const auto refuse_if_same = [&path](const fs::path& other, std::string_view role) {
        if (!is_stream(path) && resolved(path) == resolved(other)) {
            refuse_output(path, role);
        }
    };
    require_unread(path);
    for (const fs::path& input : inputs_) {
        refuse_if_same(input, "an input");
    }
    for (const OutputFile& file : files_) {
        refuse_if_same(file.path(), "another output");
    }
}

OutputFile& OutputFiles::open(const fs::path& path) {
    require_free(path);
    remove_abandoned_drafts(resolved(path).parent_path());
    return files_.emplace_back(path);
}

void OutputFiles::rehearse(const fs::path& path) const {
    require_free(path);
    // To open and close a pipe would end its reader.
    if (!is_stream(path)) {
        const OutputFile dropped{path};
    }
}

void OutputFiles::check() const {
    for (const OutputFile& file : files_) {
        file.check();
    }
}

void OutputFiles::commit() {
    // A full disk shows here, before any file has been replaced, and so does an input read late.
    for (OutputFile& file : files_) {
        require_unread(file.path());
        file.flush();
    }
    for (OutputFile& file : files_) {
        file.commit();
    }
}

} // namespace callsim
