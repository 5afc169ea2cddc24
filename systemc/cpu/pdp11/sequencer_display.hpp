#pragma once

#include "callsim/core/instruction_log.hpp"
#include "callsim/cpu/pdp11/alu.hpp"
#include "callsim/cpu/pdp11/register_file.hpp"

#include <utility>

namespace callsim::pdp11 {

/// Shows the sequencer's work in waves and traces. The sequencer calls it only if it is on.
class SequencerDisplay {
public:
    struct Values {
        Word a = 0;
        Word b = 0;
        Word result = 0;
        Word bus = 0;
        unsigned target = 0;
    };

    struct StepText {
        const micro::Step* step = nullptr;
        std::string label;
        std::string transfer;
    };

    static StepText describe(const micro::Step& step, std::size_t micro_address,
                             std::string_view routine);

    InstructionLog log; ///< its text is empty between instructions

    SequencerDisplay(Processor& cpu, RegisterFile& registers, Alu& alu);

    [[nodiscard]] bool is_on() const { return log.is_wanted_now(); }

    void instruction_began(Cycles now, Cycles fetched, Word address, Word opcode);
    void entry_began(Cycles now, Cycles fetched, Word address, std::string_view name);
    void instruction_ended(Cycles end);
    void step_began(Cycles now, unsigned micro_address);
    void step_began(Cycles now, std::size_t micro_address, const StepText& step);
    void step_acted(Cycles now, const Values& values);

    std::uint64_t take_written_registers() { return std::exchange(written_, 0); }

private:
    static std::vector<StepText> describe_steps();

    Processor& cpu_;
    RegisterFile& registers_;
    Alu& alu_;

    const StepText* step_ = nullptr;
    Cycles fetched_ = 0;
    Word address_ = 0;
    std::uint64_t written_ = 0;

    Probe opcode_probe_{"ir", 16, "The instruction register"};
    Probe micro_address_probe_{"micro_address", 10, "The micro-step's place in the control store"};
    Probe micro_step_probe_{"micro_step", Probe::text, "What the micro-step does"};
};

} // namespace callsim::pdp11
