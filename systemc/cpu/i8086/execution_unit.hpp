#pragma once

#include "callsim/bus/range.hpp"
#include "callsim/cpu/i8086/alu.hpp"
#include "callsim/cpu/i8086/bus_unit.hpp"
#include "callsim/cpu/i8086/decoder.hpp"
#include "callsim/cpu/i8086/display.hpp"
#include "callsim/cpu/i8086/interrupt_logic.hpp"
#include "callsim/sim/reset_state.hpp"

namespace callsim::i8086 {

/// Takes instructions from the queue and runs their micro-steps. It keeps the time: each of its
/// clocks ends with one of the bus unit.
class ExecutionUnit : public sc_core::sc_module {
public:
    struct Units {
        Processor& cpu;
        Timeline& timeline;
        RegisterFile& registers;
        Alu& alu;
        BusUnit& bus;
        InterruptLogic& interrupts;
    };

    /// Help for the programmer, which the chip does not give.
    struct Guards {
        bool stops_at_empty_vector = false;
        /// It is a fault for SP to fall below this offset while SS is that segment.
        Word stack_segment = 0;
        Word stack_limit = 0;
        /// The system's own handlers. Their cycles and faults belong to whoever calls them.
        Range services{};
    };

    Guards guards;

    ExecutionUnit(const sc_core::sc_module_name& name, const Units& units);

    /// Runs from CS:IP until the guest halts, exits or faults.
    Stop run();

    /// For a test bench: runs one instruction, up to the clock in which the next one's first byte
    /// leaves the queue. Returns a stop if there is one.
    std::optional<Stop> run_one();

    /// Ends the run once the instruction under way has ended.
    void request_stop(Stop stop) { stop_ = std::move(stop); }

    [[nodiscard]] Address instruction_address() const { return address_; }
    [[nodiscard]] std::uint64_t instructions() const { return display_.log.count(); }
    std::uint64_t take_written_registers() { return display_.take_written_registers(); }

private:
    /// Abandons the instruction; stop_ says why.
    struct Abandoned {};

    // Instructions. `Observed` keeps waves and traces out of the way of a run without them.
    template <bool Observed>
    void run_instruction();
    template <bool Observed>
    const Plan& load();
    template <bool Observed>
    void enter_interrupts();
    template <bool Observed>
    void run_plan(const Plan& plan);
    void announce_flow();
    void announce_end(Cycles start) const;
    void check_stack(const Plan& plan);
    void check_vector();
    void halt();
    [[noreturn]] void fault(std::string message);
    [[noreturn]] void bus_fault(const BusCycle& cycle);

    // Steps.
    template <bool Observed>
    void execute(const micro::Step& step, Cause cause);
    template <bool Observed>
    void operate(const micro::Step& step);
    template <bool Observed>
    void access(const micro::Step& step);
    template <bool Observed>
    void assign(micro::Operand operand, Word value);
    [[nodiscard]] Word value_of(micro::Operand operand) const {
        return registers_.read(plan_->slots[operand]);
    }
    [[nodiscard]] bool passes(const micro::Step& step) const;
    [[nodiscard]] bool is_branch_taken() const;
    [[nodiscard]] bool is_set(Word bit) const { return (registers_[micro::flags] & bit) != 0; }
    Byte take(QueueAction action);
    void await_byte();
    void stall(Cause cause);
    void clock(Cause cause);

    Processor& cpu_;
    Timeline& timeline_;
    RegisterFile& registers_;
    Alu& alu_;
    BusUnit& bus_;
    InterruptLogic& interrupts_;

    const Plan* plan_ = nullptr;
    Plan::Flow flow_ = Plan::Flow::plain;
    Byte opcode_ = 0;
    Byte repeat_prefix_ = 0;
    micro::Operand segment_override_ = micro::none;
    bool is_single_stepping_ = false;
    bool is_below_stack_limit_ = false;
    Address address_ = 0;
    Address service_caller_ = 0;
    std::optional<Stop> stop_;
    ResetState state_{address_, service_caller_, stop_};

    Display display_;
    bool is_observed_ = false;
    WakeHook wake_hook_{[this] { is_observed_ = display_.is_on(); }};
};

} // namespace callsim::i8086
