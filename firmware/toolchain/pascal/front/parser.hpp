#pragma once

#include "callsim/toolchain/pascal/front/checker.hpp"
#include "callsim/toolchain/pascal/front/scopes.hpp"

#include <optional>
#include <span>

namespace callsim::pascal {

/// Reads a program in one pass, by recursive descent, into the intermediate form.
class Parser {
public:
    Parser(Program& program, const Target& target, Dialect dialect = Dialect{});

    /// Reads the library's files, and then file 0.
    void parse();
    /// Whether what has been read of the program could not be standard Pascal.
    [[nodiscard]] bool is_plainly_turbo() const;

private:
    /// Counts a level of nesting for as long as it lives.
    class Nested {
    public:
        explicit Nested(Parser& parser);
        ~Nested() { --depth_; }
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;

    private:
        unsigned& depth_;
    };

    struct Goto {
        Position at;
        std::size_t token;
        bool is_from_inside; ///< an inner procedure
    };
    struct UserLabel {
        Token name;
        Procedure* owner;
        Label label;
        std::optional<std::size_t> region{};
        std::vector<Goto> gotos{};
    };
    /// The tokens of the statements from which a goto may reach a label among them.
    struct Region {
        std::size_t first;
        std::size_t last = 0;
    };
    struct Block {
        Procedure& procedure;
        Temporaries temporaries;
        std::vector<std::size_t> labels{};
        std::vector<const Symbol*> routines{};
        std::int64_t bytes = 0;
        Block* outer = nullptr;
        const Symbol* result = nullptr;
        std::optional<Label> exit{};
        std::vector<const Expr*> clean_ups{}; ///< evaluated at its end
    };
    /// The labels of `break` and `continue`, once they are wanted.
    struct Loop {
        const Variable* control = nullptr;
        std::optional<Label> end{};
        std::optional<Label> next{};
        std::set<const Procedure*> harmless{}; ///< they cannot change the control variable
    };
    /// A call whose arguments are being read.
    struct OpenCall {
        Call call;
        std::vector<Expr> write_backs{}; ///< of bytes that were lent to it as words
    };
    struct Arm {
        std::int64_t low;
        std::int64_t high;
        Label label;
        Position at;
    };
    /// A predefined routine; a procedure gives a value with no type.
    struct Standard {
        enum class Use { anywhere, processes, library, turbo };

        std::string_view names;
        Value (Parser::*parse)(const Token&);
        bool is_function;
        Use use = Use::anywhere;
    };

    // declarations.cpp
    void parse_library();
    void parse_heading();
    void parse_units();
    void use_unit(const Token& name);
    void parse_declarations();
    void parse_body();
    void parse_labels();
    void parse_constants();
    void parse_types();
    void parse_variables();
    std::vector<Token> parse_names();
    Variable* add_variable(const Token& name, const Type& type);
    void prepare(const Value& variable);
    void warn(Position at, std::string message);

    // initial_values.cpp
    void parse_typed_constant(const Token& name);
    void parse_initial_value(const Value& variable);
    void parse_initial_record(const Value& record);

    // routines.cpp
    void parse_routine();
    const Signature* parse_signature(bool is_function);
    void parse_parameters(Signature& signature);
    const Type* parse_parameter_type();
    Symbol& declare_routine(const Token& name, const Signature* signature);
    void declare_parameter(const Signature::Parameter& parameter);
    Variable* add_parameter(const std::string& name, Bank bank);
    Symbol* forward_routine(const Token& name, const Signature* signature);
    bool parse_directives();
    void parse_routine_block(const Symbol& routine, const Token& name);
    void declare_result(const Type& type, const Token& name);
    void copy_changed_arrays(const Signature& signature, std::size_t first_statement);

    // calls.cpp
    Value parse_call(const Symbol& routine, const Token& name);
    Value parse_indirect_call(const Value& routine);
    Value parse_arguments(OpenCall open, const Signature& signature, const Token& name);
    Value parse_overloaded_call(const Symbol& routine, const Token& name);
    Value finish_call(OpenCall open, const Signature& signature);
    OpenCall begin_call(const Symbol& routine, Position at);
    void parse_argument(const Signature::Parameter& parameter, OpenCall& open);
    void pass(const Value& argument, const Signature::Parameter& parameter, OpenCall& open);
    void pass_array(const Value& array, const Type& wanted, Call& call);
    void pass_variable(const Value& variable, const Type* wanted, OpenCall& open);
    void parse_array_argument(const Type& wanted, Call& call);
    void parse_routine_argument(const Signature& wanted, Call& call);
    /// An expression or, if the type is a routine's, the name of one.
    Value parse_value_for(const Type& type);
    const Expr* link_for(const Procedure& callee);

