#pragma once

#include "callsim/toolchain/pascal/register_generator.hpp"

namespace callsim::pascal::pdp11 {

enum class Convention { jsr, mark_jmp, mark_rts };

inline constexpr std::int64_t origin = 01000;
/// A frame up to this size is taken before the stack is checked.
inline constexpr std::int64_t small_frame = 64;

/// A callee may change R0 and R1. R4 is the frame pointer where one is needed, and R5 is MARK's.
class Generator final : public RegisterGenerator {
public:
    Generator(Program& whole, const Target& machine, Assembly& assembly, Convention convention)
        : RegisterGenerator{whole, machine, assembly}, convention_{convention} {}

    void generate_program();

private:
    /// Both forms of a jump are written, and one is struck out once the distance is known.
    struct Jump {
        std::size_t line; ///< of the short form; the long one follows
        std::size_t long_lines;
        std::int64_t address;
        Label label;
    };

    struct Frame {
        std::int64_t locals = 0; ///< bytes under the frame pointer, or under the link to the caller
        std::vector<Register> saved{};
    };

    // program.cpp
    void write_routines();
    void write_data();
    void write_coroutine_start();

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
    void define(Label label) override;
    void primitive(Primitive primitive) override;
    [[nodiscard]] bool accepts(const Operand& /*memory*/, const Operand& /*other*/) const override {
        return true;
    }
    void emit(std::string_view mnemonic, std::string_view first = {}, std::string_view second = {},
              std::string_view remark = {});
    void emit(std::string_view mnemonic, const Operand& source, const Operand& destination);
    void emit(std::string_view mnemonic, const Operand& operand);
    [[nodiscard]] Operand reached(Operand operand) const;
    void move(const Operand& source, std::string_view destination, std::string_view remark = {});
    void add(bool subtracts, const Operand& left, const Operand& right);
    void call_arithmetic(Op op, const Operand& left, const Operand& right, bool is_checked);
    void compare(const Operand& left, const Operand& right);
    void fail_unless(std::string_view branch, Failure failure);
    void settle_jumps();

    // conventions.cpp
    void load_outer_frame(Register /*reg*/, const Procedure& /*outer*/) override {} // by links
    void lay_out_frame() override;
    [[nodiscard]] bool always_has_frame_pointer() const override { return !target.optimizes; }
    void enter() override;
    void open_frame() override;
    void leave() override;
    void call(const Call& call) override;
    void unwind(const Procedure& outer, Label label) override;
    void describe_frame();
    void take_space(std::int64_t bytes);
    void push(const Operand& value);
    void find_extras();
    void link(std::string_view callee, std::int64_t words);
    [[nodiscard]] bool uses_mark() const { return convention_ != Convention::jsr; }
    /// From R4 to the last word that the caller pushed as an argument.
    [[nodiscard]] std::int64_t first_argument() const {
        return convention_ == Convention::mark_rts ? 6 : 4;
    }

    Convention convention_;
    std::map<const Procedure*, Frame> frames_;
    std::int64_t depth_ = 0;   ///< of SP under where it stood on entry
    std::int64_t address_ = 0; ///< if every jump were long
    std::map<Label, std::int64_t> addresses_;
    std::vector<Jump> jumps_;
    bool uses_arithmetic_ = false;
    bool uses_input_ = false;
};

/// A number as MACRO-11 reads it.
std::string number(std::int64_t value);
std::string text_of(const Operand& operand);

} // namespace callsim::pascal::pdp11
