#pragma once

#include "callsim/core/core.hpp"
#include "callsim/cpu/samson/sequencer.hpp"

namespace callsim::samson {

/// A SAMSON-style stack processor. Execution begins at a procedure's header.
class Cpu : public Core {
public:
    Cpu(const sc_core::sc_module_name& name, const Config& config);

    [[nodiscard]] BusInterface& bus() { return datapath_.bus; }
    [[nodiscard]] regstack::StackSet& stacks() { return datapath_.stacks; }

    /// Call before the run. Throws microcode::Error.
    void load_microcode(const microcode::Source& source) { sequencer_.load_microcode(source); }

    [[nodiscard]] std::span<const std::string_view> register_names() const override;
    [[nodiscard]] std::uint64_t read_register(std::size_t index) const override;
    /// Throws std::invalid_argument for all but pc, fp and sp: a stack changes only in a cycle.
    void write_register(std::size_t index, std::uint64_t value) override;
    void start_at(Address entry) override;

    [[nodiscard]] Address current_instruction() const override {
        return datapath_.instruction_address;
    }
    [[nodiscard]] std::string disassemble(Address address) override;
    [[nodiscard]] std::uint64_t instructions() const override { return sequencer_.instructions(); }
    [[nodiscard]] std::span<const std::string_view> cause_names() const override {
        return samson::cause_names;
    }
    [[nodiscard]] std::span<const InterruptInput> interrupt_inputs() const override;

private:
    Stop execute() override;
    void on_reset(Cycles /*now*/) override { datapath_.stacks.restart_units(); }
    void wire(InterruptLine& line, std::size_t input, Address vector) override;

    Datapath datapath_;
    Sequencer sequencer_;
    bool shares_memory_;
};

} // namespace callsim::samson