    // type_syntax.cpp
    const Type* parse_type();
    const Type* parse_type_name();
    const Type* parse_ordinal_type();
    const Type* parse_enumeration();
    const Type* parse_array(bool is_packed);
    const Type* parse_set();
    const Type* parse_pointer();
    const Type* parse_routine_type();
    std::int64_t parse_fields(Type& record, std::int64_t offset);
    std::int64_t parse_variants(Type& record, std::int64_t offset);
    std::int64_t add_field(Type& record, const Token& name, const Type* type, std::int64_t offset);
    void resolve_pointers();

    // statements.cpp
    void parse_sequence();
    void parse_branch();
    void parse_statement(std::size_t region);
    void parse_simple_statement();
    void parse_if();
    void parse_assignment(const Value& variable);
    void parse_with();
    void assign(const Value& variable, const Value& value);
    void require_changeable(const Value& variable);
    Statement& emit(Statement statement);
    void emit_label(Label label) { emit({.kind = Statement::Kind::label, .label = label}); }
    void emit_jump(Label label) { emit({.kind = Statement::Kind::jump, .label = label}); }
    void emit_branch(const Expr* condition, bool sense, Label label);
    void evaluate(const Expr* expr) { emit({.kind = Statement::Kind::evaluate, .left = expr}); }
    const Expr* keep(const Expr* value);
    Value pin(const Value& variable);

    // loops.cpp
    void parse_while();
    void parse_repeat();
    void parse_for();
    void parse_for_in(const Value& control);
    void parse_wide_for(const Value& control, const Value& first, const Value& last, int step);
    void emit_for(Variable* control, const Expr* first, const Expr* last, int step,
                  const std::function<void()>& emit_body);
    /// Gives the label that `break` has jumped to, for the caller to place after the loop.
    std::optional<Label> parse_loop_body(const Variable* control,
                                         const std::function<void()>& parse);
    void emit_label(std::optional<Label> label);
    Value parse_loop_exit(const Token& name);
    void note_mention(const Procedure& callee, Position at);

    // jumps.cpp
    Token parse_label_name();
    UserLabel& parse_label();
    void define_label(std::size_t region);
    void parse_goto();
    void check_labels(std::size_t body_region);
    void parse_case();
    void parse_arm(const Type* type, std::vector<Arm>& arms);
    void dispatch(const Expr* selector, std::span<const Arm> arms, Label otherwise);

    // expressions.cpp
    Value parse_expression();
    Value parse_simple_expression();
    Value parse_term();
    Value parse_power();
    Value parse_factor();
    Value parse_number();
    Value parse_set_constructor();
    Value parse_name(const Token& name);
    Value parse_extra(const Symbol& extras, const Token& name);
    Value parse_cast(const Type* type, const Token& name);
    Value parse_address();
    Value variable_of(const Symbol& symbol, Position at);
    /// Null unless the routine's body is being read.
    [[nodiscard]] const Symbol* result_of(const Symbol& routine) const;
    bool is_turbo_operator(std::string_view name);
    Value parse_selectors(Value value);
    /// In a type, an "=" after it would begin an initial value.
    Value parse_constant(bool may_compare = false);
    Value parse_variable();
    const Expr* parse_ordinal(const Type* type) {
        return Checker::ordinal(check_.narrowed(parse_expression()), type);
    }
    std::optional<Value> field_of(const Value& record, const Token& name);
    std::optional<Value> with_field(const Token& name);
    static Value limited(Value value);

