#pragma once

#include "callsim/boards/i8086/dos.hpp"
#include "callsim/devices/line_clock.hpp"

namespace callsim::i8086 {

/// An 8086 with a timer, and as much of DOS as a console program needs.
class DosBoard : public Board {
public:
    Cpu cpu;

    static Settings settings();

    DosBoard(const sc_core::sc_module_name& name, const Settings& settings, Terminal& terminal);

    [[nodiscard]] Processor& processor() override { return cpu; }
    [[nodiscard]] std::uint64_t stack_extent() override { return -cpu.read_register(micro::sp); }
    void prepare_for(const Image& image) override;

private:
    LineClock timer_;
    Dos dos_;
    bool checks_stack_;
};

} // namespace callsim::i8086
