#pragma once

#include "callsim/bus/protocol_checker.hpp"
#include "callsim/bus/router.hpp"
#include "callsim/memory/local_port.hpp"
#include "callsim/memory/memory_config.hpp"
#include "callsim/memory/write_buffer.hpp"

namespace callsim {

/// Everything between a processor and its devices. Parts that the configuration leaves out are
/// not built, so the plainest system is a router and RAM, reached through DMI.
///
///     processor, spill engines - port - L1 - L2 - write buffer - bus - router - RAM, ROM, devices
///                                 |                               |
///                             scratchpad                 DMA, other masters
///
/// Add initiators, masters and devices, and then call complete(). Throws SettingError for parts
/// that do not fit together.
class MemorySystem : public sc_core::sc_module {
public:
    MemorySystem(const sc_core::sc_module_name& name, const MemoryConfig& config);

    /// A socket for the processor or one of its spill engines, which all run in one thread.
    tlm::tlm_target_socket<>& add_initiator(const std::string& name);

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

    void build_memories();
    void build_port();
    Cache& add_cache(const char* name, const Cache::Config& config, Socket& below);
    std::pair<Socket*, Socket*> fork(Socket& below);
    Socket& bus_socket(const std::string& name);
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
    std::optional<WriteBuffer> write_buffer_;
    std::deque<Cache> caches_;
    std::deque<Router> joints_;
    std::optional<LocalPort> port_;
    std::optional<Dma> dma_;
    tlm::tlm_target_socket<>* dma_place_ = nullptr;
    std::deque<ProtocolChecker> checkers_;
    std::vector<std::pair<std::string, Range>> claims_; ///< all but RAM
};

} // namespace callsim