    // standard.cpp
    static std::span<const Standard> standards();
    void declare_standard_names();
    void declare_type(std::string_view names, const Type* type, bool is_turbo = false);
    void declare_constant(std::string_view name, const Value& value, bool is_turbo = false);
    void declare_standard(std::string_view names, const Symbol& symbol);
    void declare_routines(Standard::Use use, const std::string& why_not = {});
    Value parse_standard(const Symbol& symbol, const Token& name, bool wants_value);
    Value parse_only_argument();
    Value parse_ordinal_function(const Token& name);
    Value parse_numeric_function(const Token& name);
    Value parse_real_function(const Token& name);
    Value parse_allocation(const Token& name);
    Value parse_packing(const Token& name);

    // text_io.cpp
    using ItemParser = std::function<void(const Value& file, const Value& item)>;
    void parse_file_arguments(bool writes, bool ends_line, const ItemParser& parse_item);
    void on_text_file(const Value& file, bool writes, const std::function<void()>& emit_calls);
    Value parse_write(const Token& name);
    const Expr* parse_format(const Value& item, bool keeps);
    void warn_of_digits(const Value& item, const Expr* width, const Expr* places);
    Value parse_read(const Token& name);
    void read_text(const Value& file, const Value& variable);

    // files.cpp
    const Type* parse_file_type();
    const Type* text_type();
    Value console_file(const Token& name);
    Value without_console(const Value& file, bool writes);
    [[nodiscard]] static bool is_console(const Value& file) { return file.expr == nullptr; }
    const Expr* file_operation(const std::string& name, const Value& file);
    Value parse_file_routine(const Token& name);
    Value file_buffer(const Value& file);

    // turbo_routines.cpp
    void declare_turbo_names();
    std::vector<Value> parse_values(const Token& name, std::size_t least, std::size_t most);
    Value parse_step(const Token& name);
    Value parse_exit(const Token& name);
    Value parse_halt(const Token& name);
    void fail_unless(const Expr* condition, Failure failure);
    Value parse_assert(const Token& name);
    Value parse_assigned(const Token& name);
    Value parse_set_change(const Token& name);
    Value parse_str(const Token& name);
    Value parse_val(const Token& name);
    Value parse_format_call(const Token& name);

    // turbo_data.cpp
    Value parse_type_or_value();
    Value parse_bound(const Token& name);
    Value parse_size(const Token& name);
    Value parse_setlength(const Token& name);
    void set_lengths(const Value& array, std::span<const Value> lengths);
    Value parse_string_routine(const Token& name);
    Value parse_fill(const Token& name);
    Value parse_move(const Token& name);
    const Expr* stored_bytes(const Value& variable, const Value& turbo_count);

    // extensions.cpp
    void declare_extensions();
    void declare_intrinsics();
    Value parse_length(const Token& name);
    Value parse_start(const Token& name);
    Value parse_coroutine_routine(const Token& name);
    Value parse_primitive(const Token& name);
    Value parse_intrinsic(const Token& name);

    [[nodiscard]] Dialect& dialect() { return lexer_.dialect; }
    [[nodiscard]] Procedure& procedure() const { return block_->procedure; }

    Program& program_;
    const Target& target_;
    Checker check_;
    Builder& build_;
    Lexer lexer_;
    Scopes scopes_;
    Block* block_ = nullptr;
    unsigned depth_ = 0;
    Position statement_at_;
    std::deque<Signature> signatures_;
    std::deque<Symbol> results_;
    std::deque<Value> default_arguments_;
    std::vector<std::pair<Type*, Token>> open_pointers_;
    std::deque<UserLabel> labels_;
    std::vector<Region> regions_;
    std::vector<Value> withs_;
    std::vector<Loop> loops_;
    /// The procedures that may change each variable, and those that each procedure names.
    std::map<const Variable*, std::set<const Procedure*>> changers_;
    std::map<const Procedure*, std::set<const Procedure*>> mentions_;
    std::map<std::string, Scopes::Names> units_;
    std::map<std::string, Symbol> library_names_;
    const Type* text_ = nullptr;
    bool has_long_integers_ = false; ///< so a literal may be more than maxint
    bool is_in_program_ = false;
    bool has_pi_ = false;
    std::optional<Position> first_sine_; ///< or cosine
    bool has_standard_heading_ = false;  ///< it names its files, and no unit follows
    std::map<std::string_view, const Type*> extension_types_;
    Variable* main_frame_ = nullptr;
};

} // namespace callsim::pascal
