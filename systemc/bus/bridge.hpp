#pragma once

#include "callsim/sim/timebase.hpp"

#include <tlm>
#include <tlm_utils/simple_target_socket.h>

#include <deque>
#include <functional>

namespace callsim {

struct BridgeConfig {
    Timebase timebase;
    /// Use nb_transport, with a payload that has a memory manager, and never DMI.
    bool is_four_phase = false;
    /// The initiators are big-endian, and the target follows TLM-2.0's rule on byte order: each
    /// word of the socket's width lies in the payload as the host keeps a number.
    bool is_big_endian = false;
};

/// All of a Bridge but the socket whose type depends on the width.
class BridgeBase : public sc_core::sc_module,
                   protected tlm::tlm_bw_transport_if<>,
                   private tlm::tlm_mm_interface {
public:
    tlm_utils::simple_target_socket<BridgeBase> up{"up"};

protected:
    BridgeBase(const sc_core::sc_module_name& name, const BridgeConfig& config,
               unsigned word_bytes);

private:
    using Payload = tlm::tlm_generic_payload;

    virtual tlm::tlm_fw_transport_if<>& target() = 0;

    void b_transport(Payload& payload, sc_core::sc_time& delay);
    unsigned transport_dbg(Payload& payload);
    bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi);
    tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 start, sc_dt::uint64 end) override;
    void free(Payload* payload) override;

    [[nodiscard]] bool allows_dmi() const {
        return !config_.is_four_phase && !config_.is_big_endian;
    }
    void forward(Payload& payload, sc_core::sc_time& delay);
    void run_four_phases(Payload& payload);
    unsigned in_host_order(Payload& payload, const std::function<bool()>& transport) const;

    BridgeConfig config_;
    unsigned word_bytes_;
    std::deque<Payload> payloads_;
    std::vector<Payload*> unused_;
    sc_core::sc_mutex turn_{"turn"};
    sc_core::sc_event responded_{"responded"};
};

/// Leads to a target that our sockets cannot take as it is: one with a multi-passthrough socket or
/// of another width in bits, one that has only nb_transport, or one that wants host byte order.
template <unsigned Width = 32>
class Bridge : public BridgeBase {
public:
    tlm::tlm_initiator_socket<Width> down{"down"};

    Bridge(const sc_core::sc_module_name& name, const BridgeConfig& config)
        : BridgeBase{name, config, (Width + 7) / 8} {
        down.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
    }

private:
    tlm::tlm_fw_transport_if<>& target() override { return *down[0]; }
};

} // namespace callsim
