#pragma once

#include "callsim/toolchain/pascal/assembly.hpp"
#include "callsim/toolchain/pascal/target.hpp"

namespace callsim::pascal {

/// One of the Target::registers that trees are computed in. A call's result is in number 0.
using Register = int;
inline constexpr Register no_register = -1;

struct Operand {
    enum class Kind {
        constant,      ///< `value`
        in_register,   ///< `reg`
        frame_pointer, ///< the running procedure's
        memory,        ///< at the sum of `variable`'s address, `reg` and `value`
    };

    Kind kind;
    Register reg = no_register;
    std::int64_t value = 0;
    /// If it is not global and there is a `reg`, the register includes its frame's address; without
    /// one it is the running procedure's. With Target::has_display neither holds.
    const Variable* variable = nullptr;
    bool is_byte = false;

    static Operand constant(std::int64_t value) { return {Kind::constant, no_register, value}; }
    static Operand in(Register reg) { return {Kind::in_register, reg}; }
    static Operand of(const Variable& variable) {
        return {Kind::memory, no_register, 0, &variable};
    }

    [[nodiscard]] bool is_constant() const { return kind == Kind::constant; }
    [[nodiscard]] bool is_memory() const { return kind == Kind::memory; }
    bool operator==(const Operand&) const = default;
};

/// A variable's name for the listing, where the operand itself shows only an offset.
inline std::string_view remark_for(const Operand& operand) {
    const Variable* variable = operand.variable;
    return variable != nullptr && !variable->is_global ? variable->name : std::string_view{};
}

/// Walks lowered procedures for any machine with general registers, so that all get code of the
/// same quality. A back end supplies the instructions and the calling convention.
class RegisterGenerator {
public:
    RegisterGenerator(Program& whole, const Target& machine, Assembly& assembly)
        : program{whole}, target{machine}, out{assembly} {}
    virtual ~RegisterGenerator() = default;

    /// `finish` may add lines that still belong to the procedure.
    void generate_procedure(const Procedure& procedure, const std::function<void()>& finish);

    /// Computes a tree into a register, and may change those above it.
    void evaluate(const Expr& expr, Register reg);
    /// Likewise, but leaves a constant or a word of memory where it is.
    Operand operand(const Expr& expr, Register reg);

    [[nodiscard]] const Procedure& running() const { return *running_; }

    Program& program;
    const Target& target;
    Assembly& out;

protected:
    // Instructions. A right operand or a source is never a byte, except in `load`.
    virtual void load(Register reg, const Operand& source) = 0;
    virtual void load_address(Register reg, const Operand& memory) = 0;
    virtual void load_procedure(Register reg, const Procedure& procedure) = 0;
    /// The frame pointer of a procedure around the running one.
    virtual void load_outer_frame(Register reg, const Procedure& outer) = 0;
    virtual void store(const Operand& memory, const Operand& source) = 0;
    /// left := left op right, for Op::add to Op::shift_right.
    virtual void operate(Op op, const Operand& left, const Operand& right, bool is_checked) = 0;
    virtual void branch(Relation relation, const Operand& left, const Operand& right,
                        Label label) = 0;
    virtual void fail_unless(Relation relation, Register reg, std::int64_t bound,
                             Failure failure) = 0;
    virtual void fail(Failure failure) = 0;
    virtual void jump(Label label) = 0;
    virtual void define(Label label) { out.label(Assembly::name_of(label)); }
    /// Its arguments are in registers 0 on.
    virtual void primitive(Primitive primitive) = 0;

    /// Whether a store, a branch, an addition or a subtraction can work on this word of memory with
    /// this operand. If not, it gets a register in the place of one of them.
    [[nodiscard]] virtual bool accepts(const Operand& memory, const Operand& other) const = 0;

    // The convention
    /// From the procedure's label to its first statement.
    virtual void enter() = 0;
    /// A function's result is in register 0.
    virtual void leave() = 0;
    /// No register is in use. No operand holds a call, and none needs the last register.
    virtual void call(const Call& call) = 0;
    /// Register 0 holds the frame pointer of `outer`.
    virtual void unwind(const Procedure& outer, Label label) = 0;

private:
    void generate_statement(const Statement& statement);
    void generate_store(const Statement& statement);
    void generate_branch(const Statement& statement);
    void generate_call(const Call& call);
    void generate_check(const Expr& check, Register reg);
    Operand memory(const Place& place, Register reg);
    Operand in_register(const Operand& operand, Register reg);

    const Procedure* running_ = nullptr;
};

/// Gives variables offsets below `offset`, scalars nearest, and returns the lowest.
std::int64_t place_downwards(const std::vector<Variable*>& variables, std::int64_t offset);

/// The most words that one call passes, with its link and a count of further arguments.
std::int64_t most_argument_words(const Program& program);

} // namespace callsim::pascal
