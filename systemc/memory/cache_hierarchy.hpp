#pragma once

#include "callsim/bus/router.hpp"
#include "callsim/memory/local_port.hpp"
#include "callsim/memory/memory_config.hpp"

namespace callsim {

/// One processor's way to the bus: its port, its caches and its write buffer. They become children
/// of the module that is under construction.
class CacheHierarchy {
public:
    using Socket = tlm::tlm_target_socket<>;

    /// What the memory system around it gives.
    struct Surroundings {
        RunAhead::Config buffer_clock;
        std::shared_ptr<Coherence> coherence;
        Socket& bus;
        std::function<Socket&()> add_buffer_master;
        /// May put a protocol checker, by that name, in front of a socket.
        std::function<Socket&(const std::string&, Socket&)> checked;
        Socket* scratchpad = nullptr;
        bool allows_direct_hits = true;
    };

    /// Throws SettingError for caches that do not fit together.
    static void check(const ProcessorCaches& caches);

    CacheHierarchy(const ProcessorCaches& caches, const Surroundings& around);

    [[nodiscard]] LocalPort& port() { return *port_; }
    [[nodiscard]] bool has_caches() const { return !caches_.empty(); }

private:
    Cache& add_cache(const char* name, const Cache::Config& config, Socket& below,
                     const Surroundings& around);
    std::pair<Socket*, Socket*> fork(Socket& below);

    std::optional<WriteBuffer> write_buffer_;
    std::deque<Cache> caches_;
    std::deque<Router> joints_;
    std::optional<LocalPort> port_;
};

} // namespace callsim
