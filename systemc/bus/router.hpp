#pragma once

#include "callsim/bus/range.hpp"

#include <tlm>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>

namespace callsim {

/// Decodes addresses for any number of initiators. A target sees addresses from the start of its
/// range; an address that no target holds gets an address error. It adds no time.
class Router : public sc_core::sc_module {
public:
    explicit Router(const sc_core::sc_module_name& name, bool allows_dmi = true)
        : sc_module{name}, allows_dmi_{allows_dmi} {}

    /// A socket for one more initiator.
    tlm::tlm_target_socket<>& add_initiator(const std::string& name);

    /// Throws SettingError if the range overlaps another.
    void map(tlm::tlm_target_socket<>& target, Range range);

    /// Maps a target at those addresses of a range that are still free, as RAM lies under devices.
    void map_under(tlm::tlm_target_socket<>& target, Range range);

    /// Debug transport that goes on from one target into the next.
    unsigned transport_dbg(tlm::tlm_generic_payload& payload);

private:
    using Port = tlm_utils::simple_initiator_socket_tagged<Router>;

    struct Route {
        Range range;
        Address base; ///< the address that the target sees as 0
        Port* port;
        std::string target;
    };

    Port& connect(tlm::tlm_target_socket<>& target);
    [[nodiscard]] const Route* route_to(Address address) const;

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi);
    void invalidate_direct_mem_ptr(int port, sc_dt::uint64 start, sc_dt::uint64 end);

    std::deque<tlm_utils::simple_target_socket<Router>> initiators_;
    bool allows_dmi_;
    std::deque<Port> ports_;
    std::vector<Route> routes_;
};

} // namespace callsim
