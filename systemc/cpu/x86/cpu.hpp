#pragma once

#include "callsim/core/core.hpp"
#include "callsim/cpu/x86/sequencer.hpp"

namespace callsim::x86 {

/// An in-order core with the i486's pipeline, 32 or 64 bits wide, in user mode. It has no
/// interrupt inputs.
class Cpu : public Core {
public:
    Cpu(const sc_core::sc_module_name& name, const RunAhead::Config& clock, Mode mode,
        SystemCalls& system);
    /// With no operating system: a system call is a fault.
    Cpu(const sc_core::sc_module_name& name, const RunAhead::Config& clock, Mode mode);

    [[nodiscard]] BusInterface& bus() { return datapath_.bus; }
    [[nodiscard]] Protection& protection() { return datapath_.protection; }
    /// From now on a jump to its start, from outside it, is announced as a tail call.
    void add_procedure(Range code) { datapath_.procedures[code.start] = code.size; }

    [[nodiscard]] std::span<const std::string_view> register_names() const override {
        return datapath_.registers.names();
    }
    [[nodiscard]] std::uint64_t read_register(std::size_t index) const override {
        return datapath_.registers.named(index);
    }
    void write_register(std::size_t index, std::uint64_t value) override;
    void start_at(Address entry) override { datapath_.redirect(entry); }

    [[nodiscard]] Address current_instruction() const override {
        return sequencer_.current_instruction();
    }
    [[nodiscard]] std::string disassemble(Address address) override;
    [[nodiscard]] std::uint64_t instructions() const override { return sequencer_.instructions(); }
    std::uint64_t take_written_registers() override { return sequencer_.take_written_registers(); }
    [[nodiscard]] bool always_notes_written_registers() const override { return true; }
    [[nodiscard]] std::span<const std::string_view> cause_names() const override {
        return x86::cause_names;
    }

private:
    Stop execute() override { return sequencer_.run(); }

    Datapath datapath_;
    Sequencer sequencer_;
};

} // namespace callsim::x86
