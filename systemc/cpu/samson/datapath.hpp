#pragma once

#include "callsim/core/interrupt_latch.hpp"
#include "callsim/cpu/samson/alu.hpp"
#include "callsim/cpu/samson/fetch_unit.hpp"
#include "callsim/cpu/samson/frame_unit.hpp"
#include "callsim/cpu/samson/real_unit.hpp"
#include "callsim/cpu/samson/scheduler.hpp"
#include "callsim/sim/processor.hpp"
#include "callsim/sim/reset_state.hpp"

namespace callsim::samson {

struct Config {
    RunAhead::Config clock;
    regstack::Plan stacks;
    Segment first_segment;
    Cycles time_slice = 1000;
    /// A master that is no callsim processor may hold a spin lock, so spinning is never a deadlock.
    bool shares_memory = false;
};

/// Two words that travel as one line.
struct Pair {
    Word low = 0;
    Word high = 0;

    static Pair from(std::uint64_t line) {
        return {static_cast<Word>(line), static_cast<Word>(line >> 32)};
    }
    [[nodiscard]] std::uint64_t line() const { return low | std::uint64_t{high} << 32; }
};

/// The units, which are children of the processor, and the latches between them.
///
/// A step's orders work the units, and then its cycle ends. In one cycle each stack gives two
/// registers and takes one command, the ALU operates once, and one transfer may start.
class Datapath {
public:
    /// A place in memory, and what the cycles of reaching it are charged to.
    struct Access {
        Word address;
        unsigned size;
        Traffic traffic;
        Cause cause;
    };

    regstack::StackSet stacks;
    BusInterface bus;
    FetchUnit fetch;
    Alu alu{"alu"};
    RealUnit reals{"real_unit"};
    FrameUnit frames;
    Scheduler scheduler;
    InterruptLatch interrupts;
    regstack::RegisterStack& integers = stacks[int_stack];
    regstack::RegisterStack& addresses = stacks[address_stack];

    Instruction instruction;
    Word instruction_address = 0;
    std::optional<Stop> stop;                ///< set by an instruction that ends the run
    std::array<std::uint64_t, 22> latches{}; ///< the micro-program's own; places.hpp names them

    /// As a cycle's text: that of the step which is under way.
    static constexpr const char* this_step = "";

    Datapath(Processor& cpu, Timeline& timeline, const Config& config);

    [[nodiscard]] Cycles now() const { return timeline_.now(); }
    [[nodiscard]] Word operand(std::size_t index = 0) const {
        return static_cast<Word>(instruction.operands[index]);
    }
    Word integer(unsigned number = 0) { return static_cast<Word>(integers.read(number)); }
    Word address(unsigned number = 0) { return static_cast<Word>(addresses.read(number)); }

    /// Ends the cycle. `what` is the step's text in waves and traces.
    void step(Cause cause, const char* what) {
        note(what);
        stacks.spend(1, cause);
    }

    /// Ends a cycle that leaves the bus to the fetch unit.
    void execute(const char* what) {
        fetch.prefetch();
        step(Cause::execute, what);
    }

    /// Spends all but the last cycle of an operation that takes several.
    void iterate(Cycles cycles, Cause cause = Cause::execute) {
        for (; cycles > 1; --cycles) {
            fetch.prefetch();
            step(cause, "iterate");
        }
    }

    /// These run a transfer up to its last cycle, which the routine ends. They throw Fault.
    std::uint64_t read(const Access& access);
    void write(const Access& access, std::uint64_t data);

    /// Whole transfers.
    std::uint64_t load(const Access& access, const char* what) {
        const std::uint64_t data = read(access);
        step(access.cause, what);
        return data;
    }
    void store(const Access& access, std::uint64_t data, const char* what) {
        write(access, data);
        step(access.cause, what);
    }

    void await_interrupt() {
        bus.acquire();
        stacks.drain();
        note("wait for an interrupt");
        interrupts.await(timeline_, Cause::idle);
    }

    /// Makes the running instruction the next one too.
    void repeat() { fetch.jump(instruction_address); }

    void announce(ControlEvent event) const {
        event.cycle = now();
        cpu_.control.emit(event);
    }

    /// The observer hears of each step before its cycle passes.
    void observe(std::function<void(const char*)> observer) { observer_ = std::move(observer); }
    void note(const char* what) const {
        if (observer_) [[unlikely]] {
            observer_(what);
        }
    }

private:
    std::uint64_t transfer(Transfer::Kind kind, const Access& access, std::uint64_t data);

    Processor& cpu_;
    Timeline& timeline_;
    ResetState state_{instruction_address, stop, latches};
    std::function<void(const char*)> observer_;
};

} // namespace callsim::samson
