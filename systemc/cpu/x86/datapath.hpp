#pragma once

#include "callsim/cpu/x86/address_stage.hpp"
#include "callsim/cpu/x86/alu.hpp"
#include "callsim/sim/processor.hpp"
#include "callsim/sim/reset_state.hpp"

#include <unordered_map>

namespace callsim::x86 {

class FloatUnit;

/// The units, which are children of the processor, and the steps that routines are made of.
///
/// A routine is the execute stage's work on one instruction. It works the units and ends each
/// clock with a step, in which the earlier stages move on too. An access to memory runs up to its
/// last clock, which the routine ends. Accesses throw Fault.
class Datapath {
public:
    const Mode mode;
    SystemCalls& system;
    Protection protection;

    RegisterFile registers;
    Alu alu;
    BusInterface bus;
    Prefetcher prefetcher;
    DecodeStage decode;
    AddressStage address;
    std::unique_ptr<FloatUnit> floats;

    /// Each procedure's size by its address, where the program tells them.
    std::unordered_map<Address, Address> procedures;

    // The execute stage's latches.
    Instruction instruction;
    Address operand_address = 0;
    Cause cause = Cause::execute; ///< what the routine's clocks are charged to
    bool has_stored_to_code = false;
    std::optional<Stop> stop; ///< set by an instruction that ends the run

    Datapath(Processor& cpu, Timeline& timeline, Mode width, SystemCalls& calls);
    ~Datapath();

    [[nodiscard]] Cycles now() const { return timeline_.now(); }
    [[nodiscard]] unsigned slot() const { return bytes_of(mode); }

    /// Ends the clock in every stage. `what` is the execute stage's text in waves and traces.
    void stall(Cause reason, const char* what);
    void step(const char* what) { stall(cause, what); }

    /// Clocks that the i486 spends inside its microcode, on steps that are not published.
    void microcode(unsigned clocks) {
        for (; clocks != 0; --clocks) {
            step("microcode");
        }
    }

    Word read(Address from, unsigned size, Traffic traffic);
    void write(Address to, unsigned size, Word value, Traffic traffic);

    /// Move bytes a stack slot at a time, with a clock for each slot.
    void read_bytes(Address from, std::span<std::uint8_t> bytes);
    void write_bytes(Address to, std::span<const std::uint8_t> bytes);
    [[nodiscard]] unsigned slots_in(unsigned bytes) const { return (bytes + slot() - 1) / slot(); }

    /// An operand's value, masked to its size.
    [[gnu::always_inline]] Word get(const Operand& operand) {
        if (operand.kind == Operand::Kind::general) {
            return registers.read(operand.number, operand.size);
        }
        if (operand.is_immediate()) {
            return instruction.immediate & mask_of(operand.size);
        }
        return operand.is_memory() ? read(operand_address, operand.size, operand_traffic())
                                   : registers.read_high_byte(operand.number);
    }

    [[gnu::always_inline]] void put(const Operand& operand, Word value) {
        if (operand.kind == Operand::Kind::general) {
            registers.write(operand.number, operand.size, value);
        } else if (operand.is_memory()) {
            write(operand_address, operand.size, value, operand_traffic());
        } else {
            registers.write_high_byte(operand.number, value);
        }
    }

    /// Like get, but an operand in memory takes a clock of its own.
    [[gnu::always_inline]] Word load(const Operand& operand) {
        const Word value = get(operand);
        if (operand.is_memory()) {
            step("load");
        }
        return value;
    }

    /// Ends the clock that computed a result; storing it to memory takes one more.
    [[gnu::always_inline]] void commit(const Operand& operand, Word result) {
        if (operand.is_memory()) {
            step("operate");
        }
        put(operand, result);
        step(operand.is_memory() ? "store" : "operate");
    }

    [[gnu::always_inline]] void push(Word value, unsigned size) {
        const Word top = (registers[sp] - size) & mask_of(slot());
        check_stack(registers[sp], top);
        write(top, size, value, Traffic::stack);
        registers.write(sp, slot(), top);
    }

    [[gnu::always_inline]] Word pop(unsigned size) {
        const Word value = read(registers[sp], size, Traffic::stack);
        registers.write(sp, slot(), registers[sp] + size);
        return value;
    }

    /// Faults if lowering the stack pointer from one value to another overflows the stack.
    void check_stack(Word before, Word after) const {
        if (after - protection.stack.start > protection.stack.size &&
            protection.stack.holds(before)) [[unlikely]] {
            overflow_stack();
        }
    }

    /// Empties the earlier stages, which start again at an address.
    void redirect(Address target);
    /// Redirects, ends the clock, and waits for the target to pass both decoding stages.
    void jump(Address target, const char* what, Cause refill = Cause::taken_branch);

    /// Tells of a call, a return or a jump that may have left procedures, once it is complete.
    void announce(ControlEvent::Kind kind) const;
    /// Whether the jump just made has come to the start of another procedure.
    [[nodiscard]] bool enters_procedure(Address jump) const {
        const auto found = procedures.find(registers.ip);
        return found != procedures.end() && jump - found->first >= found->second;
    }
    void announce_tail_call() const;

    /// The observer hears of each clock before it passes.
    void observe(std::function<void(Cause, const char*)> observer) {
        observer_ = std::move(observer);
    }

private:
    [[nodiscard]] Traffic operand_traffic() const {
        return instruction.base == sp || instruction.base == bp ? Traffic::stack : Traffic::data;
    }
    [[nodiscard]] Address stack_level() const;
    bool pass_clock(Cause reason, const char* what);
    bool pass_from_prefetch(Cause reason, const char* what);
    bool pass_from_decode(Cause reason, const char* what);
    void pass_from_prefetch_apart(Cause reason, const char* what);
    void pass_slowly_from_prefetch(Cause reason, const char* what);
    void pass_slowly_from_decode(Cause reason, const char* what);
    [[nodiscard]] bool is_aligned_word(Address at, unsigned size) const;
    [[nodiscard]] bool covers_fetched_code(Address at, unsigned size) const {
        return at < prefetcher.end() && at + size > registers.ip;
    }
    Word read_over_bus(Address from, unsigned size, Traffic traffic);
    void write_over_bus(Address to, unsigned size, Word value, Traffic traffic);
    void prepare_access(Address at, unsigned size);
    void await(const BusInterface::Reply& reply, Address at);
    [[noreturn]] void refuse_access(Address at) const;
    [[noreturn]] void overflow_stack() const;

    Processor& cpu_;
    Timeline& timeline_;
    ResetState state_{instruction, cause, has_stored_to_code, stop};
    std::function<void(Cause, const char*)> observer_;
};

} // namespace callsim::x86
