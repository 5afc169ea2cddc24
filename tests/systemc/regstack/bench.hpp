#pragma once

#include "callsim/bus/router.hpp"
#include "callsim/memory/memory.hpp"
#include "callsim/regstack/stack_set.hpp"
#include "callsim/sim/kernel.hpp"

#include <map>

namespace callsim::testing {

enum class Cause { work, spill, fill, bus };

/// Stacks over one RAM, driven by a script in place of a processor.
class StackBench {
public:
    static constexpr Timebase timebase{10'000'000};
    static constexpr Address area_bytes = 0x10000;

    explicit StackBench(const regstack::Plan& plan, Cycles wait_states = 0, bool run_ahead = true);

    /// RAM holds eight of these. Each stack starts with the one of its own index.
    static regstack::Area area(std::size_t index) {
        return {index * area_bytes, (index + 1) * area_bytes};
    }

    /// Runs the script in a thread, at most up to a cycle, and passes on what it throws.
    void run(const std::function<void()>& script, Cycles limit = 1'000'000'000);

    regstack::RegisterStack& stack() { return stacks[0]; }
    void tick(Cycles cycles = 1) { stacks.spend(cycles, Cause::work); }

    /// Calls a procedure without arguments, which fills its need with copies of a word.
    void call(regstack::Word word, unsigned need);

    /// Returns without a result, to a procedure that has filled its need.
    void ret(unsigned need);

    [[nodiscard]] Cycles cycles(Cause cause) const {
        return timeline.account_at(timeline.now())[static_cast<std::size_t>(cause)];
    }

private:
    struct Board : sc_core::sc_module {
        Board(const sc_core::sc_module_name& name, regstack::StackSet& masters, Cycles wait_states);

        Router router{"router"};
        Memory ram;
    };

    Kernel kernel_;

public:
    Timeline timeline;
    regstack::StackSet stacks;
    std::vector<Transfer> transfers;

private:
    Board board_;
};

/// Turns on every probe below a module, and keeps the changes of those that show numbers.
class ProbeLog : private ProbeSink {
public:
    using Changes = std::vector<std::pair<Cycles, std::uint64_t>>;

    explicit ProbeLog(const sc_core::sc_object& root);

    const Changes& operator[](const std::string& name) const { return changes_[numbers_.at(name)]; }

private:
    void set(unsigned probe, Cycles now, std::uint64_t value) override;
    void set(unsigned /*probe*/, Cycles /*now*/, std::string_view /*text*/) override {}
    void schedule(unsigned /*probe*/, Cycles /*later*/, std::uint64_t /*value*/) override {}
    void schedule(unsigned /*probe*/, Cycles /*later*/, std::string_view /*text*/) override {}

    std::map<std::string, unsigned> numbers_;
    std::vector<Changes> changes_;
};

} // namespace callsim::testing
