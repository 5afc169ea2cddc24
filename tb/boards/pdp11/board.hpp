#pragma once

#include "callsim/boards/board.hpp"
#include "callsim/boards/teletype.hpp"
#include "callsim/cpu/pdp11/cpu.hpp"
#include "callsim/devices/dl11.hpp"
#include "callsim/devices/line_clock.hpp"
#include "callsim/devices/switch_register.hpp"
#include "callsim/devices/vm1_registers.hpp"

namespace callsim::pdp11 {

class ParityFilter;

/// A VM1 with a console, a line clock and a switch register.
class Vm1Board : public Board {
public:
    Cpu cpu;

    static Settings settings();

    Vm1Board(const sc_core::sc_module_name& name, const Settings& settings, Terminal& terminal);

    [[nodiscard]] Processor& processor() override { return cpu; }
    [[nodiscard]] std::uint64_t stack_extent() override { return -cpu.read_register(sp_register); }
    void flush_console() override;

private:
    Teletype teletype_;
    std::shared_ptr<ParityFilter> parity_;
    Dl11 console_;
    LineClock line_clock_;
    SwitchRegister panel_;
    Vm1Registers on_chip_;
};

} // namespace callsim::pdp11
