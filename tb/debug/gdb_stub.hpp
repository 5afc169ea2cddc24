#pragma once

#include "callsim/debug/command_loop.hpp"

namespace callsim::debug {

/// Answers GDB's remote protocol for the two wide x86 cores.
class GdbStub {
public:
    explicit GdbStub(Session& session);

    static bool serves(const Machine& machine);

    /// An empty answer tells GDB that the request is not supported.
    std::string answer(std::string_view request);
    /// GDB has killed the program or left it.
    [[nodiscard]] bool is_over() const { return is_over_; }
    /// GDB has gone, and wants the program to run on.
    [[nodiscard]] bool is_detached() const { return is_detached_; }

private:
    /// A register in GDB's order.
    struct Register {
        std::size_t index;
        unsigned bytes;
    };

    std::string query(std::string_view request);
    std::string stop_reply(const Session::Pause& pause);
    [[nodiscard]] std::string read_registers() const;
    std::string write_register(std::string_view request);
    std::string access_memory(std::string_view request);
    std::string change_breakpoint(std::string_view request);

    Session& session_;
    CommandLoop monitor_;
    Processor& cpu_;
    bool is_long_;
    std::vector<Register> registers_;
    bool has_shown_fault_ = false;
    bool is_over_ = false;
    bool is_detached_ = false;
};

} // namespace callsim::debug
