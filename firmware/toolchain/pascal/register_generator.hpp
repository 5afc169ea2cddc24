#pragma once

#include "callsim/toolchain/pascal/assembly.hpp"
#include "callsim/toolchain/pascal/target.hpp"

#include <memory>

namespace callsim::pascal {

class RegisterUse;

struct Operand {
    enum class Kind {
        constant,      ///< `value`
        in_register,   ///< `reg`
        frame_pointer, ///< the running procedure's
        memory,        ///< at the sum of `variable`'s address, `reg`, `value` and the index
    };

    Kind kind;
    Register reg = no_register;
    std::int64_t value = 0;
    /// If it is not global and there is a `reg`, the register includes its frame's address; without
    /// one it is the running procedure's. With Target::has_display neither holds.
    const Variable* variable = nullptr;
    bool is_byte = false;
    Register index = no_register; ///< only where RegisterRules::largest_scale allows one
    std::int64_t scale = 1;
    RegisterSet held = 0; ///< those of its registers that are the homes of variables

    static Operand constant(std::int64_t value) { return {Kind::constant, no_register, value}; }
    static Operand in(Register reg) { return {Kind::in_register, reg}; }
    static Operand of(const Variable& variable) {
        return {Kind::memory, no_register, 0, &variable};
    }

    [[nodiscard]] bool is_constant() const { return kind == Kind::constant; }
    [[nodiscard]] bool is_memory() const { return kind == Kind::memory; }
    [[nodiscard]] bool is_register() const { return kind == Kind::in_register; }
    bool operator==(const Operand&) const = default;
};

/// A variable's name for the listing, where the operand itself shows only an offset.
inline std::string_view remark_for(const Operand& operand) {
    const Variable* variable = operand.variable;
    return variable != nullptr && (!variable->is_global || operand.is_register())
               ? variable->name
               : std::string_view{};
}

/// Walks lowered procedures for any machine with general registers, so that all get code of the
/// same quality. A back end supplies the instructions and the calling convention.
class RegisterGenerator {
public:
    RegisterGenerator(Program& whole, const Target& machine, Assembly& assembly);
    virtual ~RegisterGenerator();

    /// `finish` may add lines that still belong to the procedure. Where the target optimises, the
    /// procedure may be generated several times, from `lay_out_frame` to `finish`.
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
    /// The frame pointer of a procedure around the running one; not with link variables.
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
    /// Gives offsets to the variables that are in the frame, now that the others have registers.
    virtual void lay_out_frame() {}
    /// From the procedure's label to its first statement.
    virtual void enter() = 0;
    /// What can wait until after the prelude: taking the frame's space, and saving registers.
    virtual void open_frame() {}
    /// Whether every procedure sets the frame pointer in `enter`.
    [[nodiscard]] virtual bool always_has_frame_pointer() const { return true; }
    /// A function's result is in register 0.
    virtual void leave() = 0;
    /// No tree is in a register. No operand holds a call, and none needs the last register.
    virtual void call(const Call& call) = 0;
    /// Register 0 holds the frame pointer of `outer`.
    virtual void unwind(const Procedure& outer, Label label) = 0;

    // What a back end with RegisterRules may ask
    [[nodiscard]] bool is_in_frame(const Variable& variable) const;
    [[nodiscard]] bool is_frame_open() const { return is_frame_open_; }
    /// Else the frame is reached by the stack pointer.
    [[nodiscard]] bool has_frame_pointer() const { return has_frame_pointer_; }
    /// The registers that the running procedure must restore for its caller, in rising order.
    [[nodiscard]] std::vector<Register> saved_registers() const;

    /// Computes an argument, and gives it to `put`.
    void pass(const Expr& argument, const std::function<void(const Operand&)>& put);
    /// Leaves each value in its register until the call.
    struct Passing {
        const Expr* value;
        Register reg;
        Phase phase;
    };
    void pass_in_registers(std::vector<Passing> waiting);
    /// The operand if it is in an allowed register, or else a copy that is.
    Operand in_register(const Operand& operand, RegisterSet allowed = any_register);
    /// An instruction has read the operand, so the registers that it took are free again.
    void consume(const Operand& operand);
    /// A back end says this of each register that it changes unasked, before it reads an operand.
    void overwrite(RegisterSet registers);

private:
    // register_generator.cpp
    void generate_body();
    void receive_arguments();
    void generate_statement(const Statement& statement);
    void generate_store(const Statement& statement);
    bool update_in_place(const Place& place, const Expr& value);
    void generate_branch(const Statement& statement);
    void generate_call(const Call& call);

    // register_trees.cpp
    Operand fetch(const Expr& expr);
    Operand fetch_in_register(const Expr& expr, RegisterSet allowed = any_register);
    Operand locate(const Place& place);
    bool locate_indexed(const Place& place, Operand& memory);
    void assign(Register reg, const Expr& expr);
    void compute(const Expr& expr, Register reg);
    bool add_by_address(const Expr& sum, Register reg);
    void generate_check(const Expr& check, Register reg);
    void copy(Register reg, const Operand& source);
    void claim(Register reg);
    [[nodiscard]] Register home_of(const Expr& expr) const;
    [[nodiscard]] RegisterSet homes_in(const Expr& expr) const;

    const Procedure* running_ = nullptr;
    std::unique_ptr<RegisterUse> registers_;
    bool has_frame_pointer_ = true;
    bool is_frame_open_ = false;
};

/// Gives variables offsets below `offset`, scalars nearest, and returns the lowest.
std::int64_t place_downwards(const std::vector<Variable*>& variables, std::int64_t offset);

/// The most words that one call passes, with its link and a count of further arguments.
std::int64_t most_argument_words(const Program& program);

} // namespace callsim::pascal
