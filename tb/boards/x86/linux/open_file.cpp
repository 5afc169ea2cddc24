#include "callsim/boards/x86/linux/process.hpp"

#include <sys/stat.h>
#include <unistd.h>

namespace callsim::x86::kernel {
namespace {

constexpr std::size_t pipe_bytes = 65536;

[[noreturn]] void refuse_to_wait_at_pipe() {
    throw Fault{"the program waits at a pipe of its own for ever: there is no other process"};
}

} // namespace

FileStatus status_of(Process& process, const HostFile& file) {
    struct stat status {};
    checked(fstat(file.number(), &status));
    constexpr Word first_identity = 100;
    const Word next = first_identity + process.identities.size();
    // By its name, which a private copy of the folder keeps and its inode does not.
    return {status.st_mode,
            process.identities.try_emplace(process.root.path_of(file), next).first->second,
            S_ISDIR(status.st_mode) ? page_bytes : static_cast<Word>(status.st_size)};
}

const HostFile& OpenFile::on_disk(int error) const {
    require(kind == Kind::disk, error);
    return *host;
}

Bytes OpenFile::read(Process& process, Word count) {
    require((flags & write_only) == 0, EBADF);
    switch (kind) {
    case Kind::input:
        return process.input.read(count);
    case Kind::zeros:
        return Bytes(count);
    case Kind::random:
        return process.random_bytes(count);
    case Kind::pipe:
        return read_pipe(count);
    case Kind::disk: {
        struct stat status {};
        checked(fstat(host->number(), &status));
        const auto size = static_cast<Word>(status.st_size);
        Bytes bytes(std::min(count, size - std::min(size, position)));
        bytes.resize(checked(
            pread(host->number(), bytes.data(), bytes.size(), static_cast<off_t>(position))));
        position += bytes.size();
        return bytes;
    }
    default:
        return {};
    }
}

Bytes OpenFile::read_pipe(Word count) const {
    if (pipe->bytes.empty() && count != 0 && pipe.use_count() > 1) {
        require((flags & non_blocking) == 0, EAGAIN);
        refuse_to_wait_at_pipe();
    }
    const auto end =
        pipe->bytes.begin() + static_cast<Result>(std::min<Word>(count, pipe->bytes.size()));
    Bytes bytes{pipe->bytes.begin(), end};
    pipe->bytes.erase(pipe->bytes.begin(), end);
    return bytes;
}

void OpenFile::write(Process& process, const Bytes& bytes) {
    require((flags & (write_only | read_write)) != 0, EBADF);
    if (is_console()) {
        process.count_written(bytes.size());
        for (const unsigned char code : bytes) {
            kind == Kind::errors ? process.terminal.write_error(code)
                                 : process.terminal.write(code);
        }
    } else if (kind == Kind::pipe) {
        write_pipe(bytes);
    } else if (kind == Kind::disk) {
        write_disk(process, bytes);
    }
}

void OpenFile::write_pipe(const Bytes& bytes) const {
    require(pipe.use_count() > 1, EPIPE);
    if (pipe->bytes.size() + bytes.size() > pipe_bytes) {
        require((flags & non_blocking) == 0, EAGAIN);
        refuse_to_wait_at_pipe();
    }
    pipe->bytes.insert(pipe->bytes.end(), bytes.begin(), bytes.end());
}

void OpenFile::write_disk(Process& process, const Bytes& bytes) {
    struct stat status {};
    checked(fstat(host->number(), &status));
    const auto size = static_cast<Word>(status.st_size);
    position = (flags & appends) != 0 ? size : position;
    process.count_written(bytes.size() + position - std::min(position, size));
    for (std::span rest{bytes}; !rest.empty();) {
        const Result done =
            checked(pwrite(host->number(), rest.data(), rest.size(), static_cast<off_t>(position)));
        position += done;
        rest = rest.subspan(done);
    }
}

FileStatus OpenFile::status(Process& process) const {
    if (kind == Kind::disk) {
        return status_of(process, *host);
    }
    const bool is_pipe = kind == Kind::pipe || (is_console() && !process.terminal.is_keyboard());
    return {(is_pipe ? S_IFIFO : S_IFCHR) | Word{0666}, 1 + static_cast<Word>(kind)};
}

FileTable::FileTable() {
    using enum OpenFile::Kind;
    for (const OpenFile::Kind kind : {input, output, errors}) {
        add({std::make_shared<OpenFile>(OpenFile{kind, kind == input ? 0 : write_only})});
    }
}

FileTable::Entry& FileTable::entry(int descriptor) {
    require(descriptor >= 0 && descriptor < most_files && entries_[descriptor].file, EBADF);
    return entries_[descriptor];
}

int FileTable::add(Entry entry, int least) {
    require(least >= 0 && least < most_files, EINVAL);
    auto* const free = std::find_if(entries_.begin() + least, entries_.end(),
                                    [](const Entry& each) { return !each.file; });
    require(free != entries_.end(), EMFILE);
    *free = std::move(entry);
    return static_cast<int>(free - entries_.begin());
}

void FileTable::put(int descriptor, Entry entry) {
    require(descriptor >= 0 && descriptor < most_files, EBADF);
    entries_[descriptor] = std::move(entry);
}

} // namespace callsim::x86::kernel
