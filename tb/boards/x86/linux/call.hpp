#pragma once

#include "callsim/boards/board.hpp"
#include "callsim/cpu/x86/environment.hpp"

#include <cerrno>

namespace callsim::x86::kernel {

using Bytes = std::vector<unsigned char>;
using Result = std::int64_t;

inline constexpr Address page_bytes = 4096;

constexpr Address whole_pages(Address bytes) {
    return (bytes + page_bytes - 1) / page_bytes * page_bytes;
}

/// Thrown to make a call fail. Linux's numbers are the same on the host and in the guest.
struct Failure {
    int error;
};

/// Thrown while a call waits for the keyboard.
struct NotYet {};

inline void require(bool holds, int error) {
    if (!holds) {
        throw Failure{error};
    }
}

/// One member of a structure, as the guest lays it out.
struct Field {
    unsigned bytes; ///< beyond eight, they are zeros
    Word value = 0;
};

Bytes packed(std::initializer_list<Field> fields);

/// The guest's memory. An address outside it makes the call fail.
class GuestMemory {
public:
    explicit GuestMemory(Board& board) : board_{board} {}

    [[nodiscard]] Bytes read(Address from, Word count) const;
    [[nodiscard]] Word number(Address from, unsigned bytes) const;
    [[nodiscard]] std::string path(Address from) const;

    void write(Address to, std::span<const unsigned char> bytes) const;
    /// Does nothing for a null pointer.
    void offer(Address to, std::initializer_list<Field> fields) const;
    void clear(Range range) const;

private:
    Board& board_;
};

/// The arguments of a system call.
struct Call {
    unsigned slot; ///< the bytes of a pointer or a long
    std::array<Word, 6> arguments;

    Word operator[](std::size_t index) const { return arguments[index]; }
    [[nodiscard]] int integer(std::size_t index) const {
        return static_cast<int>(arguments[index]);
    }
    /// A 64-bit argument, which takes two registers in a 32-bit call.
    [[nodiscard]] Word wide(std::size_t index) const {
        return arguments[index] | (slot == 4 ? arguments[index + 1] << 32 : 0);
    }
};

struct Process;

/// A system call, with its numbers at each width.
struct Service {
    static constexpr Word none = ~Word{0};

    Word number_32;
    Word number_64;
    Result (*serve)(Process&, const Call&);
};

std::span<const Service> file_services();
std::span<const Service> path_services();
std::span<const Service> memory_services();
std::span<const Service> time_services();
std::span<const Service> process_services();

} // namespace callsim::x86::kernel
