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
};

/// The registers of one width. A spare holds what an instruction cannot take as it is.
struct Registers {
    std::string_view size;
    std::vector<std::string_view> trees;
    std::string_view ax, dx, sp, bp, spare;
};

inline constexpr std::array<std::string_view, 6> argument_registers{"rdi", "rsi", "rdx",
                                                                    "rcx", "r8",  "r9"};
inline constexpr std::array<std::string_view, 5> callee_saved{"rbx", "r12", "r13", "r14", "r15"};
inline constexpr std::string_view link_register = "r10";

struct Frame {
    Variable* link = nullptr; ///< null if the procedure has no use for one
    std::vector<std::string_view> saved{};
    std::int64_t bytes = 0; ///< under the frame pointer, with the display and the saved registers
    std::int64_t pushed_words = 0; ///< by the caller, without further arguments
    bool has_pointer = true;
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
    void lay_out(Procedure& procedure);
    void place_in_registers(const Procedure& procedure, Frame& frame);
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
    [[nodiscard]] bool accepts(const Operand& memory, const Operand& other) const override;
    void emit(std::string_view mnemonic, std::string_view first = {}, std::string_view second = {},
              std::string_view remark = {});
    void emit(std::string_view mnemonic, const Operand& destination, const Operand& source);
    void move(std::string_view destination, const Operand& source);
    void push(const Operand& value);
    std::string address_of(const Operand& memory);
    std::string text_of(const Operand& operand);
    void multiply_8086(const Operand& left, const Operand& right);
    void divide(Op op, const Operand& left, const Operand& right, bool is_checked);
    void compare(const Operand& left, const Operand& right);
    void fail_if(std::string_view jump, Failure failure);
    void write_stubs();

    // conventions.cpp
    void load_outer_frame(Register reg, const Procedure& outer) override;
    void enter() override;
    void leave() override;
    void call(const Call& call) override;
    void unwind(const Procedure& outer, Label label) override;
    void take_frame(std::int64_t bytes);
    void receive_arguments();
    std::int64_t pass_arguments(const Call& call);
    void pass_in_registers(std::span<const Expr* const> arguments);

    [[nodiscard]] bool is_8086() const { return word_ == 2; }
    [[nodiscard]] bool pushes_link() const {
        return !convention_.has_display && !convention_.uses_registers;
    }
    [[nodiscard]] const Frame& frame() const { return frames_.at(&running()); }
    /// A frame up to this size is taken before the stack is checked.
    [[nodiscard]] std::int64_t small_frame() const { return 32 * word_; }

    const Convention& convention_;
    const Registers& r_;
    std::int64_t word_;
    std::int64_t stack_bytes_;
    std::unordered_map<const Procedure*, Frame> frames_;
    std::unordered_map<const Variable*, std::string_view> homes_; ///< of those in registers
    std::vector<Stub> stubs_;
    Jumps jumps_{out, word_};
};

} // namespace callsim::pascal::x86
