#pragma once

#include "callsim/sim/probe.hpp"
#include "callsim/sim/processor.hpp"
#include "callsim/sim/reset_state.hpp"

namespace callsim {

/// A sequencer's account of its instructions: it counts them, shows the one under way, and tells
/// the processor's listeners of each. It is a member of the sequencer's module.
class InstructionLog {
public:
    explicit InstructionLog(Processor& cpu) : cpu_{cpu} {}

    /// Whether anyone wants the texts of instructions and micro-steps. Ask once the run has begun.
    [[nodiscard]] bool is_wanted() const { return cpu_.retired.is_on() || wants_steps(); }
    [[nodiscard]] bool wants_steps() const { return cpu_.micro_steps.is_on() || probe_.is_on(); }

    /// The same without probes that are asleep, for a sequencer that asks again in a WakeHook.
    [[nodiscard]] bool is_wanted_now() const { return cpu_.retired.is_on() || wants_steps_now(); }
    [[nodiscard]] bool wants_steps_now() const {
        return cpu_.micro_steps.is_on() || probe_.is_awake();
    }

    [[nodiscard]] std::uint64_t count() const { return count_; }
    void count_one() { ++count_; }

    /// An instruction begins, or the entry to an interrupt. Only needed if texts are wanted.
    void begin(Cycles now, std::string_view text) {
        name(text);
        show(now, text);
    }
    /// The two halves of that, for a pipeline in which they come apart.
    void name(std::string_view text) {
        text_ = text;
        steps_ = 0;
    }
    void show(Cycles now, std::string_view text) { probe_.set(now, text); }
    /// Like begin(), for an instruction whose word is still on its way: it shows once that has
    /// come.
    void begin_before(Cycles now, Cycles arrival, std::string_view text) {
        name(text);
        show(now, {});
        probe_.schedule(std::max(now, arrival), text);
    }

    [[nodiscard]] const std::string& text() const { return text_; }
    /// Numbers its micro-steps from 1.
    unsigned next_step() { return ++steps_; }

    [[gnu::always_inline]] void end(const Execution& done) const {
        cpu_.executed.emit(done);
        retire(done.start, done.end, done.pc);
    }
    /// Tells only those who want the text.
    [[gnu::always_inline]] void retire(Cycles start, Cycles end, Address pc) const {
        cpu_.retired.emit({start, end, pc, text_});
    }

private:
    Processor& cpu_;
    std::uint64_t count_ = 0;
    std::string text_;
    unsigned steps_ = 0;
    ResetState state_{count_, text_};
    Probe probe_{"instruction", Probe::text, "The instruction that runs"};
};

} // namespace callsim
