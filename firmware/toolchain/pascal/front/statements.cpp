// Assignments, conditions and loops.

#include "callsim/toolchain/pascal/front/dialects.hpp"
#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <algorithm>
#include <utility>

namespace callsim::pascal {

Statement& Parser::emit(Statement statement) {
    statement.at = statement_at_;
    return procedure().body.emplace_back(statement);
}

void Parser::emit_branch(const Expr* condition, bool sense, Label label) {
    emit({.kind = Statement::Kind::branch,
          .label = label,
          .left = sense ? condition : build_.unary(Op::logical_not, condition, Bank::integer)});
}

/// The value as it is now, for the rest of the statement.
const Expr* Parser::keep(const Expr* value) {
    if (value->is_constant()) {
        return value;
    }
    Variable* kept = block_->temporaries.scalar(value->bank);
    emit({.kind = Statement::Kind::store, .left = value, .place = {kept}});
    return build_.load(kept);
}

/// The variable that is meant now, for the rest of the statement.
Value Parser::pin(const Value& variable) {
    const Place place = Checker::place_of(variable);
    if (place.is_fixed()) {
        return variable;
    }
    return check_.variable({.base = keep(build_.address(place))}, variable.type, variable.at);
}

void Parser::parse_sequence() {
    const std::size_t region = regions_.size();
    regions_.push_back({lexer_.count()});
    do {
        parse_statement(region);
    } while (lexer_.accept(";"));
    regions_[region].last = lexer_.count();
}

/// A statement on its own, as after "then" or "do".
void Parser::parse_branch() {
    const std::size_t region = regions_.size();
    regions_.push_back({lexer_.count()});
    parse_statement(region);
    regions_[region].last = lexer_.count();
}

void Parser::parse_statement(std::size_t region) {
    const Nested nested{*this};
    const Position outer = std::exchange(statement_at_, lexer_.at());
    const std::size_t temporaries = block_->temporaries.mark();
    if (lexer_.peek().kind == Token::Kind::integer) {
        define_label(region);
        statement_at_ = lexer_.at();
    }
    if (lexer_.is_name()) {
        parse_simple_statement();
    } else if (lexer_.accept("begin")) {
        parse_sequence();
        if (!lexer_.accept("end")) {
            lexer_.fail_expecting(R"(";" or "end")");
        }
    } else if (lexer_.accept("if")) {
        parse_if();
    } else if (lexer_.accept("while")) {
        parse_while();
    } else if (lexer_.accept("repeat")) {
        parse_repeat();
    } else if (lexer_.accept("for")) {
        parse_for();
    } else if (lexer_.accept("case")) {
        parse_case();
    } else if (lexer_.accept("with")) {
        parse_with();
    } else if (lexer_.accept("goto")) {
        parse_goto();
    }
    block_->temporaries.release(temporaries);
    statement_at_ = outer;
}

void Parser::parse_simple_statement() {
    const Token name = lexer_.take();
    const Symbol* symbol = with_field(name) ? nullptr : &scopes_.look_up(name);
    if (symbol != nullptr && symbol->kind == Symbol::Kind::standard) {
        parse_standard(*symbol, name, false);
        return;
    }
    const bool is_routine = symbol != nullptr && symbol->signature != nullptr;
    if (is_routine && symbol->signature->result == nullptr) {
        return evaluate(parse_call(*symbol, name).expr);
    }
    if (is_routine && !lexer_.is(":=")) {
        refuse_feature("calls of a function as a statement; its result must be used", name.at);
    }
    const Procedure* around = &procedure();
    while (is_routine && around != symbol->procedure) {
        if (around = around->parent; around == nullptr || symbol->procedure == nullptr) {
            throw CompileError{name.at, "a function's result can be set only inside it"};
        }
    }
    const Value variable =
        is_routine ? check_.variable({around->result}, symbol->signature->result, name.at)
                   : parse_selectors(parse_name(name));
    lexer_.expect(":=");
    require_changeable(variable);
    assign(variable, parse_expression());
}

void Parser::require_changeable(const Value& variable) const {
    if (!variable.is_variable) {
        throw CompileError{variable.at, "expected a variable, not a value"};
    }
    const Variable* whole = Checker::place_of(variable).variable;
    if (std::ranges::count(loop_variables_, whole) != 0) {
        throw CompileError{variable.at,
                           quote(whole->name) + " controls a for statement, and cannot be changed"};
    }
}

void Parser::assign(const Value& variable, const Value& value) {
    const Expr* source = check_.assignable(value, variable.type);
    const Place place = Checker::place_of(variable);
    if (variable.type->is_scalar()) {
        emit({.kind = Statement::Kind::store, .left = source, .place = place});
    } else {
        evaluate(check_.copy(place, source, *variable.type));
    }
}

/// A chain of "else if" is read in a loop, so it does not count as nesting.
void Parser::parse_if() {
    const Label end = build_.labels();
    do {
        statement_at_ = lexer_.at();
        const Label otherwise = build_.labels();
        emit_branch(parse_ordinal(check_.boolean), false, otherwise);
        lexer_.expect("then");
        parse_branch();
        if (!lexer_.accept("else")) {
            emit_label(otherwise);
            return emit_label(end);
        }
        emit_jump(end);
        emit_label(otherwise);
    } while (lexer_.accept("if"));
    parse_branch();
    emit_label(end);
}

/// The test stands before the loop and again at its end, so a pass takes one jump.
void Parser::parse_while() {
    const Label head = build_.labels(2);
    const Expr* condition = parse_ordinal(check_.boolean);
    emit_branch(condition, false, head + 1);
    emit_label(head);
    lexer_.expect("do");
    parse_branch();
    emit_branch(condition, true, head);
    emit_label(head + 1);
}

void Parser::parse_repeat() {
    const Label head = build_.labels();
    emit_label(head);
    parse_sequence();
    statement_at_ = lexer_.at();
    if (!lexer_.accept("until")) {
        lexer_.fail_expecting(R"(";" or "until")");
    }
    emit_branch(parse_ordinal(check_.boolean), false, head);
}

void Parser::parse_for() {
    const Token name = lexer_.expect_name();
    const Symbol& control = scopes_.look_up(name);
    if (control.kind != Symbol::Kind::variable || !control.type->is_ordinal() || with_field(name)) {
        throw CompileError{name.at, "a for statement needs a plain variable of an ordinal type"};
    }
    require_changeable(check_.variable({control.variable}, control.type, name.at));
    if (lexer_.is("in")) {
        refuse_feature("for-in loops", lexer_.at());
    }
    lexer_.expect(":=");
    const Expr* first = parse_ordinal(control.type);
    const int step = lexer_.accept("downto") ? -1 : (lexer_.expect("to"), 1);
    const Expr* last = parse_ordinal(control.type);
    lexer_.expect("do");

    const Label skip = build_.labels();
    if (check_.in_range(first, *control.type) != first ||
        check_.in_range(last, *control.type) != last) {
        // The bounds must fit the variable only if the loop runs.
        first = keep(first);
        last = keep(last);
        emit_branch(build_.compare(step > 0 ? Relation::greater : Relation::less, first, last),
                    true, skip);
        first = check_.in_range(first, *control.type);
        last = check_.in_range(last, *control.type);
    }
    Statement loop{.kind = Statement::Kind::loop,
                   .label = build_.labels(3),
                   .left = first,
                   .right = last,
                   .place = {control.variable},
                   .limit =
                       last->is_constant() ? nullptr : block_->temporaries.scalar(Bank::integer),
                   .step = step};
    emit(loop);
    loop_variables_.push_back(control.variable);
    parse_branch();
    loop_variables_.pop_back();
    loop.kind = Statement::Kind::next;
    loop.left = nullptr;
    loop.right = last->is_constant() ? last : nullptr;
    emit(loop);
    emit_label(skip);
}

void Parser::parse_with() {
    const Nested nested{*this};
    const Value record = parse_variable();
    if (record.type->kind != Type::Kind::record) {
        Checker::mismatch(record, "a record");
    }
    withs_.push_back(pin(record));
    if (lexer_.accept(",")) {
        parse_with();
    } else {
        lexer_.expect("do");
        parse_branch();
    }
    withs_.pop_back();
}

} // namespace callsim::pascal
