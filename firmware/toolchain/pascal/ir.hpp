#pragma once

// The intermediate form: for each procedure, a list of statements whose operands are trees.

#include "callsim/toolchain/pascal/source.hpp"

#include <deque>

namespace callsim::pascal {

struct Expr;
struct Procedure;

/// What a value is. Integers and addresses are a word wide, and reals 8 bytes.
enum class Bank : std::uint8_t { integer, real, address };

struct Variable {
    std::string name; ///< empty for the compiler's own
    Procedure* owner = nullptr;
    unsigned id = 0;
    std::int64_t bytes = 0; ///< whole words
    Bank bank = Bank::integer;
    bool is_scalar = true;
    bool is_global = false;
    bool is_parameter = false;
    std::string initial{}; ///< the bytes of a constant; any other global starts as zero

    // Found by the analysis.
    bool is_private = is_scalar; ///< only its owner uses it, by name: it may live in a register
    std::uint64_t uses = 0;      ///< weighted by the loops around them

    std::int64_t offset = 0; ///< in its frame; set by the back end

    bool is_link = false;              ///< its owner's static link
    bool is_changed_elsewhere = false; ///< another procedure sets it, or its address is taken
};

/// The address `&variable + base + index * scale + offset`; any of the three may be null.
struct Place {
    Variable* variable = nullptr;
    const Expr* base = nullptr;
    const Expr* index = nullptr;
    std::int64_t scale = 1;
    std::int64_t offset = 0;
    bool is_byte = false; ///< an unsigned byte lies there, not a whole value
    /// `base` includes the address of the variable's frame, so only its offset is left to add.
    bool is_in_base_frame = false;

    [[nodiscard]] bool is_fixed() const { return base == nullptr && index == nullptr; }
};

/// Signed. Addresses are only compared for equality.
enum class Relation : std::uint8_t { equal, unequal, less, not_less, greater, not_greater };

constexpr Relation opposite(Relation relation) {
    return static_cast<Relation>(static_cast<unsigned>(relation) ^ 1U);
}

/// The relation that holds with the operands exchanged.
constexpr Relation mirrored(Relation relation) {
    const auto code = static_cast<unsigned>(relation);
    return static_cast<Relation>(code < 2 ? code : code ^ 6U);
}

enum class Failure : std::uint8_t {
    range,
    index,
    nil,
    overflow,
    stack,
    division,
    modulus,
    no_case,
    heap,
    disposed,
    number,
    end_of_input,
    coroutine_end,
    domain,
    tracking,
    real_overflow,
    file_mode,
    long_string,
    assertion,
    error_exit,
    format,
};

std::string_view message_of(Failure failure);

/// What the run-time library cannot say in Pascal.
enum class Primitive : std::uint8_t {
    none,
    put_character, ///< (code)
    get_character, ///< -> a code, or -1 at the end of the input
    halt,
    heap_start, ///< -> address
    heap_end,   ///< -> address; at most maxint bytes after the start
    /// (area, bytes, procedure): the first transfer to the area calls the procedure, with a nil
    /// static link and its stack in the area; if it returns, that is Failure::coroutine_end.
    create,
    /// (from, to): saves the context in the first eight words of `from`, and resumes that of `to`.
    transfer,
    // Only where Target::has_processes; see docs/samson-instructions.md.
    self,
    resume,
    spawn,
    yield,
    wait,
    signal,
    lock,
    unlock,
    take,
    give,
    await,
    notify,
    send,
    receive,
    // Only where Target::has_x87. Reals are given by their addresses, and the result's comes last.
    real_add,
    real_subtract,
    real_multiply,
    real_divide,
    real_root,
    real_copy,
    real_from_integer,
    real_compare,  ///< -> the sign of the first less the second
    real_truncate, ///< -> an integer
};

/// One of `callee`, `code` and `primitive` is set.
struct Call {
    Procedure* callee = nullptr;
    const Expr* code = nullptr; ///< the address in a procedure parameter
    Primitive primitive = Primitive::none;
    const Expr* link = nullptr; ///< the static link; null if the callee takes none
    std::vector<const Expr*> arguments{};
    bool is_variadic = false; ///< once lowered, only where Target::stacks_extras
    std::vector<const Expr*> extras{};
    bool has_result = false;
    Bank result = Bank::integer;
    Position at{};
};

enum class Op : std::uint8_t {
    constant,  ///< `value`, or `real`
    load,      ///< what lies at `place`
    address,   ///< of `place`
    procedure, ///< the address of `procedure`
    frame,     ///< the frame pointer of `procedure`: the running one, or one around it
    call,
    check,         ///< `left`, after `failure` unless it lies in `low`..`high`
    check_nonzero, ///< `left`, after `failure` if it is 0 or nil
    // Of `left` and `right`. With `is_checked` an overflow fails; otherwise it wraps.
    add,
    subtract,
    multiply,
    divide,    ///< towards zero
    remainder, ///< with the sign of `left`
    bit_and,
    bit_or,
    bit_xor,
    shift_left,  ///< by a constant
    shift_right, ///< by a constant; `left` is not negative
    // Only a stack machine's back end meets these.
    modulo,  ///< never negative
    convert, ///< `left` in this node's bank; a real is cut towards zero
    round,
    square_root,
    negate,
    absolute,
    // No back end meets these.
    compare,
    logical_not,
    and_then,
    or_else,
    sequence, ///< computes `left`, stores it if there is a `place`, and gives `right`
};

struct Expr {
    Op op = Op::constant;
    Bank bank = Bank::integer;
    const Expr* left = nullptr;
    const Expr* right = nullptr;
    Place place{};
    std::int64_t value = 0;
    double real = 0;
    std::int64_t low = INT64_MIN; ///< what is known of an integer's value
    std::int64_t high = INT64_MAX;
    Procedure* procedure = nullptr;
    const Call* call = nullptr;
    Relation relation = Relation::equal;
    Failure failure = Failure::range;
    bool is_checked = false;
    bool has_call = false;
    unsigned height = 1;
    unsigned need = 1; ///< registers, once lowered

