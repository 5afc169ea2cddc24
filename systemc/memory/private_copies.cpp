#include "callsim/memory/private_copies.hpp"

#include "callsim/sim/hierarchy.hpp"
#include "callsim/sim/settings.hpp"

#include <fmt/format.h>

namespace callsim {
namespace {

using Sockets = std::vector<tlm::tlm_target_socket<>*>;

/// Adds each socket that a transfer to an interface may come to, the nearest first.
void add_reached(const sc_core::sc_interface* first, const Sockets& all, Sockets& reached) {
    for (tlm::tlm_target_socket<>* target : all) {
        if (target->get_interface() != first || std::ranges::count(reached, target) != 0) {
            continue;
        }
        reached.push_back(target);
        for (sc_core::sc_object* beside : target->get_parent_object()->get_child_objects()) {
            if (auto* onward = dynamic_cast<tlm::tlm_initiator_socket<>*>(beside)) {
                add_reached(onward->get_interface(), all, reached);
            }
        }
    }
}

Sockets reached_from(tlm::tlm_target_socket<>* first) {
    Sockets reached;
    if (first != nullptr) {
        add_reached(first->get_interface(),
                    find_all<tlm::tlm_target_socket<>>(sc_core::sc_get_top_level_objects()),
                    reached);
    }
    return reached;
}

} // namespace

Coherence::Copies private_copies(const LocalPort::Paths& paths) {
    const Sockets shared = reached_from(paths.bus);
    Coherence::Copies copies{paths.buffer, {}, paths.code_cache};
    for (const tlm::tlm_target_socket<>* socket : reached_from(paths.data)) {
        if (std::ranges::count(shared, socket) != 0) {
            continue;
        }
        if (auto* cache = dynamic_cast<Cache*>(socket->get_parent_object())) {
            copies.data_caches.insert(copies.data_caches.begin(), cache);
        } else if (auto* buffer = dynamic_cast<WriteBuffer*>(socket->get_parent_object())) {
            if (copies.buffer != nullptr && copies.buffer != buffer) {
                throw SettingError{
                    fmt::format("{} and {} are both on one port's path, which may have only one "
                                "write buffer",
                                copies.buffer->name(), buffer->name())};
            }
            copies.buffer = buffer;
        }
    }
    // The paths may know of caches behind a socket of another type, where the search ends.
    const auto is_found = [&copies](const Cache* named) {
        return std::ranges::count(copies.data_caches, named) != 0;
    };
    if (!std::ranges::all_of(paths.data_caches, is_found)) {
        copies.data_caches = paths.data_caches;
    }
    return copies;
}

} // namespace callsim
