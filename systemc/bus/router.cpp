#include "callsim/bus/router.hpp"

#include "callsim/bus/payload.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/sim/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim {
namespace {

std::string owner_of(const tlm::tlm_target_socket<>& socket) {
    return socket.get_parent_object()->basename();
}

} // namespace

tlm::tlm_target_socket<>& Router::add_initiator(const std::string& name) {
    const Scope scope{*this};
    auto& socket = initiators_.emplace_back(("from_" + name).c_str());
    socket.register_b_transport(this, &Router::b_transport);
    socket.register_transport_dbg(this, &Router::transport_dbg);
    socket.register_get_direct_mem_ptr(this, &Router::get_direct_mem_ptr);
    return socket;
}

Router::Port& Router::connect(tlm::tlm_target_socket<>& target) {
    const Scope scope{*this};
    Port& port = ports_.emplace_back(fmt::format("to_{}", ports_.size()).c_str());
    port.register_invalidate_direct_mem_ptr(this, &Router::invalidate_direct_mem_ptr, 0);
    port.bind(target);
    return port;
}

void Router::map(tlm::tlm_target_socket<>& target, Range range) {
    for (const Route& route : routes_) {
        if (route.range.overlaps(range)) {
            throw SettingError{fmt::format("{} and {} overlap in the memory map at address {:#x}",
                                           owner_of(target), route.target,
                                           std::max(range.start, route.range.start))};
        }
    }
    map_under(target, range);
}

void Router::map_under(tlm::tlm_target_socket<>& target, Range range) {
    Port& port = connect(target);
    std::vector<Range> taken(routes_.size());
    std::ranges::transform(routes_, taken.begin(), &Route::range);
    for (const Range part : free_parts(range, taken)) {
        routes_.push_back({part, range.start, &port, owner_of(target)});
    }
    // The largest first, since that is where most transfers go.
    std::ranges::sort(routes_, std::greater{}, [](const Route& route) { return route.range.size; });
}

const Router::Route* Router::route_to(Address address) const {
    const auto found = std::ranges::find_if(
        routes_, [address](const Route& route) { return route.range.holds(address); });
    return found == routes_.end() ? nullptr : &*found;
}

void Router::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const Address address = payload.get_address();
    const Route* route = route_to(address);
    const unsigned width = std::min(payload.get_streaming_width(), payload.get_data_length());
    if (route == nullptr || width > route->range.end() - address) {
        payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
        return;
    }
    payload.set_address(address - route->base);
    (*route->port)->b_transport(payload, delay);
    payload.set_dmi_allowed(allows_dmi_ && payload.is_dmi_allowed());
}

unsigned Router::transport_dbg(tlm::tlm_generic_payload& payload) {
    const Range range = range_of(payload);
    Address address = range.start;
    tlm::tlm_generic_payload part;
    while (const Route* route = address < range.end() ? route_to(address) : nullptr) {
        const Address count = std::min(range.end(), route->range.end()) - address;
        prepare(part, payload.get_command(), address - route->base,
                bytes_of(payload).subspan(address - range.start, count));
        const unsigned moved = (*route->port)->transport_dbg(part);
        address += moved;
        if (moved < count) {
            break;
        }
    }
    return static_cast<unsigned>(address - range.start);
}

bool Router::get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) {
    const Address address = payload.get_address();
    const Route* route = route_to(address);
    if (route == nullptr || !allows_dmi_) {
        dmi.set_start_address(address);
        dmi.set_end_address(address);
        return false;
    }
    payload.set_address(address - route->base);
    const bool granted = (*route->port)->get_direct_mem_ptr(payload, dmi);

    // The target may offer more than this route reaches.
    const Address first =
        std::max<Address>(dmi.get_start_address(), route->range.start - route->base);
    const Address last =
        std::min<Address>(dmi.get_end_address(), route->range.end() - 1 - route->base);
    if (granted) {
        dmi.set_dmi_ptr(dmi.get_dmi_ptr() + (first - dmi.get_start_address()));
    }
    dmi.set_start_address(first + route->base);
    dmi.set_end_address(last + route->base);
    return granted;
}

void Router::invalidate_direct_mem_ptr(int /*port*/, sc_dt::uint64 /*start*/,
                                       sc_dt::uint64 /*end*/) {
    for (auto& initiator : initiators_) {
        initiator->invalidate_direct_mem_ptr(0, std::numeric_limits<sc_dt::uint64>::max());
    }
}

} // namespace callsim
