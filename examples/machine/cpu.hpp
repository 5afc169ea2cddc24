// The processor. An instruction takes a cycle for its fetch and one more, and any waits.
#pragma once

#include "isa.hpp"

#include <callsim/core/bus_master.hpp>
#include <callsim/core/core.hpp>
#include <callsim/core/instruction_log.hpp>

namespace tiny {

using callsim::Address;
using callsim::ControlEvent;
using callsim::Cycles;
using callsim::Stop;
using callsim::Traffic;
using callsim::Transfer;

enum class Cause { fetch, execute, linkage, wait_states, bus_wait };

/// Ends the instruction, and the run.
struct Fault {
    std::string message;
};

class Bus : public callsim::BusMaster {
public:
    Bus(const sc_core::sc_module_name& name, callsim::Timeline& time)
        : BusMaster{name, time, {1, 1}, {Cause::wait_states, Cause::bus_wait}} {}

    /// Moves a word, and stalls until that is done.
    Word move(Transfer::Kind kind, Word address, Traffic traffic, Cause cause, Word data = 0) {
        const Cycles start = now();
        const auto reply = carry_out(kind, [&] {
            return kind == Transfer::Kind::write ? port.write(address, sizeof(Word), data, traffic)
                                                 : port.read(address, sizeof(Word), traffic);
        });
        const Transfer transfer{start,   1 + reply.waits, port.name(), kind,
                                address, sizeof(Word),    reply.data};
        probes_.show(transfer, now());
        transfers.emit(transfer);
        stall_until(start + transfer.length, cause);
        if (!reply.ok) {
            throw Fault{"nothing answers at address " + std::to_string(address)};
        }
        return static_cast<Word>(reply.data);
    }

private:
    callsim::TransferProbes probes_{16, 16};
};

class Cpu : public callsim::Core {
public:
    Bus bus{"bus", timeline()};

    Cpu(const sc_core::sc_module_name& name, const callsim::RunAhead::Config& clock, Word stack_top)
        : Core{name, clock}, registers_{0, stack_top, 0} {}

    [[nodiscard]] std::span<const std::string_view> register_names() const override {
        static constexpr auto names = std::to_array<std::string_view>({"a", "sp", "pc"});
        return names;
    }
    [[nodiscard]] std::span<const std::string_view> cause_names() const override {
        static constexpr auto names = std::to_array<std::string_view>(
            {"fetch", "execute", "linkage", "wait_states", "bus_wait"});
        return names;
    }
    [[nodiscard]] std::uint64_t read_register(std::size_t index) const override {
        return registers_.at(index);
    }
    void write_register(std::size_t index, std::uint64_t value) override {
        registers_.at(index) = static_cast<Word>(value);
    }
    void start_at(Address entry) override { registers_[pc] = current_ = static_cast<Word>(entry); }
    [[nodiscard]] Address current_instruction() const override { return current_; }
    [[nodiscard]] std::uint64_t instructions() const override { return log_.count(); }
    [[nodiscard]] std::string disassemble(Address address) override {
        const auto bits = bus.port.peek(address, sizeof(Word));
        return bits ? Instruction{static_cast<Word>(*bits)}.text() : "?";
    }

private:
    enum Register { a, sp, pc };

    Stop execute() override {
        try {
            while (step()) {
            }
            return {Stop::Reason::halt, current_};
        } catch (const Fault& fault) {
            return {Stop::Reason::fault, current_, fault.message};
        }
    }

    /// Returns whether to go on.
    bool step() {
        const Cycles start = timeline().now();
        current_ = registers_[pc];
        const Instruction instruction{
            bus.move(Transfer::Kind::fetch, current_, Traffic::code, Cause::fetch)};
        if (log_.is_wanted()) {
            log_.begin(timeline().now(), instruction.text());
        }
        set(pc, current_ + 2);
        perform(instruction);
        const bool is_last = instruction.opcode() == Opcode::halt;
        log_.count_one();
        log_.end({start, timeline().now(), current_, registers_[pc], is_last});
        return !is_last;
    }

    void perform(Instruction instruction) {
        switch (instruction.opcode()) {
        case Opcode::call:
            push(registers_[pc], Cause::linkage);
            return pass_control(ControlEvent::Kind::call, instruction.address());
        case Opcode::ret:
            return pass_control(ControlEvent::Kind::ret, pop(Cause::linkage));
        case Opcode::push:
            return push(registers_[a], Cause::execute);
        case Opcode::pop:
            return set(a, pop(Cause::execute));
        case Opcode::store:
            bus.move(Transfer::Kind::write, instruction.address(), Traffic::data, Cause::execute,
                     registers_[a]);
            return;
        case Opcode::load:
            return compute(a, instruction.number());
        case Opcode::add:
            return compute(a, registers_[a] + instruction.number());
        case Opcode::jz:
            return compute(pc, registers_[a] == 0 ? instruction.address() : registers_[pc]);
        case Opcode::halt:
            return compute(pc, current_);
        }
        throw Fault{"there is no such instruction"};
    }

    void set(Register index, int value) {
        registers_[index] = static_cast<Word>(value);
        probes_[index].set(timeline().now(), registers_[index]);
    }
    void compute(Register index, int value) {
        timeline().spend(1, Cause::execute);
        set(index, value);
    }
    void push(Word value, Cause cause) {
        set(sp, registers_[sp] - 2);
        bus.move(Transfer::Kind::write, registers_[sp], Traffic::stack, cause, value);
    }
    Word pop(Cause cause) {
        const Word value = bus.move(Transfer::Kind::read, registers_[sp], Traffic::stack, cause);
        set(sp, registers_[sp] + 2);
        return value;
    }

    /// Profiles, call traces and the debugger all follow from this event.
    void pass_control(ControlEvent::Kind kind, Word target) {
        set(pc, target);
        control.emit({kind, timeline().now(), target, 0x10000U - registers_[sp]});
    }

    std::array<Word, 3> registers_;
    Word current_ = 0;
    callsim::ResetState state_{registers_, current_};
    callsim::InstructionLog log_{*this};
    std::array<callsim::Probe, 3> probes_{{{"a", 16}, {"sp", 16}, {"pc", 16}}};
};

} // namespace tiny
