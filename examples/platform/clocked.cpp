// A bare PDP-11 on a clock, with a reset, a timer that interrupts it, and a SystemC trace file.
#include <callsim/bus/bind_all.hpp>
#include <callsim/core/clocked_shell.hpp>
#include <callsim/core/tracing.hpp>
#include <callsim/cpu/pdp11/cpu.hpp>
#include <callsim/memory/memory_system.hpp>
#include <callsim/toolchain/pdp11/assembler.hpp>

#include <iostream>

using namespace sc_core;

/// An ordinary clocked module: its output is high for one cycle in 500.
class Timer : public sc_module {
public:
    sc_in<bool> clock{"clock"};
    sc_out<bool> tick{"tick"};

    SC_CTOR(Timer) {
        SC_METHOD(count);
        sensitive << clock.pos();
        dont_initialize();
    }

private:
    void count() { tick.write(++cycles_ % 500 == 0); }

    unsigned cycles_ = 0;
};

int sc_main(int argc, char* argv[]) {
    if (argc != 2) {
        std::cerr << "usage: clocked PROGRAM.mac\n";
        return 2;
    }
    sc_set_time_resolution(1, SC_NS);
    sc_clock clock{"clock", 250, SC_NS};
    sc_signal<bool> reset{"reset"};
    sc_signal<bool> tick{"tick"};
    const callsim::Timebase timebase{clock.period()};

    callsim::pdp11::Cpu cpu{"cpu", {{timebase}}};
    callsim::ClockedShell pins{"pins", cpu, {{"irq2"}}};
    pins.clock(clock);
    pins.reset(reset);
    pins.interrupts[0](tick);

    Timer timer{"timer"};
    timer.clock(clock);
    timer.tick(tick);

    callsim::MemorySystem memory{"memory", {.clock = {timebase}, .ram = {{0, 0160000}}}};
    callsim::bind_all(cpu, memory);
    memory.complete();

    const callsim::Image image = callsim::pdp11::assemble(argv[1]).image;
    for (const callsim::Image::Segment& segment : image.segments) {
        memory.poke(segment.address, segment.bytes);
    }
    cpu.start_at(image.entry.value_or(01000));

    sc_trace_file* file = sc_create_vcd_trace_file("clocked");
    sc_trace(file, clock, "clock");
    sc_trace(file, reset, "reset");
    sc_trace(file, tick, "tick");
    sc_trace(file, callsim::find_probe(cpu, "registers.r0"), "r0");
    callsim::trace_probes(file, cpu.bus);

    // The clock would run for ever, so this platform chooses to end when the processor halts.
    cpu.pause_kernel_on_stop();
    const auto run_for = [&](int cycles) {
        sc_start(clock.period() * cycles);
        std::cout << sc_time_stamp() << ": r0 = " << cpu.read_register(0) << '\n';
    };
    run_for(1200);
    reset.write(true);
    run_for(4);
    reset.write(false);
    run_for(10'000);
    sc_close_vcd_trace_file(file);
    return cpu.stop() ? 0 : 1;
}
