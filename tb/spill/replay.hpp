#pragma once

#include "callsim/memory/memory.hpp"
#include "callsim/regstack/stack_set.hpp"
#include "callsim/spill/optimum.hpp"

#include <exception>

namespace callsim::spill {

struct Tally {
    std::uint64_t spilled = 0;
    std::uint64_t filled = 0;
    std::uint64_t spill_episodes = 0;
    std::uint64_t fill_episodes = 0;
    std::uint64_t skipped_stores = 0;
    Cycles cycles = 0;
    Cycles stall_cycles = 0;

    [[nodiscard]] std::uint64_t cost(const Prices& prices) const {
        return prices.word * (spilled - skipped_stores + filled) +
               prices.episode * (spill_episodes + fill_episodes);
    }
};

/// One register stack over RAM, and a driver that plays a trace on it. A call takes a cycle, and
/// one more for each word of its frame; a return takes two.
class Replay : public sc_core::sc_module {
public:
    static constexpr Timebase timebase{10'000'000};

    /// Throws InputError if a frame does not fit the registers.
    Replay(const sc_core::sc_module_name& name, const Trace& trace, const regstack::Config& config,
           const regstack::UnitFactory& make_unit);

    /// Runs the kernel to the trace's end, or until `goes_on`, which is asked now and then, says
    /// no. Throws Mismatch where RTL is compared.
    void run(const std::function<bool()>& goes_on = [] { return true; });

    [[nodiscard]] Tally tally() const;

    /// Of the event that was played last.
    [[nodiscard]] std::uint32_t line() const { return line_; }

private:
    enum class Cause { work, spill, fill, bus };

    struct Frame {
        unsigned words;
        unsigned saved;
    };

    SC_HAS_PROCESS(Replay);

    void play();
    void call(unsigned words);
    void ret();

    const Trace& trace_;
    Timeline timeline_{{timebase}};
    regstack::StackSet stacks_;
    Memory ram_;
    std::vector<Frame> frames_{{0, 0}};
    std::uint32_t line_ = 0;
    bool has_ended_ = false;
    std::exception_ptr failure_;
    Probe line_probe_{"line", 32};
};

} // namespace callsim::spill
