#include "callsim/memory/local_port.hpp"

#include "callsim/memory/private_copies.hpp"
#include "callsim/sim/hierarchy.hpp"

#include <utility>

namespace callsim {

LocalPort::LocalPort(const sc_core::sc_module_name& name, const Timebase& timebase,
                     const Paths& paths)
    : sc_module{name}, timebase_{timebase}, paths_{paths}, bus_{connect(paths.bus)},
      data_{connect(paths.data)}, code_{connect(paths.code_cache != nullptr ? &paths.code_cache->up
                                                                            : nullptr)},
      scratchpad_{connect(paths.scratchpad)}, code_cache_{paths.code_cache},
      coherence_{paths.coherence ? paths.coherence : std::make_shared<Coherence>(timebase)},
      agent_{coherence_->join({paths.buffer, paths.data_caches, paths.code_cache}, *bus_)} {}

void LocalPort::end_of_elaboration() {
    const Coherence::Copies copies = private_copies(paths_);
    data_cache_ = copies.data_caches.empty() ? nullptr : copies.data_caches.back();
    coherence_->set_copies(agent_, copies);
}

/// A hit must need nothing but the cache: no other master, no module on the way, and no choice
/// between the cache and the scratchpad.
bool LocalPort::can_offer_caches() const {
    const auto is_under_scratchpad = [this](const Region& region) {
        return scratchpad_range_.size != 0 && region.range.overlaps(scratchpad_range_);
    };
    return paths_.allows_direct_hits && data_cache_ != nullptr && paths_.data == &data_cache_->up &&
           !coherence_->is_needed() && std::ranges::none_of(cacheable_, is_under_scratchpad) &&
           (code_cache_ == nullptr || (code_cache_->stands_beside(*data_cache_) &&
                                       code_cache_->hit_time() == data_cache_->hit_time()));
}

void LocalPort::start_of_simulation() {
    if (can_offer_caches()) {
        direct_data_ = &data_cache_->direct();
        direct_code_ = code_cache_ != nullptr ? &code_cache_->direct() : direct_data_;
    }
}

void LocalPort::offer_caches(DirectCacheOffer& offer) {
    const auto is_bound = [&offer](auto& socket) {
        return socket.get_base_export().get_interface() == offer.bound_to;
    };
    if (std::ranges::any_of(initiators_, is_bound)) {
        offer.code = direct_code_;
        offer.data = direct_data_;
        offer.hit_time = data_cache_->hit_time();
    }
}

/// While the bus is held for a lock, the next hit has to let it go.
void LocalPort::open_direct_caches(tlm::tlm_generic_payload& payload) {
    direct_code_->is_open = direct_data_->is_open =
        !agent_.holds_bus() && !data_cache_->is_watched() &&
        (code_cache_ == nullptr || !code_cache_->is_watched());
    if (auto* offer = payload.get_extension<DirectCacheOffer>()) {
        offer_caches(*offer);
    }
}

LocalPort::Port* LocalPort::connect(tlm::tlm_target_socket<>* target) {
    if (target == nullptr) {
        return nullptr;
    }
    Port& port = ports_.emplace_back(("to_" + std::to_string(ports_.size())).c_str());
    port.bind(*target);
    return &port;
}

tlm::tlm_target_socket<>& LocalPort::add_initiator(const std::string& name) {
    const Scope scope{*this};
    auto& socket = initiators_.emplace_back(("from_" + name).c_str());
    socket.register_b_transport(this, &LocalPort::b_transport);
    socket.register_transport_dbg(this, &LocalPort::transport_dbg);
    return socket;
}

tlm::tlm_target_socket<>& LocalPort::snoop(const std::string& name, tlm::tlm_target_socket<>& bus) {
    const Scope scope{*this};
    return snoopers_.emplace_back(("snoop_" + name).c_str(), timebase_, *coherence_, bus).up;
}

void LocalPort::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (std::exchange(is_serving_, true)) {
        throw std::logic_error{
            "two threads use the processor's port at once; make one a bus master"};
    }
    if (direct_data_ != nullptr) {
        direct_code_->is_open = direct_data_->is_open = false;
    }
    if (coherence_->is_needed() || agent_.holds_bus() ||
        payload.get_command() == tlm::TLM_IGNORE_COMMAND) [[unlikely]] {
        steer_under_locks(payload, delay);
    } else {
        steer(payload, delay);
    }
    payload.set_dmi_allowed(false);
    is_serving_ = false;
    if (direct_data_ != nullptr) {
        open_direct_caches(payload);
    }
}

