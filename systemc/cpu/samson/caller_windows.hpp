#pragma once

#include "callsim/cpu/samson/datapath.hpp"

namespace callsim::samson {

/// What a frame records of the caller's register stacks.
struct CallerWindows {
    Depths kept{}; ///< its words under the arguments
    Depths need{};
    Depths spilled{};      ///< by the call; only the `restore` policy asks for this
    bool is_saved = false; ///< the kept words lie under the frame, not on the register stacks

    static CallerWindows from(std::uint64_t line) {
        return {unpack(line), unpack(line >> packed_bits), unpack(line >> 2 * packed_bits),
                line >> 63 != 0};
    }
    [[nodiscard]] std::uint64_t line() const {
        return pack(kept) | pack(need) << packed_bits | pack(spilled) << 2 * packed_bits |
               std::uint64_t{is_saved} << 63;
    }

    [[nodiscard]] unsigned on_stack(std::size_t stack) const { return is_saved ? 0 : kept[stack]; }

    /// The reals come first, where they are aligned.
    [[nodiscard]] Word saved_offset(std::size_t stack) const {
        return stack == real_stack
                   ? 0
                   : 8 * kept[real_stack] + (stack == address_stack ? 4 * kept[int_stack] : 0);
    }
    [[nodiscard]] Word saved_bytes() const {
        const Word bytes = saved_offset(address_stack) + 4 * kept[address_stack];
        return is_saved ? static_cast<Word>(whole_lines(bytes)) : 0;
    }
    [[nodiscard]] Datapath::Access saved_word(Word area, std::size_t stack, unsigned place,
                                              Cause cause) const {
        return {area + saved_offset(stack) + place * word_bytes(stack), word_bytes(stack),
                Traffic::stack, cause};
    }
};

} // namespace callsim::samson
