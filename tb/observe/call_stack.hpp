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
        // The rest describes an entry.
        Index caller = 0;
        Address site = 0;         ///< of the instruction that made the frame
        bool is_resumed = false;  ///< the frame is not new, but its stack runs again
        bool is_replaced = false; ///< for a frame that leaves: a tail call takes its place next
    };

    struct LiveFrame {
        Index procedure;
        std::uint32_t level; ///< of the event that made it
        Address site;        ///< of the instruction that made it; 0 for the outermost
    };

    CallStack(const Image& image, Radix radix, Address entry);

    /// The site is the address of the instruction that passed control.
    void apply(const ControlEvent& event, Address site = 0);

    /// Says what will identify the running stack in a context switch back to it.
    void name_stack(std::uint64_t identity);

    /// Listeners hear of the frames that are there already.
    void listen(std::function<void(const Change&)> listener);

    [[nodiscard]] Index running() const { return stack_->frames.back().procedure; }
    [[nodiscard]] std::size_t depth() const { return stack_->size - 1; }
    [[nodiscard]] const Procedure& procedure(Index index) const { return procedures_[index]; }

    /// The innermost frames of the running stack, from the top.
    [[nodiscard]] std::vector<LiveFrame> frames(std::size_t most) const;

    /// Every procedure that ran, in order of first call, with its cycles up to an end.
    [[nodiscard]] std::vector<Procedure> profile(Cycles end) const;

private:
    /// One frame, and the like ones at even steps under it: plain recursion takes no host memory.
    struct Frame {
        std::uint32_t level;
        Index procedure;
        Index partner; ///< whom a coroutine swap resumes
        Address site = 0;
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
    void call(const ControlEvent& event, Address site);
    void push(Frame frame);
    void pop(bool is_replaced = false);
    void pop_above(std::uint64_t level);
    void switch_to(const ControlEvent& event);
    void announce(const Change& change) const;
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

/// Tells whether the run is inside a procedure, or inside one that it has passed on to by a tail
/// call.
class ProcedureSpan {
public:
    ProcedureSpan(const CallStack& calls, Address procedure)
        : calls_{calls}, procedure_{procedure} {}

    [[nodiscard]] Address procedure() const { return procedure_; }
    [[nodiscard]] bool is_open() const { return is_open_; }
    /// Returns whether the frame that has come or left is inside.
    bool follow(const CallStack::Change& change);

private:
    const CallStack& calls_;
    Address procedure_;
    bool is_open_ = false;
    std::size_t frames_ = 0;
};

} // namespace callsim
