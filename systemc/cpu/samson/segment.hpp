#pragma once

#include "callsim/cpu/samson/isa/formats.hpp"
#include "callsim/regstack/config.hpp"

namespace callsim::samson {

/// The data of one process or coroutine. The first half holds its descriptor and its frames; then
/// come the spill areas: a quarter for integers, and an eighth each for reals and addresses.
struct Segment {
    // The lines of the descriptor. They are up to date while the owner does not run.
    static constexpr Word queue_link = 0; ///< the next in the queue that it waits in
    static constexpr Word shape = 8;      ///< the segment's size, then whether it is a process
    static constexpr Word state = 16;     ///< the state, then the program counter
    static constexpr Word pointers = 24;  ///< the frame and stack pointers
    static constexpr Word windows = 32;   ///< live words and needs, and whether it is yet to start
    static constexpr Word words = 40;     ///< how many words each of its stacks has; two lines
    static constexpr Word first_frame = 56;

    static constexpr Word least_size = 256;

    Word base = 0;
    Word size = 0;

    [[nodiscard]] Word frame_limit() const { return base + 4 * eighth(); }

    [[nodiscard]] regstack::Area spill_area(std::size_t stack) const {
        constexpr std::array<Address, 4> bounds = {4, 6, 7, 8};
        return {base + bounds[stack] * eighth(), base + bounds[stack + 1] * eighth()};
    }

private:
    [[nodiscard]] Word eighth() const { return size / 8 / line_bytes * line_bytes; }
};

constexpr unsigned word_bytes(std::size_t stack) {
    return stack == real_stack ? 8 : 4;
}

} // namespace callsim::samson
