#pragma once

#include "callsim/core/core.hpp"
#include "callsim/cpu/pdp11/sequencer.hpp"

namespace callsim::pdp11 {

/// The K1801VM1A.
class Cpu : public Core {
public:
    struct Config {
        RunAhead::Config clock;
        bool halt_ends_run = true; ///< if not, HALT enters console mode, as on the chip
    };

    RegisterFile registers{"registers"};
    Alu alu{"alu"};
    BusInterface bus;
    InterruptLogic interrupts;
    Sequencer sequencer;

    Cpu(const sc_core::sc_module_name& name, const Config& config);

    [[nodiscard]] std::span<const std::string_view> register_names() const override;
    [[nodiscard]] std::uint64_t read_register(std::size_t index) const override;
    void write_register(std::size_t index, std::uint64_t value) override;
    void start_at(Address entry) override { write_register(pc_register, entry); }

    [[nodiscard]] Address current_instruction() const override {
        return sequencer.instruction_address();
    }
    [[nodiscard]] std::string disassemble(Address address) override;
    [[nodiscard]] std::uint64_t instructions() const override { return sequencer.instructions(); }
    std::uint64_t take_written_registers() override { return sequencer.take_written_registers(); }

    [[nodiscard]] std::span<const std::string_view> cause_names() const override {
        return pdp11::cause_names;
    }
    [[nodiscard]] bool is_stopping() const override { return sequencer.is_stopping(); }
    [[nodiscard]] std::span<const InterruptInput> interrupt_inputs() const override;

private:
    Stop execute() override { return sequencer.run(); }
    [[nodiscard]] Timeline::Account closing_account() override;
    void on_reset(Cycles now) override { sequencer.bus_reset.emit(now); }
    void wire(InterruptLine& line, std::size_t input, Address vector) override;
};

} // namespace callsim::pdp11
