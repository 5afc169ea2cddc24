#pragma once

#include "callsim/bus/protocol_checker.hpp"
#include "callsim/memory/cache_hierarchy.hpp"

namespace callsim {

/// Everything between a processor and its devices. Parts that the configuration leaves out are
/// not built, so the plainest system is a router and RAM, reached through DMI.
///
///     processor, spill engines - port - L1 - L2 - write buffer - bus - router - RAM, ROM, devices
///                                 |                               |
///                             scratchpad                 DMA, other masters and processors
///
/// Add initiators, processors, masters and devices, and then call complete(). Throws SettingError
/// for parts that do not fit together.
class MemorySystem : public sc_core::sc_module, public Timed {
public:
    MemorySystem(const sc_core::sc_module_name& name, const MemoryConfig& config);

    /// A socket for the processor or one of its spill engines, which all run in one thread.
    tlm::tlm_target_socket<>& add_initiator(const std::string& name);

    /// Binds all the sockets of one more processor, behind coherent caches of its own. They and its
    /// place on the bus take its name. Needs `is_bus_timed`.
    void add_processor(const sc_core::sc_module& processor, const ProcessorCaches& caches = {});

    /// A socket on the bus for a master in a thread of its own. Needs `is_bus_timed`.
    tlm::tlm_target_socket<>& add_master(const std::string& name);

    /// Any TLM-2.0 target. It may lie over RAM, and is never cached.
    void map_device(tlm::tlm_target_socket<>& device, Range range);

    void complete();

    /// Read and write as the processor sees memory, without time or side effect. Each returns how
    /// many bytes it reached.
    std::size_t peek(Address address, std::span<unsigned char> bytes);
    std::size_t poke(Address address, std::span<const unsigned char> bytes);

private:
    using Socket = tlm::tlm_target_socket<>;

    struct ProcessorPart : sc_core::sc_module {
        ProcessorPart(const sc_core::sc_module_name& name, const ProcessorCaches& config,
                      const CacheHierarchy::Surroundings& around)
            : sc_module{name}, caches{config, around} {}

        CacheHierarchy caches;
    };

    [[nodiscard]] const Timebase& cycle_length() const override { return config_.clock.timebase; }
    void build_memories();
    CacheHierarchy::Surroundings surroundings(const std::string& name, const std::string& prefix,
                                              Socket* scratchpad);
    Socket& snooped(const std::string& name, Socket& on_bus);
    Socket& checked(const std::string& name, Socket& target);
    [[nodiscard]] RunAhead::Config clock_of_master(unsigned priority) const;
    void claim(const std::string& name, Range range);
    void make_cacheable(Range range, bool is_writable);
    std::size_t debug(tlm::tlm_command command, Address address, std::span<unsigned char> bytes);

    MemoryConfig config_;
    Router router_;
    std::unique_ptr<Memory> ram_;
    std::optional<Memory> rom_;
    std::optional<Memory> scratchpad_;
    std::optional<Arbiter> bus_;
    std::shared_ptr<Coherence> coherence_;
    std::optional<CacheHierarchy> own_; ///< for add_initiator
    std::deque<ProcessorPart> processors_;
    std::deque<Router> joints_; ///< for the processors without caches
    std::deque<Snooper> snoopers_;
    bool is_complete_ = false;
    std::optional<Dma> dma_;
    tlm::tlm_target_socket<>* dma_place_ = nullptr;
    std::deque<ProtocolChecker> checkers_;
    std::vector<std::pair<std::string, Range>> claims_; ///< all but RAM
};

} // namespace callsim
