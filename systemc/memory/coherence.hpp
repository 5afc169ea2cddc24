#pragma once

#include "callsim/memory/cache.hpp"
#include "callsim/memory/write_buffer.hpp"

#include <optional>

namespace callsim {

/// Keeps the caches of all the masters on a bus coherent, and locks atomic through them.
///
/// Processors with caches share a block, their longest line, as under MESI: a miss first writes
/// back another's dirty copy, and a write invalidates the others' copies. They take turns on a
/// block, so none meets it half moved. A master without a cache reads and updates the copies in
/// place. A lock holds its bytes against every other write or lock.
///
/// Whoever has to wait tries again in each cycle, and is served in order of arrival.
class Coherence {
public:
    using Payload = tlm::tlm_generic_payload;

    /// Where a master keeps copies of memory.
    struct Copies {
        WriteBuffer* buffer = nullptr;
        std::vector<Cache*> data_caches{}; ///< from the bus upwards
        Cache* code_cache = nullptr;
    };

    /// Two claims on the same bytes conflict if their strengths add up to the greatest. So a read
    /// waits only for a lock whose operand is written in parts.
    struct Claim {
        enum Strength { read, write, lock, sole };

        Range range;
        Strength strength;
    };

    /// A master, or several that run in one thread.
    class Agent {
    public:
        Agent(unsigned number, Copies copies, tlm::tlm_initiator_socket<>& bus)
            : number_{number}, copies_{std::move(copies)}, bus_{bus} {}

        [[nodiscard]] bool holds_bus() const { return holds_bus_; }
        /// Sends a transfer past the caches.
        void use_bus(Payload& payload, sc_core::sc_time& delay);
        /// A lock needs the bus only for its timing, so the bus is let go before any other wait.
        void release_bus(const sc_core::sc_time& delay);

    private:
        friend class Coherence;

        struct Rescued {
            Address address;
            std::vector<unsigned char> bytes;
        };

        [[nodiscard]] bool is_writing_out(Range blocks) const;
        void reconcile_data(tlm::tlm_command command, Address start,
                            std::span<unsigned char> bytes);
        void hand_over_dirty(Range blocks, std::deque<Rescued>& to);
        bool invalidate(Range blocks, Cycles now);

        unsigned number_;
        Copies copies_;
        tlm::tlm_initiator_socket<>& bus_;
        bool holds_bus_ = false;
        std::optional<Claim> lock_;
        std::string_view locker_;
        std::deque<Rescued> rescued_; ///< others' dirty lines, on their way to memory
    };

    explicit Coherence(const Timebase& timebase) : timebase_{timebase} {}

    Agent& join(Copies copies, tlm::tlm_initiator_socket<>& bus);
    /// Before the simulation starts, says anew where an agent keeps copies.
    void set_copies(Agent& agent, Copies copies);

    /// Without a cache, the bus alone keeps order.
    [[nodiscard]] bool is_needed() const { return is_needed_; }
    [[nodiscard]] bool has_rival_caches() const { return cached_agents_ > 1; }
    [[nodiscard]] Address block_size() const { return block_size_; }

    /// Calls `pass` to make a transfer, once no other's lock is in its way. It begins and ends the
    /// agent's own lock as the payload asks.
    void under_locks(Agent& agent, Payload& payload, sc_core::sc_time& delay,
                     const std::function<void()>& pass);

    /// Calls `pass` to take a transfer to a first-level cache, once the rival caches allow it.
    void among_caches(Agent& agent, Cache& first, Payload& payload, sc_core::sc_time& delay,
                      const std::function<void()>& pass);

    /// For bytes that went straight to or from memory: a read takes the newer copies, and a write
    /// changes them. One agent may be left out.
    void reconcile_copies(tlm::tlm_command command, Address start, std::span<unsigned char> bytes,
                          Cycles now, const Agent* except = nullptr);

private:
    using Queue = std::vector<const Claim*>;

    /// A transfer that is being served.
    struct Access {
        Agent& agent;
        TrafficExtension& traffic;
        sc_core::sc_time& delay;
    };

    template <typename Condition>
    void wait_while(Access access, const Condition& must_wait);
    void enter(Queue& queue, const Claim& claim, Access access);
    void end_lock(Agent& agent, const sc_core::sc_time& delay);
    bool snoop(Range blocks, bool wants_all, Access access);
    bool send(tlm::tlm_command command, Agent::Rescued& line, Access access);

    Timebase timebase_;
    std::deque<Agent> agents_;
    unsigned cached_agents_ = 0;
    bool is_needed_ = false;
    Address block_size_ = 1;
    Queue byte_claims_;
    Queue block_claims_;
};

} // namespace callsim
