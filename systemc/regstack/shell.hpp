#pragma once

#include "callsim/regstack/model.hpp"
#include "callsim/regstack/pins.hpp"
#include "callsim/sim/timebase.hpp"

namespace callsim::regstack {

/// The model behind the RTL's ports, for a bench with a clock and signals.
class Shell : public sc_core::sc_module, public Pins<sc_core::sc_in, sc_core::sc_out> {
public:
    /// The timebase only tells the model's probes which cycle an edge ends: the one it falls in.
    Shell(const sc_core::sc_module_name& name, unsigned registers, unsigned width,
          const Timebase& timebase, Design design = Design::plain);

private:
    SC_HAS_PROCESS(Shell);

    [[nodiscard]] Inputs inputs() const;
    void on_edge();
    void drive_answer();
    void drive_status();

    Config config_;
    Timebase timebase_;
    Model model_;
    sc_core::sc_event clocked_;
};

} // namespace callsim::regstack
