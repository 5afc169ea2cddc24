#pragma once

#include "callsim/observe/stack/stack_view.hpp"

#include <functional>

namespace callsim::stack {

/// What an instruction does to a stack that grows downwards, and where control goes next.
struct Effect {
    enum class Flow : std::uint8_t { next, branch, jump, call, ret, unknown };

    struct Push {
        Role role; ///< a register's push is `saved_register`, and space taken is `local`
        std::uint64_t bytes;
        std::string_view name{};
        std::uint32_t source = 0; ///< the register's bit
    };

    Address address = 0;
    unsigned length = 0;
    Flow flow = Flow::unknown;
    Address target = 0; ///< of a branch or a jump
    std::vector<Push> pushes{};
    std::uint64_t pushed_by_call = 0; ///< bytes; they are not among the pushes
    std::uint64_t pops = 0;           ///< bytes read and taken off
    std::uint64_t discards = 0; ///< bytes only taken off; for a return, those of its arguments
    std::uint32_t written = 0;  ///< registers, a bit each
    std::optional<Address> loads_sp{};
    /// Sets the frame pointer, so many bytes above the stack pointer that it leaves.
    std::optional<std::uint64_t> sets_frame_pointer{};
    std::uint64_t reach_under_sp = 0; ///< how far under these it touches memory
    std::uint64_t reach_under_frame_pointer = 0;
};

using Decoder = std::function<Effect(Address)>;

/// The instructions of a shortest way from an address to the first that a test accepts, which is
/// the last of them. It steps over calls, and is empty if it finds none.
std::vector<Effect> find_path(const Decoder& decode, Address from,
                              const std::function<bool(const Effect&)>& is_goal);

/// The instructions from an address up to the first that may pass control elsewhere.
std::vector<Effect> straight_line(const Decoder& decode, Address from);

} // namespace callsim::stack
