#pragma once

#include "callsim/bus/traffic.hpp"
#include "callsim/sim/probe.hpp"

namespace callsim::s360 {

/// The storage registers, and the lines between the processor and core storage.
///
/// Time may pass inside an access, so call begin() before making it, and end() afterwards.
class StorageProbes {
public:
    /// The transfer's length is not used, nor a read's data. A store shows all of `word` in SDR.
    void begin(const Transfer& transfer, std::uint32_t word);
    /// A read's word is in SDR from `data_at` on.
    void end(const Transfer& transfer, Cycles data_at, bool is_answered);

private:
    Cycles last_advance_ = never;

    Probe kind_{"kind", Probe::text, "The access under way: fetch, read or write"};
    Probe address_{"address", 32, "The address of the latest access's first byte"};
    Probe data_{"data", 32, "The bytes that it moves; unknown until storage gives them",
                Probe::unknown};
    Probe sar_{"sar", 25, "The storage address register: a word; bit 24 selects the console"};
    Probe sdr_{"sdr", 32, "The storage data register; unknown until storage gives its word",
               Probe::unknown};
    Probe select_{"select", 1, "A storage cycle starts"};
    Probe store_{"store", 1, "The storage cycle is a store"};
    Probe marks_{"marks", 4, "The bytes of SDR that are stored; the high bit is the first byte's"};
    Probe advance_{"advance", 1, "A read's word has come into SDR"};
    Probe busy_{"busy", 1, "Storage reads or rewrites its cores, or is waited for"};
};

} // namespace callsim::s360
