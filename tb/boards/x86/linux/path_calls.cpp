// The system calls that take the name of a file.

#include "callsim/boards/x86/linux/process.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

namespace callsim::x86::kernel {
namespace {

constexpr Word here = static_cast<Word>(AT_FDCWD);

/// The path from the root, for the folder and the name that two arguments give.
std::string path_at(Process& p, const Call& call, std::size_t first = 0) {
    std::string name = p.memory.path(call[first + 1]);
    require(!name.empty(), ENOENT);
    if (name.starts_with('/')) {
        return name;
    }
    const int folder = call.integer(first);
    return (folder == AT_FDCWD ? p.working_folder
                               : p.root.path_of(p.files[folder].on_disk(ENOTDIR))) +
           "/" + name;
}

/// The few files of /dev, which are there with or without a root folder. Null for any other.
std::shared_ptr<OpenFile> device_at(Process& p, const std::string& path, int flags) {
    using enum OpenFile::Kind;
    for (int descriptor = 0; const char* name : {"/dev/stdin", "/dev/stdout", "/dev/stderr"}) {
        if (path == name) {
            return p.files.entry(descriptor).file;
        }
        ++descriptor;
    }
    for (const auto& [name, kind] : {std::pair{"/dev/null", null},
                                     {"/dev/zero", zeros},
                                     {"/dev/random", random},
                                     {"/dev/urandom", random}}) {
        if (path == name) {
            return std::make_shared<OpenFile>(OpenFile{kind, flags});
        }
    }
    return nullptr;
}

int host_flags(int flags) {
    int hosts = flags & O_ACCMODE;
    for (const auto& [guests_flag, hosts_flag] : {std::pair{creates, O_CREAT},
                                                  {exclusive, O_EXCL},
                                                  {truncates, O_TRUNC},
                                                  {folder_only, O_DIRECTORY},
                                                  {no_follow, O_NOFOLLOW}}) {
        hosts |= (flags & guests_flag) != 0 ? hosts_flag : 0;
    }
    return hosts;
}

/// A C library looks for several files of the system's, and does not mind their absence.
void explain_missing_root(Process& p, const Call& call) {
    const std::string name = p.memory.path(call[1]);
    if (!p.root.exists() && !name.starts_with("/etc/") && !name.starts_with("/usr/") &&
        !name.starts_with("/proc/") && !name.starts_with("/sys/") && !name.starts_with("/dev/")) {
        p.warn(
            fmt::format("the program sees no file {}, nor any other, unless --root names a folder",
                        quote(name)));
    }
}

unsigned new_mode(Process& p, Word mode) {
    p.count_written(page_bytes);
    return static_cast<unsigned>(mode) & 0777 & ~p.mode_mask;
}

Result open_at(Process& p, const Call& call) {
    const int flags = call.integer(2);
    const std::string path = path_at(p, call);
    std::shared_ptr<OpenFile> file = device_at(p, path, flags);
    if (!file) {
        explain_missing_root(p, call);
        require((flags & temporary) == 0, EOPNOTSUPP);
        const unsigned mode = (flags & creates) != 0 ? new_mode(p, call[3]) : 0;
        file = std::make_shared<OpenFile>(
            OpenFile{OpenFile::Kind::disk, flags, p.root.open(path, host_flags(flags), mode)});
    }
    return p.files.add({file, (flags & close_on_exec) != 0});
}

FileStatus status_at(Process& p, const Call& call, Word flags) {
    if ((flags & AT_EMPTY_PATH) != 0 && (call[1] == 0 || p.memory.path(call[1]).empty())) {
        return p.files[call.integer(0)].status(p);
    }
    const std::string path = path_at(p, call);
    if (const auto device = device_at(p, path, 0)) {
        return device->status(p);
    }
    return status_of(
        p, *p.root.open(path, O_PATH | ((flags & AT_SYMLINK_NOFOLLOW) != 0 ? O_NOFOLLOW : 0)));
}

Word blocks_of(const FileStatus& file) {
    return whole_pages(file.size) / 512;
}

Result stat_at(Process& p, const Call& call) {
    const FileStatus file = status_at(p, call, call[3]);
    const Field time{2 * call.slot, start_of_time};
    const Field user{4, user_id};
    // clang-format off
    p.memory.write(call[2], call.slot == 8
        ? packed({{8, 1}, {8, file.identity}, {8, 1}, {4, file.mode}, user, user, {12}, {8, file.size},
                  {8, page_bytes}, {8, blocks_of(file)}, time, time, time, {24}})
        : packed({{12, 1}, {4, file.identity}, {4, file.mode}, {4, 1}, user, user, {12}, {8, file.size},
                  {4, page_bytes}, {8, blocks_of(file)}, time, time, time, {8, file.identity}}));
    // clang-format on
    return 0;
}

Result statx_at(Process& p, const Call& call) {
    constexpr Word basic_fields = 0x7FF;
    const FileStatus file = status_at(p, call, call[2]);
    const Field time{16, start_of_time};
    const Field user{4, user_id};
    // clang-format off
    p.memory.write(call[4], packed({{4, basic_fields}, {12, page_bytes}, {4, 1}, user, user, {4, file.mode},
                                    {8, file.identity}, {8, file.size}, {16, blocks_of(file)},
                                    time, time, time, time, {12}, {116, 1}}));
    // clang-format on
    return 0;
}

/// The guest owns every file.
Result access_at(Process& p, const Call& call) {
    const Word wanted = (call[2] & 7) << 6;
    return (status_at(p, call, 0).mode & wanted) == wanted ? 0 : -EACCES;
}

/// Times and owners are fixed, so a call that would set them only needs its file.
Result touch_at(Process& p, const Call& call) {
    status_at(p, call, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW);
    return 0;
}

Result read_link_at(Process& p, const Call& call) {
    const RootFolder::File link = p.root.open(path_at(p, call), O_PATH | O_NOFOLLOW);
    require(S_ISLNK(status_of(p, *link).mode), EINVAL);
    Bytes target(std::min(call[3], page_bytes));
    target.resize(checked(
        readlinkat(link->number(), "", reinterpret_cast<char*>(target.data()), target.size())));
    p.memory.write(call[2], target);
    return std::ssize(target);
}

Result make_folder_at(Process& p, const Call& call) {
    const auto [folder, name] = p.root.place_of(path_at(p, call));
    return checked(mkdirat(folder->number(), name.c_str(), new_mode(p, call[2])));
}

Result unlink_at(Process& p, const Call& call) {
    const auto [folder, name] = p.root.place_of(path_at(p, call));
    return checked(unlinkat(folder->number(), name.c_str(), call.integer(2) & AT_REMOVEDIR));
}

Result rename_at(Process& p, const Call& call) {
    const auto [from, old_name] = p.root.place_of(path_at(p, call));
    const auto [to, new_name] = p.root.place_of(path_at(p, call, 2));
    return checked(renameat2(from->number(), old_name.c_str(), to->number(), new_name.c_str(),
                             call[4] & (RENAME_NOREPLACE | RENAME_EXCHANGE)));
}

Result link_at(Process& p, const Call& call) {
    const auto [from, old_name] = p.root.place_of(path_at(p, call));
    const auto [to, new_name] = p.root.place_of(path_at(p, call, 2));
    p.count_written(page_bytes);
    return checked(linkat(from->number(), old_name.c_str(), to->number(), new_name.c_str(), 0));
}

Result symbolic_link_at(Process& p, const Call& call) {
    const auto [folder, name] = p.root.place_of(path_at(p, call, 1));
    p.count_written(page_bytes);
    return checked(symlinkat(p.memory.path(call[0]).c_str(), folder->number(), name.c_str()));
}

Result change_mode_at(Process& p, const Call& call) {
    p.root.prepare_change();
    return checked(chmod(p.root.open(path_at(p, call), O_PATH)->link().c_str(), call[2] & 0777));
}

Result change_mode(Process& p, const Call& call) {
    const HostFile& file = p.files[call.integer(0)].on_disk(EPERM);
    p.root.prepare_change();
    return checked(fchmod(file.number(), call[1] & 0777));
}

Result enter_folder(Process& p, const std::string& path) {
    p.working_folder = p.root.path_of(*p.root.open(path, O_PATH | O_DIRECTORY));
    return 0;
}

Result get_folder(Process& p, const Call& call) {
    const std::string& path = p.working_folder;
    require(path.size() < call[1], ERANGE);
    p.memory.write(call[0], Bytes{path.c_str(), path.c_str() + path.size() + 1});
    return std::ssize(path) + 1;
}

Result set_mode_mask(Process& p, const Call& call) {
    return std::exchange(p.mode_mask, call[0] & 0777);
}

} // namespace

std::span<const Service> path_services() {
    // An older call is its newer form, in the working folder.
    // clang-format off
#define AS(FORM, ...) [](Process& p, const Call& c) { return FORM(p, {c.slot, {__VA_ARGS__}}); }
    static constexpr Service services[] = {
        {295, 257, open_at},          /* open */ {5, 2, AS(open_at, here, c[0], c[1], c[2])},
        /* creat */ {8, 85, AS(open_at, here, c[0], write_only | creates | truncates, c[1])},
        {300, 262, stat_at},          /* stat */ {195, 4, AS(stat_at, here, c[0], c[1])},
        {383, 332, statx_at},         /* lstat */ {196, 6, AS(stat_at, here, c[0], c[1], AT_SYMLINK_NOFOLLOW)},
        /* fstat */ {197, 5, AS(stat_at, c[0], 0, c[1], AT_EMPTY_PATH)},
        {307, 269, access_at},        {439, 439, access_at},
        /* access */ {33, 21, AS(access_at, here, c[0], c[1])},
        /* utimensat */ {320, 280, touch_at}, {412, Service::none, touch_at},
        /* fchownat */ {298, 260, touch_at},  /* chown */ {212, 92, AS(touch_at, here, c[0])},
        /* lchown */ {198, 94, AS(touch_at, here, c[0])},
        {305, 267, read_link_at},     /* readlink */ {85, 89, AS(read_link_at, here, c[0], c[1], c[2])},
        {296, 258, make_folder_at},   /* mkdir */ {39, 83, AS(make_folder_at, here, c[0], c[1])},
        {301, 263, unlink_at},        /* unlink */ {10, 87, AS(unlink_at, here, c[0])},
        /* rmdir */ {40, 84, AS(unlink_at, here, c[0], AT_REMOVEDIR)},
        {353, 316, rename_at},        /* rename */ {38, 82, AS(rename_at, here, c[0], here, c[1])},
        /* renameat */ {302, 264, AS(rename_at, c[0], c[1], c[2], c[3])},
        {303, 265, link_at},          /* link */ {9, 86, AS(link_at, here, c[0], here, c[1])},
        {304, 266, symbolic_link_at}, /* symlink */ {83, 88, AS(symbolic_link_at, c[0], here, c[1])},
        {306, 268, change_mode_at},   /* chmod */ {15, 90, AS(change_mode_at, here, c[0], c[1])},
        {94, 91, change_mode},        {183, 79, get_folder},        {60, 95, set_mode_mask},
        /* chdir */ {12, 80, [](Process& p, const Call& c) { return enter_folder(p, path_at(p, {c.slot, {here, c[0]}})); }},
        /* fchdir */ {133, 81, [](Process& p, const Call& c) { return enter_folder(p, p.root.path_of(p.files[c.integer(0)].on_disk(ENOTDIR))); }},
    };
#undef AS
    // clang-format on
    return services;
}

} // namespace callsim::x86::kernel
