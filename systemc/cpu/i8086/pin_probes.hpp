#pragma once

#include "callsim/sim/probe.hpp"

namespace callsim::i8086 {

struct BusCycle;
enum class QueueAction : std::uint8_t;

/// The chip's pins in maximum mode, with the commands that an 8288 bus controller makes of them. A
/// name that ends in _n is active low.
///
/// Time may pass inside a transfer, so call begin() before making it, and end() afterwards.
class PinProbes {
public:
    /// The bus is idle, and no byte has left the queue.
    void rest(Cycles now);
    void begin(const BusCycle& cycle, Cycles t1, bool allows_interrupts);
    void end(const BusCycle& cycle, Cycles t4, bool is_answered);
    /// As on the chip, the queue's status is a clock late.
    void report(QueueAction action, Cycles now);

private:
    void idle(Cycles cycle);
    void show(QueueAction action, Cycles cycle);
    Probe& strobe_of(const BusCycle& cycle);

    /// AD from T2 on, with no data.
    Bits floating_{};

    Probe state_{"t_state", Probe::text, "The bus's state: Ti, T1, T2, T3, Tw or T4"};
    Probe status_{"status", Probe::text, "The bus cycle: CODE, MEMR, MEMW, IOR, IOW or INTA"};
    Probe s_{"s_n", 3, "S2 to S0: 0 INTA, 1 IOR, 2 IOW, 4 CODE, 5 MEMR, 6 MEMW, 7 passive", {7}};
    Probe ale_{"ale", 1, "ALE: AD holds an address"};
    Probe bhe_{"bhe_n", 1, "BHE: the high half of the data lines is in use"};
    Probe ad_{"ad", 20, "AD: the address in T1; then S6 to S3, and the data while it is driven",
              Probe::unknown};
    Probe rd_{"rd_n", 1, "RD: a read of memory or a port", {1}};
    Probe wr_{"wr_n", 1, "WR: a write, which is the 8288's advanced write command", {1}};
    Probe wtc_{"wtc_n", 1, "The 8288's normal write command, a clock later", {1}};
    Probe inta_{"inta_n", 1, "INTA: an interrupt is acknowledged", {1}};
    Probe ready_{"ready", 1, "READY: low in each T3 or Tw that a wait state follows", {1}};
    Probe address_{"address", 20, "The address that ALE latched"};
    Probe data_{"data", 16, "The latest data, in its lanes; unknown until memory gives it",
                Probe::unknown};
    Probe qs_{"qs", 2, "QS1 and QS0: 0 nothing, 1 first byte, 2 emptied, 3 later byte"};
    Probe action_{"queue_status", Probe::text, "The same as a letter: -, F, E or S"};
};

} // namespace callsim::i8086
