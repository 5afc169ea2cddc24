#pragma once

#include "callsim/sim/probe.hpp"

namespace callsim::pdp11 {

struct BusCycle;

/// The Q-bus's lines, with 1 for asserted, as they stand when each clock begins. The chip moves its
/// strobes in the middle of a clock, so they show from the next.
///
/// Time may pass inside a transfer, so each half of a bus cycle is begun before it is made, and
/// ended afterwards.
class QbusProbes {
public:
    /// The address, and the beginning of any read.
    void begin(const BusCycle& cycle);
    void end_read(const BusCycle& cycle, Cycles data_ready);
    void begin_write(const BusCycle& cycle, Cycles now);
    void end_write(const BusCycle& cycle);
    void end(const BusCycle& cycle);

private:
    void reply(const BusCycle& cycle, Probe& strobe);

    Probe sync_{"sync", 1, "SYNC: a bus cycle is under way"};
    Probe din_{"din", 1, "DIN: the processor asks for a word"};
    Probe dout_{"dout", 1, "DOUT: the processor offers data"};
    Probe wtbt_{"wtbt", 1, "WTBT: with the address, a write follows; with DOUT, it is of a byte"};
    Probe rply_{"rply", 1, "RPLY: memory or a device answers DIN or DOUT"};
    Probe iako_{"iako", 1, "IAKO: DIN asks for an interrupt's vector"};
    Probe ad_{"ad", 16, "AD: the address, and then the data; unknown while nobody drives it",
              Probe::unknown};
    Probe kind_{"kind", Probe::text, "The bus cycle: fetch, read, write, modify or acknowledge"};
    Probe address_{"address", 16, "The latest bus cycle's address"};
    Probe data_in_{"data_in", 16, "The latest word read; unknown until the processor has it",
                   Probe::unknown};
    Probe data_out_{"data_out", 16, "The latest word or byte written"};
};

} // namespace callsim::pdp11
