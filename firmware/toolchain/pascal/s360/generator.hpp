#pragma once

#include "callsim/toolchain/pascal/register_generator.hpp"
#include "callsim/toolchain/pascal/s360/back_end.hpp"
#include "callsim/toolchain/pascal/s360/pages.hpp"

#include <optional>
#include <unordered_map>

namespace callsim::pascal::s360 {

/// 4,096 bytes of the frame that the display gives for a level.
struct Block {
    unsigned level;
    std::int64_t number;

    bool operator==(const Block&) const = default;
};

/// What the compiler knows r3 (X) and the cell BP (Z) to hold. The cell SP (Y) is always the
/// running procedure's first block.
struct Bases {
    std::optional<Block> x{};
    std::optional<Block> z{};

    bool operator==(const Bases&) const = default;
};

inline constexpr auto register_names =
    std::to_array<std::string_view>({"r15", "r4", "r2", "r5", "r6", "r7", "r8"});
inline constexpr Register link_register = 2;
inline constexpr RegisterSet callee_saved = register_range(3, 7);

/// r0, r1   multiplication, division and CHECKBP     r10  the free end of the stack
/// r2       a static link, and values                r11  the run-time routines
/// r3       the display convention's base and link   r12  the page of code
/// r4       values                                   r13  the frame, under `os`
/// r5-r8    values that a callee keeps               r14  far offsets; the link, under `os`
/// r9       the main program's frame                 r15  the callee's address, a result, and
/// values
class Generator final : public RegisterGenerator {
public:
    Generator(Program& whole, const Target& machine, Assembly& assembly, Tracking tracking,
              std::int64_t end)
        : RegisterGenerator{whole, machine, assembly}, tracking_{tracking}, end_{end},
          pages_{assembly, whole.labels} {}

    void generate_program();

private:
    // program.cpp
    void write_runtime();
    void write_data();

    // addressing.cpp
    void generate_until_bases_hold(const Procedure& procedure);
    std::string locate(const Operand& memory);
    std::string based(std::int64_t offset, int index, int base);
    void check_r3(Block wanted);
    void prove(const std::optional<Block>& block, std::string_view holder);
    void reach(Label label);
    void define(Label label) override;

    // instructions.cpp
    void load(Register reg, const Operand& source) override;
    void load_address(Register reg, const Operand& memory) override;
    void load_procedure(Register reg, const Procedure& procedure) override;
    void store(const Operand& memory, const Operand& source) override;
    void operate(Op op, const Operand& left, const Operand& right, bool is_checked) override;
    void branch(Relation relation, const Operand& left, const Operand& right, Label label) override;
    void fail_unless(Relation relation, Register reg, std::int64_t bound, Failure failure) override;
    void fail(Failure failure) override;
    void jump(Label label) override;
    void primitive(Primitive primitive) override;
    [[nodiscard]] bool accepts(const Operand& /*memory*/, const Operand& /*other*/) const override {
        return false;
    }
    void emit(std::string_view mnemonic, int first, std::string_view rest,
              std::string_view remark = {});
    /// The mnemonic's ending and the second operand.
    std::pair<std::string, std::string> second_operand(const Operand& operand);
    void apply(const std::string& mnemonic, int reg, const Operand& operand);
    void move(int reg, const Operand& source);
    void multiply_or_divide(Op op, int reg, const Operand& right, bool is_checked);
    void compare(int reg, const Operand& right);
    void fail_unless(std::string_view branch, Failure failure);

    // conventions.cpp
    void load_outer_frame(Register reg, const Procedure& outer) override;
    void lay_out_frame() override;
    void enter() override;
    void open_frame() override;
    void leave() override;
    void call(const Call& call) override;
    void unwind(const Procedure& outer, Label label) override;
    [[nodiscard]] std::vector<Variable*> variables_in_frame() const;
    void describe_frame();
    void enter_main();
    void enter_with_display();
    void enter_with_save_area();
    void move_saved_registers(bool saves);
    [[nodiscard]] std::int64_t first_parameter() const;

    static int number_of(Register reg) {
        return reg == no_register
                   ? 0
                   : std::array{15, 4, 2, 5, 6, 7, 8}.at(static_cast<std::size_t>(reg));
    }

    Tracking tracking_;
    std::int64_t end_; ///< of storage
    Pages pages_;
    std::int64_t display_bytes_ = 0; ///< room for the deepest, so that all arguments lie alike
    std::unordered_map<const Procedure*, std::int64_t> frame_bytes_;

    std::optional<Bases> bases_;       ///< none after a jump
    Bases last_bases_;                 ///< before that jump
    std::map<Label, Bases> at_labels_; ///< what all jumps so far agree on
    std::set<Label> defined_;
    bool was_wrong_ = false; ///< a jump back disagreed with what its label had assumed
    bool forgets_at_labels_ = false;
};

} // namespace callsim::pascal::s360
