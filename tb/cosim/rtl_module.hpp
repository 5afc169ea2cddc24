#pragma once

#include "callsim/cosim/rtl_choice.hpp"
#include "callsim/cosim/variant.hpp"
#include "callsim/regstack/errors.hpp"
#include "callsim/sim/probe.hpp"

#include <deque>
#include <functional>
#include <map>

namespace callsim::cosim {

/// The build of the RTL that runs a stack: the one that is synthesised, if that will do. One that
/// is not part of the program is Verilated on demand, which may throw InputError.
Variant variant_for(const regstack::Config& config, const RtlChoice& choice = {});

/// Likewise, a build of the plain design that runs any stack of this depth.
Variant variant_for(unsigned depth, const RtlChoice& choice = {});

/// An assertion in the RTL failed, or the RTL ended its simulation in another way.
class AssertionFailure : public regstack::Mismatch {
public:
    AssertionFailure(Cycles when, const std::string& message)
        : Mismatch{when, "", 0, 0}, message_{message} {}

    [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

private:
    std::runtime_error message_;
};

struct RtlStop;

/// How often each point of Verilator's line coverage has been reached, by "file:line kind". It
/// counts the instances that exist now.
std::map<std::string, std::uint64_t> line_coverage();

/// Verilated RTL with its wires, and a probe for each port and each public signal inside it.
class RtlModule : public sc_core::sc_module {
public:
    RtlModule(const sc_core::sc_module_name& name, const Variant& variant);
    ~RtlModule() override;

    Wires wires;

    /// Does nothing once an assertion has failed.
    void evaluate();
    /// The same, when only the clock has changed since the last time.
    void evaluate_edge();

    /// Whether the RTL's flip-flops are known to hold what they held at the last call.
    bool has_kept_state();
    [[nodiscard]] bool is_watched() const { return shown_.front().probe.is_awake(); }

    /// Throws AssertionFailure, for this cycle, if one has.
    void check_assertions(Cycles now) const {
        if (stop_) [[unlikely]] {
            fail(now);
        }
    }

    /// Call once a cycle, before its edge.
    void show(Cycles now) {
        if (is_watched()) {
            set_probes(now);
        }
    }

private:
    SC_HAS_PROCESS(RtlModule);

    struct Shown {
        Shown(const std::string& name, unsigned width, std::string_view description,
              std::function<std::uint64_t()> reader)
            : probe{name.c_str(), width, description}, read{std::move(reader)} {}

        Probe probe;
        std::function<std::uint64_t()> read;
    };

    /// An aligned word of the model's memory, of which the masked bytes are flip-flops.
    struct StateWord {
        const std::byte* start;
        std::uint64_t mask;
        std::uint64_t kept = 0;
    };

    void follow_inputs();
    void find_state();
    void evaluate_by(void (Instance::*evaluation)());
    void show_ports();
    void show_inner_signals(const std::string& top);
    void set_probes(Cycles now);
    [[noreturn]] void fail(Cycles now) const;

    std::unique_ptr<Instance> instance_;
    std::unique_ptr<RtlStop> stop_;
    bool counts_lines_;
    std::deque<Shown> shown_;
    std::vector<StateWord> state_; ///< empty unless all of it is known
};

} // namespace callsim::cosim
