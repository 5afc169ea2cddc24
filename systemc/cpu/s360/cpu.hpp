#pragma once

#include "callsim/core/core.hpp"
#include "callsim/core/text_cache.hpp"
#include "callsim/cpu/s360/sequencer.hpp"

namespace callsim::s360 {

/// A System/360 Model 50. It starts as OS/360 starts a program, but in the supervisor state.
class Cpu : public Core {
public:
    Cpu(const sc_core::sc_module_name& name, const Config& config);

    [[nodiscard]] StorageInterface& storage() { return datapath_.storage; }
    [[nodiscard]] const SystemArea& system_area() const { return datapath_.system_area; }
    void obey_carriage_control(bool obeys) { datapath_.obeys_carriage_control = obeys; }

    [[nodiscard]] std::span<const std::string_view> register_names() const override;
    [[nodiscard]] std::uint64_t read_register(std::size_t index) const override;
    /// Once the run has begun, the PSW's address stays: its instruction is being fetched.
    void write_register(std::size_t index, std::uint64_t value) override;
    void start_at(Address entry) override;

    [[nodiscard]] Address current_instruction() const override {
        return datapath_.instruction_address;
    }
    [[nodiscard]] std::string disassemble(Address address) override;
    [[nodiscard]] std::uint64_t instructions() const override { return sequencer_.instructions(); }
    void note_transfer(std::uint64_t from, std::uint64_t to) override {
        datapath_.linkage.note_transfer(from, to);
    }
    [[nodiscard]] std::span<const std::string_view> cause_names() const override {
        return s360::cause_names;
    }
    [[nodiscard]] std::span<const InterruptInput> interrupt_inputs() const override;

private:
    Stop execute() override;
    void wire(InterruptLine& line, std::size_t input, Address vector) override;

    Datapath datapath_;
    Sequencer sequencer_;
    TextCache texts_;
    bool has_begun_ = false;
    ResetState state_{has_begun_};
};

} // namespace callsim::s360
