#pragma once

#include "callsim/boards/board.hpp"
#include "callsim/cpu/samson/cpu.hpp"
#include "callsim/devices/character_port.hpp"

namespace callsim::samson {

/// The processor and its three spill engines on one bus, with a console.
class SamsonBoard : public Board {
public:
    Cpu cpu;

    static Settings settings();

    /// The first process has the upper half of RAM; the program and its heap have the lower.
    static Segment first_segment(const Settings& settings);

    SamsonBoard(const sc_core::sc_module_name& name, const Settings& settings, Terminal& terminal,
                const regstack::Plan& stacks);

    [[nodiscard]] Processor& processor() override { return cpu; }
    [[nodiscard]] std::uint64_t stack_extent() override;

private:
    CharacterPort console_;
};

} // namespace callsim::samson
