// Loops, and the rule that nothing may change the variable of a for statement.

#include "callsim/toolchain/pascal/front/parser.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::pascal {
namespace {

[[noreturn]] void refuse_threat(const Variable& control, const Procedure& changer, Position at) {
    throw CompileError{at, fmt::format("{} controls a for statement, so {} may not change it",
                                       quote(control.name), quote(changer.name))};
}

} // namespace

void Parser::emit_label(std::optional<Label> label) {
    if (label) {
        emit_label(*label);
    }
}

std::optional<Label> Parser::parse_loop_body(const Variable* control,
                                             const std::function<void()>& parse) {
    loops_.push_back({control});
    parse();
    const Loop loop = std::move(loops_.back());
    loops_.pop_back();
    emit_label(loop.next);
    return loop.end;
}

Value Parser::parse_loop_exit(const Token& name) {
    if (loops_.empty()) {
        throw CompileError{name.at, quote(name.spelling) + " stands in no loop"};
    }
    std::optional<Label>& label = name.text == "break" ? loops_.back().end : loops_.back().next;
    label = label ? label : build_.labels();
    emit_jump(*label);
    return {};
}

/// The test stands before the loop and again at its end, so a pass takes one jump.
void Parser::parse_while() {
    const Label head = build_.labels(2);
    const Expr* condition = parse_ordinal(check_.boolean);
    emit_branch(condition, false, head + 1);
    emit_label(head);
    lexer_.expect("do");
    const auto end = parse_loop_body(nullptr, [this] { parse_branch(); });
    emit_branch(condition, true, head);
    emit_label(head + 1);
    emit_label(end);
}

void Parser::parse_repeat() {
    const Label head = build_.labels();
    emit_label(head);
    const auto end = parse_loop_body(nullptr, [this] { parse_sequence(); });
    statement_at_ = lexer_.at();
    if (!lexer_.accept("until")) {
        lexer_.fail_expecting(R"(";" or "until")");
    }
    emit_branch(parse_ordinal(check_.boolean), false, head);
    emit_label(end);
}

void Parser::emit_for(Variable* control, const Expr* first, const Expr* last, int step,
                      const std::function<void()>& emit_body) {
    Statement loop{.kind = Statement::Kind::loop,
                   .label = build_.labels(3),
                   .left = first,
                   .right = last,
                   .place = {control},
                   .limit =
                       last->is_constant() ? nullptr : block_->temporaries.scalar(Bank::integer),
                   .step = step};
    emit(loop);
    emit_body();
    loop.kind = Statement::Kind::next;
    loop.left = nullptr;
    loop.right = last->is_constant() ? last : nullptr;
    emit(loop);
}

void Parser::parse_for() {
    const Token name = lexer_.expect_name();
    const Value control = parse_name(name);
    const Place place = control.is_variable ? Checker::place_of(control) : Place{};
    const Type& type = *control.type;
    if (place.variable == nullptr || with_field(name)) {
        throw CompileError{name.at, "a for statement needs a plain variable of an ordinal type"};
    }
    require_changeable(control);
    if (lexer_.is("in")) {
        return parse_for_in(control);
    }
    if (!type.is_ordinal() && !type.is_wide()) {
        Checker::mismatch(control, "a variable of an ordinal type");
    }
    // A global may be shared with loops elsewhere, as long as this one cannot reach them.
    for (const Procedure* changer : changers_[place.variable]) {
        if (dialect().guards_for_variables() && changer != &procedure() &&
            !place.variable->is_global && place.variable->owner == &procedure()) {
            refuse_threat(*place.variable, *changer, name.at);
        }
    }
    lexer_.expect(":=");
    const Value from = parse_expression();
    const int step = lexer_.accept("downto") ? -1 : (lexer_.expect("to"), 1);
    const Value to = parse_expression();
    lexer_.expect("do");
    if (type.is_wide()) {
        return parse_wide_for(control, from, to, step);
    }

    const Expr* first = Checker::ordinal(check_.narrowed(from), &type);
    const Expr* last = Checker::ordinal(check_.narrowed(to), &type);
    const Label skip = build_.labels();
    if (check_.in_range(first, type) != first || check_.in_range(last, type) != last) {
        // The bounds must fit the variable only if the loop runs.
        first = keep(first);
        last = keep(last);
        emit_branch(build_.compare(step > 0 ? Relation::greater : Relation::less, first, last),
                    true, skip);
        first = check_.in_range(first, type);
        last = check_.in_range(last, type);
    }
    std::optional<Label> end;
    emit_for(place.variable, first, last, step,
             [&] { end = parse_loop_body(place.variable, [this] { parse_branch(); }); });
    emit_label(skip);
    emit_label(end);
}

