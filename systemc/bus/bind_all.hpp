#pragma once

#include "callsim/sim/hierarchy.hpp"

#include <tlm>

#include <algorithm>

namespace callsim {

/// Binds every initiator socket below a module, such as a processor's, to a Router, a MemorySystem
/// or anything else that has add_initiator().
template <typename Interconnect>
void bind_all(const sc_core::sc_object& module, Interconnect& interconnect) {
    for (tlm::tlm_initiator_socket<>* socket : find_all<tlm::tlm_initiator_socket<>>(module)) {
        std::string name = module.basename();
        if (const sc_core::sc_object& owner = *socket->get_parent_object(); &owner != &module) {
            name += '_' + name_below(module, owner);
        }
        std::ranges::replace(name, '.', '_');
        socket->bind(interconnect.add_initiator(name));
    }
}

} // namespace callsim
