#pragma once

#include <cstdint>
#include <string_view>

namespace callsim::pascal {

/// All that the shared part knows of a machine and its convention.
struct Target {
    std::string_view machine;
    std::int64_t word_bytes;
    std::int64_t memory_bytes; ///< no variable, frame or image may be larger
    unsigned registers;        ///< that one tree may use; at least 3

    bool has_checks = true;
    bool has_negative_offsets = true; ///< else an index has its lower bound taken off at run time
    bool has_display = false;         ///< the back end reaches every frame's variables by itself
    bool stacks_extras = false;       ///< else they go in the caller's frame, by address and count
    bool is_stack_machine = false;    ///< calls may stand anywhere in a tree
    bool has_reals = false;
    bool has_processes = false;

    [[nodiscard]] std::int64_t maxint() const { return INT64_MAX >> (64 - 8 * word_bytes); }
    [[nodiscard]] std::int64_t least_integer() const { return -maxint() - 1; }
    [[nodiscard]] std::int64_t whole_words(std::int64_t bytes) const {
        return (bytes + word_bytes - 1) / word_bytes * word_bytes;
    }
};

} // namespace callsim::pascal
