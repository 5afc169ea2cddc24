#pragma once

#include "callsim/regstack/ports.hpp"
#include "callsim/sim/units.hpp"

#include <stdexcept>
#include <string>

namespace callsim::regstack {

/// The stack cannot do what the guest asks. The message names the stack and the figures; a
/// processor adds the procedure.
class StackFault : public std::runtime_error {
public:
    enum class Kind { refusal, bus_error, illegal_move, stuck };

    StackFault(Kind what_kind, const std::string& message, Refusal why = Refusal::none)
        : runtime_error{message}, kind{what_kind}, refusal{why} {}

    Kind kind;
    Refusal refusal;
};

/// An output of the RTL differs from what the model gives.
class Mismatch : public std::runtime_error {
public:
    Mismatch(Cycles when, std::string where, std::uint64_t model_value, std::uint64_t rtl_value);

    Cycles cycle;
    std::string signal;
    std::uint64_t model;
    std::uint64_t rtl;
};

/// What a refusal's message tells of the stack.
struct Circumstances {
    std::string_view stack;
    unsigned registers;
    Window window;
    WordCount words;
};

[[noreturn]] void throw_refusal(Refusal refusal, const Inputs& inputs, const Circumstances& now);

} // namespace callsim::regstack
