#pragma once

#include "callsim/bus/range.hpp"
#include "callsim/cpu/x86/isa/instruction.hpp"

#include <optional>
#include <stdexcept>

namespace callsim::x86 {

/// Ends the run. The message names the cause, and the remedy where there is one.
class Fault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What the core asks of the operating system that it does not run.
class SystemCalls {
public:
    struct Request {
        Mode numbering; ///< INT 0x80 has the 32-bit numbers at either width
        Word number;
        std::array<Word, 3> arguments;
        std::array<Word, 3> more_arguments{};
    };

    struct Answer {
        enum class Kind { done, ask_again, exit };

        Kind kind;
        std::int64_t value = 0;
        /// For thread-local storage: a base register, and the address that the core puts in it.
        std::optional<std::pair<SegmentRegister, Word>> new_base{};
    };

    virtual ~SystemCalls() = default;

    /// Takes no simulated time. Throws Fault.
    virtual Answer serve(const Request& request) = 0;
};

/// The little that is protected without paging.
struct Protection {
    Address lowest_address = 0; ///< below it lie null pointers
    Range stack{0, 0};          ///< a push or a subtraction may not take the stack pointer below it
};

} // namespace callsim::x86
