#pragma once

#include "callsim/toolchain/pascal/front/checker.hpp"
#include "callsim/toolchain/pascal/front/scopes.hpp"

#include <optional>
#include <span>

namespace callsim::pascal {

/// Reads a program in one pass, by recursive descent, into the intermediate form.
class Parser {
public:
    Parser(Program& program, const Target& target);

    /// Reads the library's files, and then file 0.
    void parse();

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
    };
    struct Arm {
        std::int64_t low;
        std::int64_t high;
        Label label;
        Position at;
    };
    /// A predefined routine; a procedure gives a value with no type.
    struct Standard {
        enum class Use { anywhere, processes, library };

        std::string_view names;
        Value (Parser::*parse)(const Token&);
        bool is_function;
        Use use = Use::anywhere;
    };

    // declarations.cpp
    void parse_library();
    void parse_heading();
    void parse_declarations();
    void parse_body();
    void parse_labels();
    void parse_constants();
    void parse_types();
    void parse_variables();
    std::vector<Token> parse_names();
    Variable* add_variable(const Token& name, const Type& type);

    // routines.cpp
    void parse_routine();
    const Signature* parse_signature(bool is_function);
    void parse_parameters(Signature& signature);
    const Type* parse_parameter_type();
    Symbol& declare_routine(const Token& name, const Signature* signature);
    void declare_parameter(const Signature::Parameter& parameter);
    Variable* add_parameter(const std::string& name, Bank bank);
    Value parse_call(const Symbol& routine, const Token& name);
    void parse_argument(const Signature::Parameter& parameter, Call& call);
    void parse_routine_argument(const Signature& wanted, Call& call);
    const Expr* link_for(const Procedure& callee);

    // type_syntax.cpp
    const Type* parse_type();
    const Type* parse_type_name();
    const Type* parse_ordinal_type();
    const Type* parse_enumeration();
    const Type* parse_array(bool is_packed);
    const Type* parse_set();
    const Type* parse_pointer();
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
    void parse_while();
    void parse_repeat();
    void parse_for();
    void parse_with();
    void assign(const Value& variable, const Value& value);
    void require_changeable(const Value& variable) const;
    Statement& emit(Statement statement);
    void emit_label(Label label) { emit({.kind = Statement::Kind::label, .label = label}); }
    void emit_jump(Label label) { emit({.kind = Statement::Kind::jump, .label = label}); }
    void emit_branch(const Expr* condition, bool sense, Label label);
    void evaluate(const Expr* expr) { emit({.kind = Statement::Kind::evaluate, .left = expr}); }
    const Expr* keep(const Expr* value);
    Value pin(const Value& variable);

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
    Value parse_factor();
    Value parse_number();
    Value parse_set_constructor();
    Value parse_name(const Token& name);
    Value parse_extra(const Symbol& extras, const Token& name);
    Value parse_selectors(Value value);
    Value parse_constant();
    Value parse_variable();
    const Expr* parse_ordinal(const Type* type) {
        return Checker::ordinal(parse_expression(), type);
    }
    std::optional<Value> field_of(const Value& record, const Token& name);
    std::optional<Value> with_field(const Token& name);
    static Value limited(Value value);

    // standard.cpp
    static std::span<const Standard> standards();
    void declare_standard_names();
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
    bool accept_file(std::string_view file);
    void parse_file_arguments(std::string_view file, const std::function<void()>& parse_item);
    Value parse_write(const Token& name);
    void parse_write_item();
    Value parse_read(const Token& name);
    Value parse_file_routine(const Token& name);
    Value parse_file_buffer(const Token& name);

    // extensions.cpp
    void declare_extensions();
    void declare_intrinsics();
    Value parse_length(const Token& name);
    Value parse_start(const Token& name);
    Value parse_coroutine_routine(const Token& name);
    Value parse_primitive(const Token& name);
    Value parse_intrinsic(const Token& name);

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
    std::vector<std::pair<Type*, Token>> open_pointers_;
    std::deque<UserLabel> labels_;
    std::vector<Region> regions_;
    std::vector<Value> withs_;
    std::vector<const Variable*> loop_variables_;
    std::map<std::string_view, const Type*> extension_types_;
    Variable* main_frame_ = nullptr;
};

} // namespace callsim::pascal
