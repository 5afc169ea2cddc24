#pragma once

#include "callsim/core/core.hpp"
#include "callsim/core/text_cache.hpp"
#include "callsim/cpu/i8086/execution_unit.hpp"

namespace callsim::i8086 {

/// The Intel 8086 in maximum mode. Addresses outside it are physical.
class Cpu : public Core {
public:
    RegisterFile registers{"registers"};
    Alu alu{"alu", registers[micro::flags]};
    BusUnit bus{"biu", timeline(), registers};
    InterruptLogic interrupts{"interrupts", timebase()};
    ExecutionUnit execution{"eu", {*this, timeline(), registers, alu, bus, interrupts}};

    Cpu(const sc_core::sc_module_name& name, const RunAhead::Config& clock);

    [[nodiscard]] std::span<const std::string_view> register_names() const override {
        return std::span{RegisterFile::names}.first(micro::programmer_registers);
    }
    [[nodiscard]] std::uint64_t read_register(std::size_t index) const override;
    void write_register(std::size_t index, std::uint64_t value) override;

    /// As DOS starts a .com program: every segment is the 64 KiB that hold the entry, and SP is
    /// FFFE.
    void start_at(Address entry) override;

    [[nodiscard]] Address current_instruction() const override {
        return execution.instruction_address();
    }
    [[nodiscard]] std::string disassemble(Address address) override;
    [[nodiscard]] std::uint64_t instructions() const override { return execution.instructions(); }
    std::uint64_t take_written_registers() override { return execution.take_written_registers(); }

    [[nodiscard]] std::span<const std::string_view> cause_names() const override {
        return i8086::cause_names;
    }
    [[nodiscard]] std::span<const InterruptInput> interrupt_inputs() const override;

private:
    Stop execute() override;
    void wire(InterruptLine& line, std::size_t input, Address vector) override;

    TextCache texts_;
};

} // namespace callsim::i8086
