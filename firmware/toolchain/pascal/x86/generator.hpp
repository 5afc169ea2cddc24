#pragma once

#include "callsim/toolchain/pascal/register_generator.hpp"
#include "callsim/toolchain/pascal/x86/back_end.hpp"
#include "callsim/toolchain/pascal/x86/jumps.hpp"

#include <array>
#include <span>
#include <unordered_map>

namespace callsim::pascal::x86 {

/// What sets one calling convention apart.
struct Convention {
    std::string_view name;
    bool pushes_first_argument_first = false;
    bool callee_pops = false;
    bool has_display = false; ///< made by ENTER, in the place of a static link
    bool uses_registers = false;
    bool keeps_frame_pointer = false; ///< even where the stack pointer would do
};

/// The registers of one width. `rules` numbers those that hold values.
struct Registers {
    std::string_view size;
    std::string_view ax, sp, bp;
    Register dx;
    RegisterRules rules;
    std::span<const std::string_view> low_bytes; ///< of those in `rules.bytes`
};

const Registers& registers_of(std::int64_t word_bytes);

struct Frame {
    std::int64_t locals =
        0; ///< bytes under the frame pointer or the return address, with a display
    std::vector<Register> saved{};
    std::int64_t pushed_words = 0; ///< by the caller, without further arguments
};

class Generator final : public RegisterGenerator {
public:
    Generator(Program& whole, const Target& machine, Assembly& assembly,
              const Convention& convention, std::int64_t stack_bytes);

    void generate_program();

private:
    /// A failure lies after its procedure, so that a check that holds is a branch not taken.
    struct Stub {
        Label label;
        Failure failure;
        Position at;
    };

    // program.cpp
    void write_start();
    void write_coroutines();
    void write_data();
    [[nodiscard]] std::int64_t stack_margin() const;

    // layout.cpp
    void lay_out_frame() override;
    [[nodiscard]] bool always_has_frame_pointer() const override;
    void describe_frame();

    // instructions.cpp
    void load(Register reg, const Operand& source) override;
    void load_address(Register reg, const Operand& memory) override;
    void load_procedure(Register reg, const Procedure& procedure) override;
    void store(const Operand& memory, const Operand& source) override;
    void operate(Op op, const Operand& left, const Operand& right, bool is_checked) override;
    void branch(Relation relation, const Operand& left, const Operand& right, Label label) override;
    void fail_unless(Relation relation, Register reg, std::int64_t bound, Failure failure) override;
    void fail(Failure failure) override;
    void jump(Label label) override { jumps_.jump("jmp", label); }
    void define(Label label) override { jumps_.define(label); }
    void primitive(Primitive primitive) override;
    void compute_real(Primitive primitive);
    [[nodiscard]] bool accepts(const Operand& memory, const Operand& other) const override;
    void emit(std::string_view mnemonic, std::string_view first = {}, std::string_view second = {},
              std::string_view remark = {});
    void emit(std::string_view mnemonic, const Operand& destination, const Operand& source);
    void emit_with_immediate(std::string_view mnemonic, const Operand& destination,
                             const Operand& source);
    void push(const Operand& value);
    [[nodiscard]] std::string address_of(const Operand& memory) const;
    [[nodiscard]] std::string text_of(const Operand& operand) const;
    void operate_on_accumulator(Op op, const Operand& left, const Operand& right, bool is_checked);
    void compare(const Operand& left, const Operand& right);
    void fail_if(std::string_view jump, Failure failure);
    void write_stubs();

    // conventions.cpp
    void load_outer_frame(Register reg, const Procedure& outer) override;
    void enter() override;
    void open_frame() override;
    void leave() override;
    void call(const Call& call) override;
    void unwind(const Procedure& outer, Label label) override;
    void set_frame_pointer();
    void take_space(std::int64_t bytes);
    void find_extras();
    void push_arguments(const Call& call);
    void push_argument(const Expr& argument);

    [[nodiscard]] bool is_8086() const { return word_ == 2; }
    [[nodiscard]] bool pushes_link() const {
        return !convention_.has_display && target.rules.link == no_register;
    }
    [[nodiscard]] std::string_view name_of(Register reg) const { return r_.rules.names[reg]; }
    [[nodiscard]] const Frame& frame() const { return frames_.at(&running()); }
    /// A frame up to this size is taken before the stack is checked.
    [[nodiscard]] std::int64_t small_frame() const { return 32 * word_; }

    const Convention& convention_;
    const Registers& r_;
    std::int64_t word_;
    std::int64_t stack_bytes_;
    std::unordered_map<const Procedure*, Frame> frames_;
    bool is_pointer_set_ = false;
    std::int64_t entered_ = 0; ///< the bytes of the frame that ENTER has taken
    std::int64_t depth_ = 0;   ///< of the stack pointer under the return address
    std::vector<Stub> stubs_;
    Jumps jumps_{out, word_};
};

} // namespace callsim::pascal::x86