[[gnu::noinline]] void LocalPort::steer_under_locks(tlm::tlm_generic_payload& payload,
                                                    sc_core::sc_time& delay) {
    coherence_->under_locks(agent_, payload, delay, [&] { steer(payload, delay); });
}

void LocalPort::steer(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const Range range = range_of(payload);
    if (scratchpad_range_.holds(range)) {
        payload.set_address(range.start - scratchpad_range_.start);
        return (*scratchpad_)->b_transport(payload, delay);
    }
    for (const Region& region : cacheable_) {
        if (region.range.holds(range) && (region.is_writable || payload.is_read())) {
            return use_cache(payload, delay);
        }
    }
    if (const Address boundary = next_boundary(range.start); boundary < range.end()) {
        return split(payload, delay, boundary);
    }
    agent_.use_bus(payload, delay);
}

[[gnu::always_inline]] inline void LocalPort::use_cache(tlm::tlm_generic_payload& payload,
                                                        sc_core::sc_time& delay) {
    const auto is_code = [&payload] {
        const auto* tag = payload.get_extension<TrafficExtension>();
        return payload.is_read() && tag != nullptr && tag->traffic == Traffic::code;
    };
    Port& cache = code_ != nullptr && is_code() ? *code_ : *data_;
    const Range range = range_of(payload);
    if (agent_.holds_bus() || coherence_->has_rival_caches()) [[unlikely]] {
        use_among_others(cache, payload, delay);
    } else {
        cache->b_transport(payload, delay);
    }
    if (code_cache_ != nullptr && payload.is_write()) {
        code_cache_->invalidate(range, timebase_.now(delay));
    }
}

[[gnu::noinline]] void LocalPort::use_among_others(Port& cache, tlm::tlm_generic_payload& payload,
                                                   sc_core::sc_time& delay) {
    agent_.release_bus(delay);
    const auto pass = [&] { cache->b_transport(payload, delay); };
    if (!coherence_->has_rival_caches()) {
        return pass();
    }
    coherence_->among_caches(agent_, &cache == code_ ? *code_cache_ : *data_cache_, payload, delay,
                             pass);
}

/// The next address at which transfers take another path.
Address LocalPort::next_boundary(Address address) const {
    Address boundary = never;
    const auto consider = [&](const Range& range) {
        for (const Address edge : {range.start, range.end()}) {
            boundary = edge > address && range.size != 0 ? std::min(boundary, edge) : boundary;
        }
    };
    consider(scratchpad_range_);
    for (const Region& region : cacheable_) {
        consider(region.range);
    }
    return boundary;
}

void LocalPort::split(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay,
                      Address boundary) {
    if (refuse_unless_plain(payload)) {
        return;
    }
    const Address address = payload.get_address();
    const auto bytes = bytes_of(payload);
    prepare(payload, payload.get_command(), address, bytes.first(boundary - address));
    steer(payload, delay);
    if (payload.is_response_ok()) {
        prepare(payload, payload.get_command(), boundary, bytes.subspan(boundary - address));
        steer(payload, delay);
    }
    const tlm::tlm_response_status status = payload.get_response_status();
    prepare(payload, payload.get_command(), address, bytes);
    payload.set_response_status(status);
}

unsigned LocalPort::debug_below(tlm::tlm_generic_payload& payload) {
    const Range range = range_of(payload);
    if (code_cache_ != nullptr && payload.is_write()) {
        code_cache_->invalidate(range, timebase_.now());
    }
    const unsigned reached = (*(data_ != nullptr ? data_ : bus_))->transport_dbg(payload);
    coherence_->reconcile_copies(payload.get_command(), range.start,
                                 bytes_of(payload).first(reached), timebase_.now(), &agent_);
    return reached;
}

unsigned LocalPort::transport_dbg(tlm::tlm_generic_payload& payload) {
    const Range range = range_of(payload);
    tlm::tlm_generic_payload part;
    Address address = range.start;
    while (address < range.end()) {
        const Address size = std::min(next_boundary(address), range.end()) - address;
        const bool is_local = scratchpad_range_.holds(address);
        prepare(part, payload.get_command(), address - (is_local ? scratchpad_range_.start : 0),
                bytes_of(payload).subspan(address - range.start, size));
        const unsigned moved = is_local ? (*scratchpad_)->transport_dbg(part) : debug_below(part);
        address += moved;
        if (moved < size) {
            break;
        }
    }
    return static_cast<unsigned>(address - range.start);
}

} // namespace callsim
