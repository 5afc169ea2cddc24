// The system calls on open files.

#include "callsim/boards/x86/linux/process.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace callsim::x86::kernel {
namespace {

/// A longer transfer is cut short, as Linux may do too; one with a file on disk never is.
Word transfer_length(const OpenFile& file, Word count) {
    constexpr Word longest = 1 << 20;
    return file.kind == OpenFile::Kind::disk ? std::min<Word>(count, 1 << 30)
                                             : std::min(count, longest);
}

Result read_into(Process& p, OpenFile& file, const std::vector<Range>& buffers) {
    Word count = 0;
    for (const Range buffer : buffers) {
        count += transfer_length(file, buffer.size);
    }
    const Bytes bytes = file.read(p, transfer_length(file, count));
    std::span rest{bytes};
    for (const Range buffer : buffers) {
        const std::size_t taken = std::min<Word>(buffer.size, rest.size());
        p.memory.write(buffer.start, rest.first(taken));
        rest = rest.subspan(taken);
    }
    return std::ssize(bytes);
}

Result write_from(Process& p, OpenFile& file, const std::vector<Range>& buffers) {
    Result done = 0;
    for (const Range buffer : buffers) {
        const Bytes bytes = p.memory.read(buffer.start, transfer_length(file, buffer.size));
        file.write(p, bytes);
        done += std::ssize(bytes);
        if (bytes.size() < buffer.size) {
            break;
        }
    }
    return done;
}

using Transferring = Result (*)(Process&, OpenFile&, const std::vector<Range>&);

template <Transferring Transfer>
Result transfer(Process& p, const Call& call) {
    return Transfer(p, p.files[call.integer(0)], {{call[1], call[2]}});
}

template <Transferring Transfer>
Result transfer_vector(Process& p, const Call& call) {
    constexpr Word most_buffers = 1024;
    require(call[2] <= most_buffers, EINVAL);
    std::vector<Range> buffers;
    for (Address at = call[1]; buffers.size() < call[2]; at += Word{2} * call.slot) {
        buffers.push_back(
            {p.memory.number(at, call.slot), p.memory.number(at + call.slot, call.slot)});
    }
    return Transfer(p, p.files[call.integer(0)], buffers);
}

template <Transferring Transfer>
Result transfer_at(Process& p, const Call& call) {
    OpenFile elsewhere = p.files[call.integer(0)];
    require(elsewhere.kind == OpenFile::Kind::disk, ESPIPE);
    require(static_cast<Result>(elsewhere.position = call.wide(3)) >= 0, EINVAL);
    return Transfer(p, elsewhere, {{call[1], call[2]}});
}

Result seek(Process& p, int descriptor, Word offset, Word whence) {
    OpenFile& file = p.files[descriptor];
    require(!file.is_console() && file.kind != OpenFile::Kind::pipe, ESPIPE);
    require(whence <= SEEK_END, EINVAL);
    const auto position =
        static_cast<Result>(offset + (whence == SEEK_SET   ? 0
                                      : whence == SEEK_CUR ? file.position
                                                           : file.status(p).size));
    require(position >= 0, EINVAL);
    file.position = position;
    return position;
}

Result lseek(Process& p, const Call& call) {
    return seek(p, call.integer(0), sign_extend(call[1], call.slot), call[2] & mask_of(4));
}

Result llseek(Process& p, const Call& call) {
    const Word position = seek(p, call.integer(0), call[1] << 32 | call[2], call[4]);
    p.memory.offer(call[3], {{8, position}});
    return 0;
}

Result resize(Process& p, int descriptor, Word size) {
    const OpenFile& file = p.files[descriptor];
    require(static_cast<Result>(size) >= 0 && (file.flags & (write_only | read_write)) != 0,
            EINVAL);
    const HostFile& host = file.on_disk(EINVAL);
    p.count_written(size - std::min(size, file.status(p).size));
    return checked(ftruncate(host.number(), static_cast<off_t>(size)));
}

Result close_file(Process& p, const Call& call) {
    p.files.entry(call.integer(0)) = {};
    return 0;
}

Result duplicate_to(Process& p, const Call& call, bool closes_on_exec) {
    p.files.put(call.integer(1), {p.files.entry(call.integer(0)).file, closes_on_exec});
    return call.integer(1);
}

/// No other process holds a lock, so each is granted.
Result control_file(Process& p, const Call& call) {
    enum { get_lock = 5, set_lock, wait_for_lock, get_lock_64 = 12, set_lock_64, wait_for_lock_64 };
    FileTable::Entry& entry = p.files.entry(call.integer(0));
    constexpr int changeable = appends | non_blocking;
    switch (call.integer(1)) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
        return p.files.add({entry.file, call.integer(1) == F_DUPFD_CLOEXEC}, call.integer(2));
    case F_GETFD:
        return entry.closes_on_exec ? FD_CLOEXEC : 0;
    case F_SETFD:
        entry.closes_on_exec = (call[2] & FD_CLOEXEC) != 0;
        return 0;
    case F_GETFL:
        return entry.file->flags & (changeable | write_only | read_write);
    case F_SETFL:
        entry.file->flags = (entry.file->flags & ~changeable) | (call.integer(2) & changeable);
        return 0;
    case get_lock:
    case get_lock_64:
        p.memory.offer(call[2], {{2, F_UNLCK}});
        return 0;
    case set_lock:
    case wait_for_lock:
    case set_lock_64:
    case wait_for_lock_64:
        return 0;
    default:
        return -EINVAL;
    }
}