    [[nodiscard]] bool is_constant() const { return op == Op::constant; }
    /// The variable that it loads from, if that is all it does.
    [[nodiscard]] Variable* variable() const {
        return op == Op::load && place.is_fixed() ? place.variable : nullptr;
    }
    /// Nothing is computed: as an argument or a result, it is only passed.
    [[nodiscard]] bool is_plain() const { return op <= Op::frame && place.is_fixed(); }
    /// A register machine can use it as it is, without a register.
    [[nodiscard]] bool is_operand() const {
        return is_constant() || (op == Op::load && place.is_fixed() && !place.is_byte);
    }
};

/// Unique in the program.
using Label = unsigned;

struct Statement {
    enum class Kind : std::uint8_t {
        label,
        jump,
        branch,   ///< to `label` if `left relation right`; before lowering, if `left` is true
        store,    ///< `left` at `place`; the value is computed first
        evaluate, ///< `left`, for its effect or its checks
        fail,
        unwind, ///< to `label` in `procedure`, whose frame is `left`
        leave,  ///< `left` is a function's result; unless optimised, a body has one, at its end
        // A for statement: `place` goes from `left` to `right` by `step`, and `limit` is there to
        // hold `right`. It owns three labels from `label` on: the first is at its body, and the
        // third after it. Lowering expands both, unless the machine has a loop instruction.
        loop,
        next,
    };

    Kind kind;
    Position at{};
    Label label = 0;
    const Expr* left = nullptr;
    const Expr* right = nullptr;
    Relation relation = Relation::equal;
    Place place{};
    Failure failure = Failure::range;
    Procedure* procedure = nullptr;
    Variable* limit = nullptr;
    int step = 1;
    bool is_saving = false; ///< a store that keeps a value over a call
};

struct Procedure {
    std::string name;
    unsigned id = 0;
    Position at{};
    Procedure* parent = nullptr;
    unsigned level = 0;                  ///< 0 for the main program
    std::vector<Variable*> parameters{}; ///< scalars, in the order of a call's arguments
    std::vector<Variable*> locals{};
    Variable* result = nullptr; ///< among the locals
    /// Where a variadic procedure's further arguments lie, at rising addresses, and how many they
    /// are. With Target::stacks_extras these are locals that the entry code sets.
    Variable* extras = nullptr;
    Variable* extra_count = nullptr;
    std::vector<Statement> body{};

    // Found by the analysis.
    bool has_link = false;         ///< takes a static link: it is nested, or passed as a parameter
    bool is_leaf = true;           ///< calls nothing but primitives other than `transfer`
    bool shares_frame = false;     ///< an inner procedure may be given its frame pointer
    bool is_unwind_target = false; ///< a goto leads here from an inner procedure

    Variable* link = nullptr; ///< of a nested procedure, with Target::has_link_variables
    /// The first statements, which return at once or go on to the rest. They call nothing, and of
    /// the procedure's own variables they only read parameters, so they need no frame.
    std::size_t prelude = 0;

    [[nodiscard]] bool is_library() const { return at.file != 0; }
};

/// After the analysis, the two lists hold only what the program can reach.
struct Program {
    std::vector<SourceFile> files;
    std::vector<Procedure*> procedures; ///< the main program is the first
    std::vector<Variable*> globals;
    bool uses_heap = false;
    bool uses_coroutines = false;
    Label labels = 0;
    bool uses_x87 = false;
    std::vector<std::pair<Position, std::string>> warnings{};

    std::deque<Procedure> procedure_store;
    std::deque<Variable> variable_store;
    std::deque<Expr> expr_store;
    std::deque<Call> call_store;

    [[nodiscard]] Procedure& main() const { return *procedures.front(); }
};

/// Calls `visit` with each tree directly under a node, in the order of evaluation.
template <typename Visit>
void for_each_operand(const Expr& expr, const Visit& visit) {
    const auto visit_all = [&](const auto& operands) {
        for (const Expr* operand : operands) {
            if (operand != nullptr) {
                visit(*operand);
            }
        }
    };
    visit_all(std::initializer_list<const Expr*>{expr.place.base, expr.place.index, expr.left,
                                                 expr.right});
    if (expr.call != nullptr) {
        visit_all(expr.call->arguments);
        visit_all(expr.call->extras);
        visit_all(std::initializer_list<const Expr*>{expr.call->link, expr.call->code});
    }
}

/// Calls `visit` with every node of a tree, which may be null.
template <typename Visit>
void for_each_node(const Expr* tree, const Visit& visit) {
    if (tree != nullptr) {
        visit(*tree);
        for_each_operand(*tree, [&](const Expr& operand) { for_each_node(&operand, visit); });
    }
}

template <typename Visit>
void for_each_node(const Statement& statement, const Visit& visit) {
    for (const Expr* tree :
         {statement.left, statement.right, statement.place.base, statement.place.index}) {
        for_each_node(tree, visit);
    }
}

} // namespace callsim::pascal
