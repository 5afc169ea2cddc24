#pragma once

#include "callsim/sim/timebase.hpp"

#include <tlm>
#include <tlm_utils/simple_target_socket.h>

#include <span>

namespace callsim {

/// The TLM-2.0 side of a memory or a device. It adds the wait states, turns streaming and byte
/// enables into plain runs of bytes, and sets the response; a subclass only moves the bytes.
class Target : public sc_core::sc_module {
public:
    struct Timing {
        Timebase timebase;
        Cycles wait_states = 0;
    };

    tlm_utils::simple_target_socket<Target> socket{"socket"};

    [[nodiscard]] Address size() const { return size_; }

protected:
    Target(const sc_core::sc_module_name& name, Address size, const Timing& timing);

    [[nodiscard]] const Timebase& timebase() const { return timing_.timebase; }
    [[nodiscard]] Cycles wait_states() const { return timing_.wait_states; }

    /// The bytes lie within size().
    virtual void read(Address offset, std::span<unsigned char> bytes, Cycles now) = 0;
    /// False if the target does not take writes.
    virtual bool write(Address offset, std::span<const unsigned char> bytes, Cycles now) = 0;

    /// What a transfer adds. DMI is granted only where that is always the same.
    virtual Cycles waits_for(Address /*offset*/, Cycles /*now*/) { return wait_states(); }
    [[nodiscard]] virtual bool has_fixed_waits() const { return true; }

    /// The contents, where they are plain bytes that DMI and debug transport may reach.
    virtual std::span<unsigned char> storage() { return {}; }
    [[nodiscard]] virtual bool is_read_only() const { return false; }

private:
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    unsigned transport_dbg(tlm::tlm_generic_payload& payload);
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi);
    tlm::tlm_response_status serve(tlm::tlm_generic_payload& payload, Cycles now);

    Address size_;
    Timing timing_;
};

} // namespace callsim