/// A keyboard is a terminal of 80 columns, which edits lines and echoes.
Result control_device(Process& p, const Call& call) {
    enum { get_modes = 0x5401, get_window = 0x5413 };
    require(p.files[call.integer(0)].is_console() && p.terminal.is_keyboard(), ENOTTY);
    if (call.integer(1) == get_modes) {
        p.memory.offer(call[2],
                       {{4, 0x500}, {4, 0x5}, {4, 0xBF}, {4, 0x8A3B}, {1}, {19, 0x04'157F'1C03}});
    } else {
        require(call.integer(1) == get_window, EINVAL);
        p.memory.offer(call[2], {{2, 24}, {2, 80}, {4}});
    }
    return 0;
}

Result make_pipe(Process& p, Address descriptors, int flags) {
    const auto pipe = std::make_shared<OpenFile::Pipe>();
    for (const int access : {0, int{write_only}}) {
        const OpenFile end{OpenFile::Kind::pipe, access | (flags & non_blocking), {}, pipe};
        const Word added =
            p.files.add({std::make_shared<OpenFile>(end), (flags & close_on_exec) != 0});
        p.memory.write(descriptors + (access == 0 ? 0 : 4), packed({{4, added}}));
    }
    return 0;
}

/// Everything is ready, since a read waits for its input in any case.
Result poll_files(Process& p, const Call& call) {
    constexpr Word readable_or_writable = 1 | 4;
    require(call[1] <= FileTable::most_files, EINVAL);
    Result ready = 0;
    for (Address at = call[0]; at < call[0] + 8 * call[1]; at += 8) {
        const bool is_ignored = sign_extend(p.memory.number(at, 4), 4) < 0;
        const Word events = is_ignored ? 0 : p.memory.number(at + 4, 2) & readable_or_writable;
        p.memory.offer(at + 6, {{2, events}});
        ready += events != 0 ? 1 : 0;
    }
    return ready;
}

/// In order, which the host does not keep, and without the drafts of callsim's own outputs.
std::vector<std::string> names_in(const HostFile& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator{folder.link(), error}) {
        if (const std::string name = entry.path().filename(); !name.starts_with(".callsim-")) {
            names.push_back(name);
        }
    }
    require(!error, error.value());
    std::ranges::sort(names);
    names.insert(names.begin(), {".", ".."});
    return names;
}

Result read_folder(Process& p, const Call& call) {
    OpenFile& folder = p.files[call.integer(0)];
    if (folder.position == 0) {
        folder.names = names_in(folder.on_disk(ENOTDIR));
    }
    Word used = 0;
    for (; folder.position < folder.names.size(); ++folder.position) {
        constexpr unsigned head_bytes = 19;
        const std::string& name = folder.names[folder.position];
        const Word length = (head_bytes + name.size()) / 8 * 8 + 8;
        if (used + length > (call[2] & mask_of(4))) {
            require(used != 0, EINVAL);
            break;
        }
        Bytes entry = packed(
            {{8, folder.position + 1}, {8, folder.position + 1}, {2, length}, {1, DT_UNKNOWN}});
        entry.insert(entry.end(), name.begin(), name.end());
        entry.resize(length);
        p.memory.write(call[1] + used, entry);
        used += length;
    }
    return static_cast<Result>(used);
}

Result needs_nothing_done(Process& p, const Call& call) {
    p.files.entry(call.integer(0));
    return 0;
}

/// A caller then reads and writes by itself.
Result cannot_copy(Process& /*p*/, const Call& /*call*/) {
    return -EINVAL;
}

} // namespace

std::span<const Service> file_services() {
    constexpr Word none = Service::none;
    // clang-format off
    static constexpr Service services[] = {
        {3, 0, transfer<read_into>},           {4, 1, transfer<write_from>},
        {145, 19, transfer_vector<read_into>}, {146, 20, transfer_vector<write_from>},
        {180, 17, transfer_at<read_into>},     {181, 18, transfer_at<write_from>},
        {19, 8, lseek},                        {140, none, llseek},
        {6, 3, close_file},                    {54, 16, control_device},
        {55, 72, control_file},                {221, none, control_file},
        {168, 7, poll_files},                  {220, 217, read_folder},
        /* ftruncate */ {93, none, [](Process& p, const Call& c) { return resize(p, c.integer(0), c[1]); }},
        /* ftruncate */ {194, 77, [](Process& p, const Call& c) { return resize(p, c.integer(0), c.wide(1)); }},
        /* dup */   {41, 32, [](Process& p, const Call& c) -> Result { return p.files.add({p.files.entry(c.integer(0)).file}); }},
        /* dup2 */  {63, 33, [](Process& p, const Call& c) { return duplicate_to(p, c, false); }},
        /* dup3 */  {330, 292, [](Process& p, const Call& c) { return duplicate_to(p, c, (c[2] & close_on_exec) != 0); }},
        /* pipe */  {42, 22, [](Process& p, const Call& c) { return make_pipe(p, c[0], 0); }},
        /* pipe2 */ {331, 293, [](Process& p, const Call& c) { return make_pipe(p, c[0], c.integer(1)); }},
        /* fsync */ {118, 74, needs_nothing_done},     /* fdatasync */ {148, 75, needs_nothing_done},
        /* flock */ {143, 73, needs_nothing_done},     /* fchown */ {207, 93, needs_nothing_done},
        /* fadvise */ {250, 221, needs_nothing_done},  {272, none, needs_nothing_done},
        /* sendfile */ {187, 40, cannot_copy},         {239, none, cannot_copy},
        /* copy_file_range */ {377, 326, cannot_copy},
    };
    // clang-format on
    return services;
}

} // namespace callsim::x86::kernel
