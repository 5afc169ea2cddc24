#pragma once

#include "callsim/cosim/rtl_module.hpp"
#include "callsim/regstack/shell.hpp"
#include "callsim/verify/coverage.hpp"
#include "callsim/verify/stimulus.hpp"

#include <exception>

namespace callsim::verify {

/// Checks the model's clocked shell against a plain stack, and the RTL against the shell, through
/// the kernel's own signals. The builds of the RTL take turns, each time from reset and with
/// another configuration.
class RegstackBench : public sc_core::sc_module {
public:
    static constexpr Timebase timebase{10'000'000};

    /// RTL with a timing of its own is checked against the plain stack alone.
    RegstackBench(const sc_core::sc_module_name& name, std::uint64_t seed,
                  const std::vector<cosim::Variant>& variants = cosim::variants(),
                  Timing timing = Timing::of_the_model);

    /// Runs up to a cycle, or until `goes_on`, which is asked now and then, says no. Throws
    /// CheckFailure for the unit that the plain stack checks, and otherwise Mismatch for the RTL.
    void run(
        Cycles cycles, const std::function<bool()>& goes_on = [] { return true; });

    /// That have been checked; after a failure, the cycle of the failure.
    [[nodiscard]] Cycles cycles() const { return now_; }
    [[nodiscard]] Counts functional_coverage() const { return coverage_.counts(); }

private:
    struct Lane : sc_core::sc_module {
        Lane(const sc_core::sc_module_name& name, const cosim::Variant& build);

        template <typename Action>
        void on_both(const Action& action) {
            action(wires);
            action(rtl.wires);
        }

        cosim::Variant variant;
        cosim::Wires wires;
        regstack::Shell shell;
        cosim::RtlModule rtl;
    };

    SC_HAS_PROCESS(RegstackBench);

    void drive();
    void run_session(Lane& lane);
    void check_cycle(Lane& lane, PlainStack& plain, regstack::ReadStage& read_stage);

    /// Lets the edge pass, at which an assertion may fail.
    void next_cycle(const Lane& lane);

    /// Drives a cycle up to its edge, which is in its middle. Returns the model's outputs and the
    /// RTL's before that edge.
    std::pair<cosim::Outputs, cosim::Outputs> cycle(Lane& lane, const regstack::Inputs& inputs,
                                                    bool resets);

    std::deque<Lane> lanes_;
    Timing timing_;
    Stimulus stimulus_;
    FunctionalCoverage coverage_;
    Cycles now_ = 0;
    std::exception_ptr failure_;
};

} // namespace callsim::verify
