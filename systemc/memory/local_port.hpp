#pragma once

#include "callsim/memory/snooper.hpp"

#include <tlm_utils/simple_target_socket.h>

#include <deque>

namespace callsim {

/// The processor's side of the caches. It steers each transfer to the scratchpad, to a cache or
/// straight to the bus, under the rules of coherence.
///
/// Its initiators share one thread, as a processor and its spill engines do.
class LocalPort : public sc_core::sc_module {
public:
    /// Where transfers go; a cache or the scratchpad may be absent.
    struct Paths {
        tlm::tlm_target_socket<>* bus = nullptr;
        tlm::tlm_target_socket<>* data = nullptr;
        Cache* code_cache = nullptr; ///< only if code has a cache of its own
        tlm::tlm_target_socket<>* scratchpad = nullptr;
        /// What `data` leads through, from the bus upwards. The port finds these for itself,
        /// unless a module on the way has sockets of another type, such as multi-sockets.
        WriteBuffer* buffer = nullptr;
        std::vector<Cache*> data_caches{};
        std::shared_ptr<Coherence> coherence{}; ///< if it is shared with other ports
        bool allows_direct_hits = true;         ///< see DirectCache
    };

    LocalPort(const sc_core::sc_module_name& name, const Timebase& timebase, const Paths& paths);

    tlm::tlm_target_socket<>& add_initiator(const std::string& name);

    /// Puts a Snooper in front of another master's socket on the bus.
    tlm::tlm_target_socket<>& snoop(const std::string& name, tlm::tlm_target_socket<>& bus);

    /// The range holds whole lines. Writes to one that is not writable go past the caches.
    void make_cacheable(Range range, bool is_writable) {
        cacheable_.push_back({range, is_writable});
    }
    void place_scratchpad(Range range) { scratchpad_range_ = range; }

    unsigned transport_dbg(tlm::tlm_generic_payload& payload);

private:
    using Port = tlm_utils::simple_initiator_socket<LocalPort>;

    struct Region {
        Range range;
        bool is_writable;
    };

    void end_of_elaboration() override;
    void start_of_simulation() override;
    Port* connect(tlm::tlm_target_socket<>* target);
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    [[nodiscard]] bool can_offer_caches() const;
    void offer_caches(DirectCacheOffer& offer);
    void open_direct_caches(tlm::tlm_generic_payload& payload);
    void steer(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    void split(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay, Address boundary);
    [[nodiscard]] Address next_boundary(Address address) const;
    void use_cache(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    void steer_under_locks(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    void use_among_others(Port& cache, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    unsigned debug_below(tlm::tlm_generic_payload& payload);

    Timebase timebase_;
    Paths paths_;
    std::deque<Port> ports_;
    Port* bus_;
    Port* data_;
    Port* code_;
    Port* scratchpad_;
    Cache* code_cache_;
    Cache* data_cache_ = nullptr;
    DirectCache* direct_code_ = nullptr; ///< both are set, or neither
    DirectCache* direct_data_ = nullptr;
    std::shared_ptr<Coherence> coherence_;
    Coherence::Agent& agent_;
    std::vector<Region> cacheable_;
    Range scratchpad_range_{0, 0};
    bool is_serving_ = false;
    std::deque<tlm_utils::simple_target_socket<LocalPort>> initiators_;
    std::deque<Snooper> snoopers_;
};

} // namespace callsim
