#pragma once

#include <tlm>

#include <functional>
#include <map>

namespace callsim {

/// Sits between two sockets, passes everything on, and checks both sides against the TLM-2.0 base
/// protocol: blocking and non-blocking transport, DMI and debug transport.
class ProtocolChecker : public sc_core::sc_module,
                        private tlm::tlm_fw_transport_if<>,
                        private tlm::tlm_bw_transport_if<> {
public:
    using Report = std::function<void(const std::string&)>;

    tlm::tlm_target_socket<> up{"up"};
    tlm::tlm_initiator_socket<> down{"down"};

    /// By default a violation is a SystemC error, which ends the simulation.
    explicit ProtocolChecker(const sc_core::sc_module_name& name, Report report = {});

private:
    using Payload = tlm::tlm_generic_payload;

    /// What only the initiator may set.
    struct Attributes {
        tlm::tlm_command command;
        const unsigned char* data;
        unsigned length;
        unsigned streaming_width;
        const unsigned char* byte_enables;
        unsigned byte_enable_length;

        bool operator==(const Attributes&) const = default;
    };
    struct Transaction {
        Attributes attributes;
        tlm::tlm_phase phase; ///< uninitialised while blocking
        sc_core::sc_time time;
    };

    void b_transport(Payload& payload, sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 start, sc_dt::uint64 end) override;
    unsigned transport_dbg(Payload& payload) override;

    static Attributes attributes_of(const Payload& payload);
    tlm::tlm_sync_enum pass_phase(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay,
                                  bool from_initiator);
    void begin(const Payload& payload, const sc_core::sc_time& delay);
    void advance(const Payload& payload, const tlm::tlm_phase& phase, const sc_core::sc_time& delay,
                 bool from_initiator);
    void check_progress(const Payload& payload, const sc_core::sc_time& delay);
    void check_response(const Payload& payload);
    void end(const Payload& payload);
    void require(bool holds, const char* violation) const;

    Report report_;
    std::map<const Payload*, Transaction> open_;
    const Payload* requesting_ = nullptr; ///< between BEGIN_REQ and END_REQ
    const Payload* responding_ = nullptr; ///< between BEGIN_RESP and END_RESP
};

} // namespace callsim
