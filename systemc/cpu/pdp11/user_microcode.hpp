#pragma once

#include "callsim/cpu/pdp11/decoder.hpp"
#include "callsim/cpu/pdp11/sequencer_display.hpp"
#include "callsim/microcode/source.hpp"

#include <unordered_map>

namespace callsim::pdp11 {

// clang-format off
/// By micro::Operand.
inline constexpr auto operand_names = std::to_array<std::string_view>({
    "-", "r5", "sp", "pc", "psw", "rs", "rd", "latch", "vector", "source", "data", "", "size",
    "size", "2n", "(offset if taken)", "(2n if rs != 0)", "flags", "alu", "r0", "r1", "r2", "r3",
    "r4"});
// clang-format on
static_assert(operand_names.size() == static_cast<std::size_t>(micro::Operand::r4) + 1);

/// A routine's name in users' microcode, where a destination's also says how it is used.
std::string unique_name(std::size_t number);

/// A step of a user's, which unlike a built-in one may choose the step that follows.
struct UserStep {
    /// All but the first two look at the step's own result.
    enum class Jump : std::uint8_t { none, always, zero, not_zero, negative, not_negative };

    micro::Step step{};
    Cause cause = Cause::execute;
    Jump jump = Jump::none;
    std::size_t target = 0;

    [[nodiscard]] bool jumps(Word result) const {
        const bool is_negative = static_cast<std::int16_t>(result) < 0;
        return jump == Jump::always || jump == (result == 0 ? Jump::zero : Jump::not_zero) ||
               jump == (is_negative ? Jump::negative : Jump::not_negative);
    }
};

struct UserRoutine {
    std::vector<UserStep> steps; ///< empty where the built-in routine stands
    std::vector<SequencerDisplay::StepText> texts;
    unsigned address = 0;
};

/// Throws microcode::Error for a step that the datapath could not do.
UserStep parse_step(const microcode::Routine& routine, const microcode::Step& written);

/// Throws microcode::Error unless every path through the steps keeps to the bus's protocol, and
/// leaves the bus as the routine that they replace would. That is null for a new instruction.
void check_paths(std::span<const UserStep> steps, const microcode::Routine& written,
                 const micro::Routine* replaced);

/// A user's routines and instructions, over the built-in control store.
class UserMicrocode {
public:
    /// Throws microcode::Error.
    explicit UserMicrocode(const microcode::Source& source);

    [[nodiscard]] const UserRoutine& routine(std::size_t number) const { return routines_[number]; }

    /// Null, and nothing, unless the opcode is a new instruction's.
    [[nodiscard]] const Plan* plan_of(Word opcode) const;
    [[nodiscard]] std::optional<std::string> disassemble(Word address,
                                                         std::array<Word, 3> words) const;

private:
    struct NewOpcode {
        Plan plan;
        std::string mnemonic;
        Word like; ///< a built-in instruction with the same operands
    };

    void define(std::size_t number, const microcode::Routine& written);
    void add_instruction(std::size_t number, const microcode::Routine& written);

    std::vector<UserRoutine> routines_; ///< by number
    std::unordered_map<Word, NewOpcode> opcodes_;
    unsigned free_address_;
};

} // namespace callsim::pdp11
