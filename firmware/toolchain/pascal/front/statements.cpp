// Assignments, calls and conditions.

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
    Value pinned = check_.variable({.base = keep(build_.address(place)), .is_byte = place.is_byte},
                                   variable.type, variable.at);
    pinned.length = variable.length;
    return pinned;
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
    const Symbol* named = lexer_.is_name() ? scopes_.find(lexer_.peek().text) : nullptr;
    if (lexer_.peek().kind == Token::Kind::integer ||
        (named != nullptr && named->kind == Symbol::Kind::label)) {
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
    const Symbol* symbol = with_field(name) ? nullptr : scopes_.find(name.text);
    if (symbol != nullptr && symbol->kind == Symbol::Kind::standard) {
        parse_standard(scopes_.look_up(name), name, false);
        return;
    }
    if (symbol == nullptr || symbol->signature == nullptr) {
        const Value target = parse_selectors(parse_name(name));
        if (target.type == nullptr) {
            return evaluate(target.expr);
        }
        return target.type->signature != nullptr && !lexer_.is(":=")
                   ? evaluate(parse_indirect_call(target).expr)
                   : parse_assignment(target);
    }
    const bool is_function = symbol->signature->result != nullptr;
    if (is_function && (lexer_.is(":=") || lexer_.is("[") || lexer_.is(".") || lexer_.is("^") ||
                        lexer_.is("+="))) {
        const Symbol* result = result_of(*symbol);
        if (result == nullptr) {
            throw CompileError{name.at, "a function's result can be set only inside it"};
        }
        return parse_assignment(parse_selectors(variable_of(*result, name.at)));
    }
    if (is_function) {
        dialect().require("calls of a function as a statement", name.at);
    }
    evaluate(parse_call(scopes_.look_up(name), name).expr);
}

void Parser::parse_assignment(const Value& variable) {
    for (const std::string symbol : {"+", "-", "*", "/"}) {
        if (lexer_.is(symbol + "=")) {
            dialect().require("compound assignments", lexer_.take().at);
            require_changeable(variable);
            const Value pinned = pin(variable);
            return assign(pinned, check_.operate(symbol, pinned, parse_expression()));
        }
    }
    lexer_.expect(":=");
    require_changeable(variable);
    assign(variable, parse_value_for(*variable.type));
}

void Parser::require_changeable(const Value& variable) {
    if (!variable.is_variable) {
        throw CompileError{variable.at, "expected a variable, not a value"};
    }
    Place place = Checker::place_of(variable);
    const Variable* whole = place.variable;
    if (whole != nullptr && std::ranges::count(loops_, whole, &Loop::control) != 0) {
        throw CompileError{variable.at,
                           quote(whole->name) + " controls a for statement, and cannot be changed"};
    }
    // An open array is changed through the parameter that holds its address.
    while (place.variable == nullptr &&
           (place.base->op == Op::address || place.base->op == Op::load)) {
        place = place.base->place;
    }
    if (place.variable != nullptr) {
        changers_[place.variable].insert(&procedure());
    }
}

void Parser::assign(const Value& variable, const Value& value) {
    if (variable.type->kind == Type::Kind::open) {
        throw CompileError{variable.at, "an open array cannot be assigned as a whole"};
    }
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

void Parser::parse_with() {
    const Nested nested{*this};
    const Value record = parse_expression();
    if (record.type->kind != Type::Kind::record) {
        Checker::mismatch(record, "a record");
    }
    if (record.is_variable) {
        require_changeable(record);
    }
    withs_.emplace_back(pin(record)).is_variable = record.is_variable;
    if (lexer_.accept(",")) {
        parse_with();
    } else {
        lexer_.expect("do");
        parse_branch();
    }
    withs_.pop_back();
}

} // namespace callsim::pascal