void Parser::parse_wide_for(const Value& control, const Value& first, const Value& last, int step) {
    const auto held = [this](const Value& bound) {
        Value copy = check_.variable({block_->temporaries.block(check_.int64->bytes)}, check_.int64,
                                     bound.at);
        assign(copy, bound);
        return copy;
    };
    const Value start = held(first);
    const Value limit = held(last);
    const Label head = build_.labels(2);
    emit_branch(check_.relate(step > 0 ? Relation::greater : Relation::less, start, limit).expr,
                true, head + 1);
    assign(control, limit); // to see that it fits
    fail_unless(check_.relate(Relation::equal, control, limit).expr, Failure::range);
    emit_label(head);
    assign(control, start);
    const auto end =
        parse_loop_body(Checker::place_of(control).variable, [this] { parse_branch(); });
    emit_branch(check_.relate(Relation::equal, start, limit).expr, true, head + 1);
    assign(start, check_.operate("+", start, check_.whole_number(step, control.at)));
    emit_jump(head);
    emit_label(head + 1);
    emit_label(end);
}

/// Over the elements of an array or a string, the members of a set, or the values of a type.
void Parser::parse_for_in(const Value& control) {
    dialect().require("for-in loops", lexer_.take().at);
    Value whole = parse_type_or_value();
    const Type& type = *whole.type;
    lexer_.expect("do");
    if (whole.expr == nullptr ? !type.is_ordinal()
                              : !type.is_array() && type.kind != Type::Kind::set) {
        Checker::mismatch(whole, "an array, a string, a set or an ordinal type");
    }
    whole.expr = whole.expr != nullptr ? keep(whole.expr) : nullptr;
    const bool is_counted =
        type.is_varying || type.kind == Type::Kind::dynamic || type.kind == Type::Kind::open;
    const Expr* first = build_.constant(type.is_varying ? 1 : type.low);
    const Expr* last = !is_counted ? build_.constant(type.high)
                                   : build_.binary(Op::subtract, check_.length_of(whole),
                                                   build_.constant(type.is_varying ? 0 : 1));
    Variable* counter = block_->temporaries.scalar(Bank::integer);
    const Value index{type.is_array()                                    ? type.index
                      : whole.expr != nullptr && type.element != nullptr ? type.element
                      : whole.expr != nullptr                            ? control.type
                                                                         : &type,
                      build_.load(counter), whole.at};
    std::optional<Label> end;
    emit_for(counter, first, last, 1, [&] {
        const Label passed_over = build_.labels();
        if (type.kind == Type::Kind::set) {
            emit_branch(check_.contains(index, {&type, whole.expr}).expr, false, passed_over);
        }
        assign(control, type.is_array() ? check_.element(whole, index) : index);
        end = parse_loop_body(nullptr, [this] { parse_branch(); });
        emit_label(passed_over);
    });
    emit_label(end);
}

/// Refuses a call inside a for statement that can lead to a change of its variable.
void Parser::note_mention(const Procedure& callee, Position at) {
    if (callee.is_library() || !dialect().guards_for_variables()) {
        return;
    }
    mentions_[&procedure()].insert(&callee);
    for (Loop& loop : loops_) {
        const std::set<const Procedure*>& changers = changers_[loop.control];
        if (loop.control == nullptr || changers.size() < 2) {
            continue;
        }
        for (std::vector waiting{&callee}; !waiting.empty();) {
            const Procedure* next = waiting.back();
            waiting.pop_back();
            if (next != &procedure() && changers.contains(next)) {
                refuse_threat(*loop.control, *next, at);
            }
            if (loop.harmless.insert(next).second) {
                waiting.insert(waiting.end(), mentions_[next].begin(), mentions_[next].end());
            }
        }
    }
}

} // namespace callsim::pascal
