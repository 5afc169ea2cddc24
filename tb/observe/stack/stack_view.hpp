#pragma once

#include "callsim/boards/machines.hpp"

namespace callsim::stack {

enum class Role : std::uint8_t {
    argument,
    return_address,
    saved_register,
    local,
    temporary,
    mark,     ///< the PDP-11's MARK word
    display,  ///< the frame of an enclosing procedure
    link,     ///< any other cell that the calling sequence keeps
    resident, ///< a word of a register stack, in its register
    spilled,  ///< a word of a register stack, in memory
};

std::string_view name_of(Role role);

struct Slot {
    Role role;
    std::string name{};               ///< of the variable or register, or what else is known
    std::optional<Address> address{}; ///< none while it is in a register
    unsigned bytes = 0;
    std::optional<std::uint64_t> value{}; ///< none if it cannot be read
    std::string pointers{};               ///< the registers that point here, such as "sp"
    std::uint64_t omitted = 0;            ///< if not 0, it stands for so many words of a long run
    std::string segmented{};              ///< its address as the guest writes it, such as "ss:FFFC"
};

struct Frame {
    std::string procedure;
    std::size_t depth = 0; ///< 0 for the outermost
    Address pc = 0;        ///< the instruction that runs, or the call that it waits in
    std::string instruction{};
    std::string source{};      ///< "file:line", if the image tells
    std::vector<Slot> slots{}; ///< from the top of the stack
};

/// A circular register stack.
struct Ring {
    struct Word {
        Slot slot;
        std::string procedure; ///< whose it is
        std::size_t depth;     ///< of that frame
    };

    std::string name;
    unsigned registers = 0;
    std::optional<unsigned> top{}; ///< the register that a push takes; RTL does not tell
    unsigned live = 0;             ///< the running procedure's words
    unsigned need = 0;
    std::uint64_t stored = 0;
    std::vector<Word> words{}; ///< from the top: the resident ones, and the nearest spilled ones
};

struct StackView {
    std::vector<Frame> frames; ///< from the innermost; the last one's depth counts those left out
    std::vector<Ring> rings{};
    std::string segments{}; ///< where the stack and the data lie, on a machine with segments
};

/// A slot's cells as a table shows them: place, value, role, name and pointers.
std::array<std::string, 5> cells_of(const Slot& slot, Radix radix);

/// Where a frame stands: its address, instruction and source line.
std::string place_of(const Frame& frame, Radix radix);

std::string to_text(const StackView& view, Radix radix);

} // namespace callsim::stack
