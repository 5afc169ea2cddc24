#pragma once

#include "callsim/bus/initiator.hpp"
#include "callsim/bus/transfer_probes.hpp"
#include "callsim/regstack/config.hpp"
#include "callsim/sim/reset_state.hpp"
#include "callsim/sim/tap.hpp"

namespace callsim::regstack {

/// A stack's bus master: it turns a request on the unit's memory port into a TLM transfer.
class SpillEngine : public sc_core::sc_module {
public:
    SpillEngine(const sc_core::sc_module_name& name, const Config& config, RunAhead& clock);

    Tap<Transfer> transfers{"transfers"};

    [[nodiscard]] tlm::tlm_initiator_socket<>& socket() { return initiator_.socket; }
    [[nodiscard]] const std::string& initiator_name() const { return initiator_.name(); }

    /// The bytes that a word takes in memory: 1, 2, 4 or 8.
    [[nodiscard]] unsigned word_bytes() const { return word_bytes_; }

    /// Returns how many words the area holds.
    WordCount set_area(const Area& area);

    /// Makes the transfer in this cycle, and returns the cycle after its last. Throws StackFault
    /// for an error response.
    Cycles start(const Status& request);

    /// Announces the transfer in its last cycle, and returns its word.
    Word finish();

private:
    RunAhead& clock_;
    Initiator initiator_;
    std::string stack_;
    unsigned word_bytes_;
    Cycles word_cycles_;
    Address base_ = 0;
    Transfer transfer_{};
    ResetState state_{base_};

    HandshakeProbes probes_;
};

} // namespace callsim::regstack
