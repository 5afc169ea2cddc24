#include "callsim/memory/coherence.hpp"

#include <utility>

namespace callsim {

void Coherence::Agent::use_bus(Payload& payload, sc_core::sc_time& delay) {
    bus_->b_transport(payload, delay);
    const auto* traffic = payload.get_extension<TrafficExtension>();
    holds_bus_ = traffic != nullptr && traffic->is_locked;
}

void Coherence::Agent::release_bus(const sc_core::sc_time& delay) {
    if (std::exchange(holds_bus_, false)) {
        send_unlock(*bus_[0], locker_, delay);
    }
}

bool Coherence::Agent::is_writing_out(Range blocks) const {
    return (copies_.buffer != nullptr && copies_.buffer->holds_any_of(blocks)) ||
           std::ranges::any_of(copies_.data_caches, [blocks](const Cache* cache) {
               return cache->is_writing_back(blocks);
           });
}

/// From the oldest copy to the newest.
void Coherence::Agent::reconcile_data(tlm::tlm_command command, Address start,
                                      std::span<unsigned char> bytes) {
    for (Rescued& line : rescued_) {
        reconcile(command, start, bytes, line.address, line.bytes);
    }
    if (copies_.buffer != nullptr) {
        copies_.buffer->reconcile_entries(command, start, bytes);
    }
    for (Cache* cache : copies_.data_caches) {
        cache->reconcile_lines(command, start, bytes);
    }
}

/// Afterwards all its levels hold the same, and are clean.
void Coherence::Agent::hand_over_dirty(Range blocks, std::deque<Rescued>& to) {
    for (Cache* cache : copies_.data_caches) {
        for (const Range line : cache->give_up_dirty(blocks)) {
            const auto covers = [line](const Rescued& longer) {
                return Range{longer.address, longer.bytes.size()}.holds(line);
            };
            if (std::ranges::none_of(to, covers)) {
                std::vector<unsigned char> bytes(line.size);
                reconcile_data(tlm::TLM_READ_COMMAND, line.start, bytes);
                reconcile_data(tlm::TLM_WRITE_COMMAND, line.start, bytes);
                to.push_back({line.start, std::move(bytes)});
            }
        }
    }
}

bool Coherence::Agent::invalidate(Range blocks, Cycles now) {
    bool had_any = copies_.code_cache != nullptr && copies_.code_cache->invalidate(blocks, now);
    for (Cache* cache : copies_.data_caches) {
        had_any = cache->invalidate(blocks, now) || had_any;
    }
    return had_any;
}

Coherence::Agent& Coherence::join(Copies copies, tlm::tlm_initiator_socket<>& bus) {
    Agent& agent = agents_.emplace_back(static_cast<unsigned>(agents_.size()), Copies{}, bus);
    set_copies(agent, std::move(copies));
    return agent;
}

void Coherence::set_copies(Agent& agent, Copies copies) {
    cached_agents_ -= agent.copies_.data_caches.empty() ? 0 : 1;
    cached_agents_ += copies.data_caches.empty() ? 0 : 1;
    is_needed_ = cached_agents_ != 0 && agents_.size() > 1;
    for (const Cache* cache : copies.data_caches) {
        block_size_ = std::max<Address>(block_size_, cache->line_size());
    }
    agent.copies_ = std::move(copies);
}

template <typename Condition>
void Coherence::wait_while(Access access, const Condition& must_wait) {
    if (!must_wait()) [[likely]] {
        return;
    }
    access.agent.release_bus(access.delay);
    const Cycles asked = timebase_.now(access.delay);
    Cycles now = asked;
    do {
        timebase_.wait_for(++now, first_retry_phase +
                                      access.agent.number_ % (buffer_phase - first_retry_phase));
    } while (must_wait());
    access.delay = sc_core::SC_ZERO_TIME;
    access.traffic.bus_wait += now - asked;
    access.traffic.granted = now;
    access.traffic.period = timebase_.period();
}

void Coherence::enter(Queue& queue, const Claim& claim, Access access) {
    queue.push_back(&claim);
    wait_while(access, [&] {
        return std::any_of(queue.begin(), std::ranges::find(queue, &claim),
                           [&](const Claim* earlier) {
                               return earlier->strength + claim.strength >= Claim::sole &&
                                      earlier->range.overlaps(claim.range);
                           });
    });
}

void Coherence::end_lock(Agent& agent, const sc_core::sc_time& delay) {
    if (agent.lock_) {
        std::erase(byte_claims_, &*agent.lock_);
        agent.lock_.reset();
    }
    agent.release_bus(delay);
}

/// An agent has one lock at most, and claims no other bytes while it does. So none waits for a
/// lock while it holds one.
void Coherence::under_locks(Agent& agent, Payload& payload, sc_core::sc_time& delay,
                            const std::function<void()>& pass) {
    TrafficExtension of_a_stranger;
    TrafficExtension& traffic = traffic_of(payload, of_a_stranger);
    const Access access{agent, traffic, delay};
    if (traffic.unlocks) {
        end_lock(agent, delay);
        return payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }
    const Range range = range_of(payload);
    const auto is_locker = [&] { return agent.lock_ && traffic.initiator == agent.locker_; };
    if (is_locker() && payload.is_write() && !agent.lock_->range.holds(range)) {
        end_lock(agent, delay);
    }

    const Claim plain{range, payload.is_write() ? Claim::write : Claim::read};
    const bool needs_claim =
        !agent.lock_ && (payload.is_write() || traffic.traffic != Traffic::code);
    if (needs_claim && traffic.locks && payload.is_read()) {
        agent.lock_ = traffic.locked_bytes > range.size
                          ? Claim{{range.start, traffic.locked_bytes}, Claim::sole}
                          : Claim{range, Claim::lock};
        agent.locker_ = traffic.initiator;
        enter(byte_claims_, *agent.lock_, access);
    } else if (needs_claim) {
        enter(byte_claims_, plain, access);
    }
    pass();
    std::erase(byte_claims_, &plain);
    if (is_locker() && !(traffic.locks && payload.is_response_ok())) {
        end_lock(agent, delay);
    }
    traffic.is_locked = agent.lock_ || agent.holds_bus_;
}

void Coherence::among_caches(Agent& agent, Cache& first, Payload& payload, sc_core::sc_time& delay,
                             const std::function<void()>& pass) {
    TrafficExtension of_a_stranger;
    TrafficExtension& traffic = traffic_of(payload, of_a_stranger);
    const Range range = range_of(payload);
    const bool wants_all =
        payload.is_write() || (traffic.locks && traffic.traffic != Traffic::code);
    if (!wants_all && first.holds_all_of(range)) {
        return pass();
    }
    const Address start = range.start / block_size_ * block_size_;
    const Address end = (range.end() + block_size_ - 1) / block_size_ * block_size_;
    const Claim claim{{start, end - start}, Claim::sole};
    const Access access{agent, traffic, delay};
    enter(block_claims_, claim, access);
    wait_while(access, [&] {
        return std::ranges::any_of(agents_, [&](const Agent& other) {
            return &other != &agent && other.is_writing_out(claim.range);
        });
    });

    // A miss or a write-through tells the others as it goes; a hit has to take the bus for that.
    const auto keeps_it = [range](Cache* cache) {
        return cache->writes_back() && cache->holds_all_of(range);
    };
    bool is_ok = true;
    if (snoop(claim.range, wants_all, access) && agent.rescued_.empty() &&
        std::ranges::any_of(agent.copies_.data_caches, keeps_it)) {
        Agent::Rescued address_only{start, {0}};
        is_ok = send(tlm::TLM_IGNORE_COMMAND, address_only, access);
    }
    for (; !agent.rescued_.empty(); agent.rescued_.pop_front()) {
        is_ok = send(tlm::TLM_WRITE_COMMAND, agent.rescued_.front(), access) && is_ok;
    }
    is_ok ? pass() : payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
    std::erase(block_claims_, &claim);
}

/// Takes the others' dirty lines and, if it wants the blocks all to itself, drops their copies.
/// Returns whether it dropped any.
bool Coherence::snoop(Range blocks, bool wants_all, Access access) {
    bool has_dropped = false;
    for (Agent& other : agents_) {
        if (&other != &access.agent) {
            other.hand_over_dirty(blocks, access.agent.rescued_);
            has_dropped =
                (wants_all && other.invalidate(blocks, timebase_.now(access.delay))) || has_dropped;
        }
    }
    return has_dropped;
}

bool Coherence::send(tlm::tlm_command command, Agent::Rescued& line, Access access) {
    TaggedPayload below;
    below.traffic.is_address_only = command == tlm::TLM_IGNORE_COMMAND;
    prepare(below.payload, command, line.address, line.bytes);
    return below.send_for(access.traffic, access.agent.bus_, timebase_, access.delay);
}

void Coherence::reconcile_copies(tlm::tlm_command command, Address start,
                                 std::span<unsigned char> bytes, Cycles now, const Agent* except) {
    for (Agent& agent : agents_) {
        if (&agent == except) {
            continue;
        }
        agent.reconcile_data(command, start, bytes);
        if (agent.copies_.code_cache != nullptr && command == tlm::TLM_WRITE_COMMAND) {
            agent.copies_.code_cache->invalidate({start, bytes.size()}, now);
        }
    }
}

} // namespace callsim
