#include "callsim/observe/output_file.hpp"

#include "callsim/toolchain/support/input_error.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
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

} // namespace

OutputFile::OutputFile(const fs::path& path) : path_{path}, place_{resolved(path)} {
    std::error_code ignored;
    if (const int descriptor = standard_stream(path); descriptor >= 0) {
        stream_ = fdopen(dup(descriptor), "wb");
    } else if (is_stream(path) || fs::is_directory(path, ignored) || !path.has_filename()) {
        stream_ = std::fopen(path.c_str(), "wb");
    } else if (access(place_.c_str(), W_OK) == 0 || errno == ENOENT) {
        // The nodes of a cluster share folders, and may have equal process numbers.
        std::random_device random;
        draft_ =
            place_.parent_path() / fmt::format(".callsim-{:08x}{:08x}.part", random(), random());
        stream_ = std::fopen(draft_.c_str(), "wb");
    }
    if (stream_ == nullptr) {
        fail(errno);
    }
}

OutputFile::~OutputFile() {
    if (stream_ != nullptr) {
        std::fclose(stream_);
    }
    if (!draft_.empty()) {
        unlink(draft_.c_str());
    }
}

void OutputFile::write(std::string_view bytes) {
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
    if (std::fflush(stream_) != 0) {
        error_ = errno;
    }
    check();
}

void OutputFile::commit() {
    flush();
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
            throw InputError{fmt::format("{}: error: this output is also {}; give it another name",
                                         path.string(), role)};
        }
    };
    for (const fs::path& input : inputs_) {
        refuse_if_same(input, "an input");
    }
    for (const OutputFile& file : files_) {
        refuse_if_same(file.path(), "another output");
    }
}

OutputFile& OutputFiles::open(const fs::path& path) {
    require_free(path);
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
    // A full disk shows here, before any file has been replaced.
    for (OutputFile& file : files_) {
        file.flush();
    }
    for (OutputFile& file : files_) {
        file.commit();
    }
}

} // namespace callsim
