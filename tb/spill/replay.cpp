#include "callsim/spill/replay.hpp"

#include "callsim/sim/kernel.hpp"

namespace callsim::spill {

Replay::Replay(const sc_core::sc_module_name& name, const Trace& trace,
               const regstack::Config& config, const regstack::UnitFactory& make_unit)
    : sc_module{name}, trace_{trace}, stacks_{"regstack",
                                              {{config}, make_unit},
                                              timeline_,
                                              {Cause::spill, Cause::fill, Cause::bus}},
      ram_{"ram", (trace.peak_words + 1) * stacks_[0].engine.word_bytes(), {timebase}} {
    check_fit(trace, config.registers);
    stacks_[0].engine.socket().bind(ram_.socket);
    stacks_[0].set_area({0, ram_.size()});
    SC_THREAD(play);
}

void Replay::run(const std::function<bool()>& goes_on) {
    for (Cycles end = longest_run_ahead; !has_ended_ && goes_on(); end += longest_run_ahead) {
        run_kernel_until(timebase.at(end));
    }
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

Tally Replay::tally() const {
    const regstack::RegisterStack& stack = stacks_[0];
    return {stack.spilled.value(),       stack.filled.value(),         stack.spill_episodes.value(),
            stack.fill_episodes.value(), stack.skipped_stores.value(), timeline_.now(),
            stack.stall_cycles.value()};
}

void Replay::play() {
    try {
        timeline_.clock().advance_to(0);
        trace_.for_each_event([this](const Trace::Event& event) {
            line_ = event.line;
            line_probe_.set(timeline_.now(), line_);
            event.words != 0 ? call(event.words) : ret();
        });
        stacks_.drain();
    } catch (const std::runtime_error&) {
        failure_ = std::current_exception();
    }
    has_ended_ = true;
}

void Replay::call(unsigned words) {
    regstack::RegisterStack& stack = stacks_[0];
    stack.call({0, words});
    stack.name_ahead(words - 1);
    stacks_.spend(1, Cause::work);
    frames_.push_back({words, stack.saved()});
    for (unsigned word = 0; word < words; ++word) {
        // In waves, a word tells the line that pushed it.
        stack.push(regstack::Word{line_} << 8 | word);
        stacks_.spend(1, Cause::work);
    }
}

void Replay::ret() {
    regstack::RegisterStack& stack = stacks_[0];
    const Frame callee = frames_.back();
    frames_.pop_back();
    // Reading both ends of the frame gives a comparison with RTL data to look at.
    stack.read(0);
    stack.read(callee.words - 1);
    stack.pop(callee.words);
    stacks_.spend(1, Cause::work);
    stack.ret({frames_.back().words, frames_.back().words}, callee.saved);
    stack.name_ahead(std::max(frames_.back().words, 1U) - 1);
    stacks_.spend(1, Cause::work);
}

} // namespace callsim::spill
