#pragma once

#include "callsim/bus/traffic.hpp"
#include "callsim/sim/counter.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/timebase.hpp"

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>

namespace callsim {

/// A shared bus: one transfer at a time, in beats of the bus's width.
///
/// A transfer takes effect in the cycle of its grant, and holds the bus for its initiator's
/// shortest transfer plus the waits. A master that finds the bus busy waits for its release, and
/// the choice among all who are asking then is made after every master's phase of that cycle.
/// It never grants DMI.
class Arbiter : public sc_core::sc_module {
public:
    enum class Policy { fixed, round_robin };

    struct Config {
        Timebase timebase;
        unsigned width = 4; ///< in bytes
        /// With bursts a further beat takes one cycle; without, it is a whole transfer again.
        bool bursts = true;
        Policy policy = Policy::fixed;
    };

    tlm_utils::simple_initiator_socket<Arbiter> down{"down"};

    Arbiter(const sc_core::sc_module_name& name, const Config& config)
        : sc_module{name}, config_{config} {}

    /// Under the fixed policy, a master that was added earlier wins.
    tlm::tlm_target_socket<>& add_master(const std::string& name);

private:
    struct Master : sc_core::sc_module {
        explicit Master(const sc_core::sc_module_name& name) : sc_module{name} {}

        Counter transfers{"transfers"};
        Counter busy_cycles{"busy_cycles"};
        Counter wait_cycles{"wait_cycles"};
        Probe asking{"asking", 1, "This master waits for the shared bus"};
    };
    struct Request {
        unsigned master;
        Cycles asked;
    };

    void b_transport(int master, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    unsigned transport_dbg(int master, tlm::tlm_generic_payload& payload);
    void unlock(Cycles now);
    [[nodiscard]] bool is_locked_by_caller() const;
    Cycles win(const Request& request, bool is_write);
    Cycles contend(const Request& request);
    [[nodiscard]] const Request* choose(Cycles now) const;
    Cycles transfer(tlm::tlm_generic_payload& payload, Cycles start, Cycles shortest);
    Cycles waits_of(tlm::tlm_generic_payload& payload, Cycles start);

    Config config_;
    std::deque<Master> masters_;
    std::deque<tlm_utils::simple_target_socket_tagged<Arbiter>> sockets_;
    std::vector<const Request*> waiting_;
    unsigned last_master_ = ~0U;
    Cycles free_from_ = 0;
    bool is_held_ = false;              ///< its end is not known yet
    sc_core::sc_process_handle locker_; ///< holds the bus between a read and its write
    std::string_view locking_initiator_;
    sc_core::sc_event released_{"released"};

    Probe owner_probe_{"owner", Probe::text, "The master that has the shared bus"};
    Probe address_probe_{"address", 32, "The address of its transfer"};
};

} // namespace callsim
