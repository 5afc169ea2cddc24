#pragma once

#include "callsim/bus/traffic.hpp"
#include "callsim/sim/probe.hpp"

namespace callsim {

/// The probes of a port that has one transfer under way at a time. A read's data is unknown until
/// the transfer's last cycle.
///
/// Time may pass inside a transfer, so call begin() before making it, and end() afterwards.
struct TransferProbes {
    Probe kind;
    Probe address;
    Probe data;

    TransferProbes(unsigned address_bits, unsigned data_bits, const char* kind_name = "kind");

    /// The transfer's length is not used, nor a read's data.
    void begin(const Transfer& transfer);
    void end(const Transfer& transfer, bool is_answered);

    /// Both at once, for a port that shows a transfer only once it has its reply.
    void show(const Transfer& transfer, Cycles now);
};

/// The same, with a handshake: a transfer ends in the cycle in which valid and ready are both high.
class HandshakeProbes {
public:
    HandshakeProbes(unsigned address_bits, unsigned data_bits, const char* kind_name = "kind")
        : transfer_{address_bits, data_bits, kind_name} {}

    [[nodiscard]] bool are_awake() const { return valid_.is_awake(); }

    void begin(const Transfer& transfer);
    void end(const Transfer& transfer, bool is_answered);

private:
    TransferProbes transfer_;
    Probe valid_{"valid", 1, "A transfer is asked for, or under way"};
    Probe ready_{"ready", 1, "Memory ends the transfer in this cycle"};
    Probe write_{"write", 1, "The transfer is a write"};
    Probe size_{"size", 5, "The transfer's bytes"};
};

} // namespace callsim
