#pragma once

#include "callsim/boards/machines.hpp"
#include "callsim/sim/processor.hpp"

#include <deque>
#include <unordered_map>

namespace callsim {

struct Procedure {
    std::string name;
    Address address = 0;
    std::uint64_t calls = 0;
    Cycles own_cycles = 0;   ///< over all procedures, these sum to the run's cycles
    Cycles total_cycles = 0; ///< with what it called; recursion counts once
    unsigned need = 0;       ///< the registers it declares, on a machine that has that
};

/// The shadow call stack. It follows a processor's control events, and charges every cycle to one
/// procedure. The program's entry is the outermost one.
class CallStack {
public:
    using Index = std::uint32_t;

    /// A frame has come onto the running stack, or left it.
    struct Change {
        Cycles cycle;
        Index procedure;
        bool is_entry;
    };

    CallStack(const Image& image, Radix radix, Address entry);

    void apply(const ControlEvent& event);

    /// Listeners hear of the frames that are there already.
    void listen(std::function<void(const Change&)> listener);

    [[nodiscard]] Index running() const { return stack_->frames.back().procedure; }
    [[nodiscard]] std::size_t depth() const { return stack_->size - 1; }
    [[nodiscard]] const Procedure& procedure(Index index) const { return procedures_[index]; }

    /// Every procedure that ran, in order of first call, with its cycles up to an end.
    [[nodiscard]] std::vector<Procedure> profile(Cycles end) const;

private:
    /// One frame, and the like ones at even steps under it: plain recursion takes no host memory.
    struct Frame {
        std::uint32_t level;
        Index procedure;
        Index partner; ///< whom a coroutine swap resumes
        std::uint16_t repeats = 0;
        std::uint16_t step = 0; ///< between their levels

        /// Takes in a frame that continues the run.
        bool absorb(const Frame& above);
    };
    struct Activity {
        std::uint32_t frames = 0;
        Cycles since = 0; ///< in the stack's own time
    };
    struct Stack {
        std::deque<Frame> frames;
        std::size_t size = 0;           ///< counting the repeats
        std::vector<Activity> activity; ///< by procedure
        Cycles elapsed = 0;             ///< while this stack ran
    };

    Index procedure_at(Address address);
    void call(const ControlEvent& event);
    void push(Frame frame);
    void pop();
    void pop_above(std::uint64_t level);
    void switch_to(const ControlEvent& event);
    void announce(Index procedure, bool is_entry) const;
    void announce_all(const Frame& frame, bool is_entry) const;

    Radix radix_;
    std::unordered_map<Address, std::string> labels_;
    std::unordered_map<Address, Index> indices_;
    std::vector<Procedure> procedures_;
    std::unordered_map<std::uint64_t, Stack> stacks_;
    Stack* stack_;
    Cycles now_ = 0;
    std::vector<std::function<void(const Change&)>> listeners_;
};

} // namespace callsim
