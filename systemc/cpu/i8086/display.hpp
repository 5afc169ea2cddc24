#pragma once

#include "callsim/core/instruction_log.hpp"
#include "callsim/cpu/i8086/register_file.hpp"

#include <unordered_map>
#include <utility>

namespace callsim::i8086 {

/// Tells waves and traces what the execution unit does. It is a member of that module.
class Display {
public:
    InstructionLog log;

    Display(Processor& cpu, RegisterFile& registers) : log{cpu}, cpu_{cpu}, registers_{registers} {}

    [[nodiscard]] bool is_on() const { return log.is_wanted_now(); }

    /// An instruction is disassembled; the entry to an interrupt has a name.
    void began(Cycles now, Address address, std::string_view name = {});
    void ended(Cycles now);

    /// The loader has taken a prefix, an opcode or a ModRM byte.
    void loaded(Cycles now, std::string_view what, Byte byte);
    void stepped(Cycles now, const micro::Routine& routine, const micro::Step& step);
    void wrote(Cycles now, Slot slot);

    std::uint64_t take_written_registers() { return std::exchange(written_, 0); }

private:
    struct StepText {
        std::string label;
        std::string transfer;
    };

    void begin_step(Cycles now, const StepText& text);
    void end_step();

    Processor& cpu_;
    RegisterFile& registers_;
    Cycles began_ = 0;
    Address address_ = 0;
    std::uint64_t written_ = 0;

    std::unordered_map<const micro::Step*, StepText> texts_;
    StepText loader_text_;
    const StepText* step_ = nullptr; ///< under way; it is traced once its results are known
    Cycles step_began_ = 0;
    std::string values_;
    ResetState state_{step_, values_};

    Probe micro_address_probe_{"micro_address", Probe::text, "The micro-step's routine and number"};
    Probe micro_step_probe_{"micro_step", Probe::text, "What the micro-step does"};
};

} // namespace callsim::i8086
