#pragma once

#include "callsim/cpu/i8086/cpu.hpp"
#include "callsim/observe/probe_history.hpp"
#include "callsim/sim/kernel.hpp"

#include <tlm_utils/simple_target_socket.h>

#include <deque>
#include <map>

namespace callsim::i8086 {

/// The processor and what it can reach, between two instructions.
struct Snapshot {
    std::array<Word, micro::programmer_registers> registers{};
    std::map<std::uint32_t, Byte> ram;
    std::vector<Byte> queue;
};

/// What the waves show of the pins in one clock.
struct PinLevels {
    std::string t_state;
    Bits ad;
    unsigned ale, bhe_n, s_n, rd_n, wr_n, wtc_n, ready, qs;
};

/// An 8086 in the rig that recorded the suite: ports read as FF, and a fetch gives the
/// instruction's own bytes and then NOPs, whatever memory holds.
class Rig {
public:
    struct Outcome {
        Snapshot state;
        std::vector<BusClock> clocks;
        std::string stop;              ///< why the instruction did not end in the usual way
        std::vector<PinLevels> pins{}; ///< in the same clocks
    };

    /// Runs one instruction from an idle bus. The clocks are those after the one that takes its
    /// first byte, up to the one that takes the next instruction's. Throws if it never ends.
    const Outcome& run(const Snapshot& initial, std::span<const Byte> instruction);

private:
    class Stepper : public Cpu {
    public:
        Outcome outcome;
        std::deque<Byte> unfetched;
        sc_core::sc_event go{"go"};
        bool is_busy = false;

        explicit Stepper(const sc_core::sc_module_name& name);

    private:
        void run() override;
        void answer(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
        void sample_pins();

        std::deque<ProbeHistory> pins_;
        tlm_utils::simple_target_socket<Stepper> memory_{"memory"};
    };

    KernelClaim kernel_;
    Stepper cpu_{"cpu"};
};

} // namespace callsim::i8086
