#pragma once

#include "callsim/boards/x86/linux/root_folder.hpp"

#include <deque>

namespace callsim::x86::kernel {

/// The flags of the guest's open(), whatever the host's are.
enum OpenFlag : int {
    write_only = 01,
    read_write = 02,
    creates = 0100,
    exclusive = 0200,
    truncates = 01000,
    appends = 02000,
    non_blocking = 04000,
    folder_only = 0200000,
    no_follow = 0400000,
    close_on_exec = 02000000,
    temporary = 020000000,
};

/// All that stat() tells of a file. The rest is fixed, so that a run repeats on any host.
struct FileStatus {
    Word mode;
    Word identity;
    Word size = 0;
};

FileStatus status_of(Process& process, const HostFile& file);

/// What one or more descriptors refer to.
struct OpenFile {
    enum class Kind { input, output, errors, null, zeros, random, pipe, disk };

    struct Pipe {
        std::deque<unsigned char> bytes{};
    };

    Kind kind;
    int flags;
    RootFolder::File host{};
    std::shared_ptr<Pipe> pipe{};
    Word position = 0;
    std::vector<std::string> names{}; ///< in a folder that is being read

    [[nodiscard]] bool is_console() const { return kind <= Kind::errors; }
    /// Fails unless it is on the disk.
    [[nodiscard]] const HostFile& on_disk(int error) const;

    Bytes read(Process& process, Word count);
    void write(Process& process, const Bytes& bytes);
    [[nodiscard]] FileStatus status(Process& process) const;

private:
    Bytes read_pipe(Word count) const;
    void write_pipe(const Bytes& bytes) const;
    void write_disk(Process& process, const Bytes& bytes);
};

/// The guest's descriptors.
class FileTable {
public:
    static constexpr int most_files = 256;

    struct Entry {
        std::shared_ptr<OpenFile> file{};
        bool closes_on_exec = false;
    };

    FileTable();

    /// Fails unless it is open.
    Entry& entry(int descriptor);
    OpenFile& operator[](int descriptor) { return *entry(descriptor).file; }

    /// At the lowest free descriptor from one on.
    int add(Entry entry, int least = 0);
    void put(int descriptor, Entry entry);

private:
    std::array<Entry, most_files> entries_;
};

} // namespace callsim::x86::kernel
