#pragma once

// The values on the unit's ports in one cycle. docs/regstack-ports.md is the contract.

#include <cstdint>
#include <string_view>

namespace callsim::regstack {

using Word = std::uint64_t;

/// A number of words of the whole stack, or a word's place counted from the stack's bottom.
using WordCount = std::uint32_t;

inline constexpr unsigned min_registers = 2;
inline constexpr unsigned max_registers = 256;

/// The most that a port for a register number or count can carry.
inline constexpr unsigned max_port_count = 511;

/// Those from `call` on set the window.
enum class Op : std::uint8_t { none, pop, push, write, call, ret, unwind, flush, adopt };

constexpr bool sets_window(Op op) {
    return op >= Op::call;
}

/// Why the unit does not carry out a command.
enum class Refusal : std::uint8_t {
    none,
    bad_register,
    underflow,
    overflow,
    need_too_large,
    area_exhausted,
    engine_busy,
};

/// The top `live` words belong to the running procedure, which may grow to `need` words.
struct Window {
    unsigned live = 0;
    unsigned need = 0;

    bool operator==(const Window&) const = default;
};

struct Command {
    Op op = Op::none;
    unsigned pops = 0;
    unsigned number = 0; ///< of the register that `write` changes
    Word data = 0;
    Window window{};
    /// For `unwind` the words to drop, for `adopt` the words in memory, and for `ret` the words
    /// that the matching call spilled.
    WordCount amount = 0;

    bool operator==(const Command&) const = default;
};

struct ReadPort {
    bool enabled = false;
    unsigned number = 0;

    bool operator==(const ReadPort&) const = default;
};

struct Inputs {
    Command command{};
    ReadPort a{};
    ReadPort b{};
    WordCount capacity = 0;
    bool bus_idle = false;
    bool mem_ready = false;
    Word mem_rdata = 0;

    bool operator==(const Inputs&) const = default;
};

enum class Direction : std::uint8_t { none, spill, fill };

/// The outputs that hold for a whole cycle, whatever its inputs.
struct Status {
    bool ready = true;
    Direction moving = Direction::none;
    bool mem_valid = false;
    bool mem_write = false;
    WordCount mem_index = 0;
    Word mem_wdata = 0;
    unsigned live = 0;
    unsigned resident = 0;
    WordCount stored = 0;
};

/// The outputs that follow the inputs within a cycle.
struct Answer {
    Refusal refusal = Refusal::none;
    Word a = 0;
    Word b = 0;
};

constexpr std::string_view name_of(Op op) {
    constexpr std::string_view names[] = {"none", "pop",    "push",  "write", "call",
                                          "ret",  "unwind", "flush", "adopt"};
    return names[static_cast<unsigned>(op)];
}

constexpr std::string_view name_of(Direction direction) {
    constexpr std::string_view names[] = {"idle", "spill", "fill"};
    return names[static_cast<unsigned>(direction)];
}

} // namespace callsim::regstack
