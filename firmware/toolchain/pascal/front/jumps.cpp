// Labels, goto and case.

#include "callsim/toolchain/pascal/front/dialects.hpp"
#include "callsim/toolchain/pascal/front/parser.hpp"

#include <algorithm>

namespace callsim::pascal {

Token Parser::parse_label_name() {
    if (lexer_.is_name()) {
        dialect().require("labels that are names", lexer_.at());
        return lexer_.take();
    }
    if (lexer_.peek().kind != Token::Kind::integer) {
        lexer_.fail_expecting("a label");
    }
    Token name = lexer_.take();
    name.text.erase(0, std::min(name.text.find_first_not_of('0'), name.text.size() - 1));
    return name;
}

Parser::UserLabel& Parser::parse_label() {
    const Token name = parse_label_name();
    const Symbol& symbol = scopes_.look_up(name);
    if (symbol.kind != Symbol::Kind::label) {
        throw CompileError{name.at, "expected a label"};
    }
    return labels_[symbol.number];
}

void Parser::define_label(std::size_t region) {
    const Position at = lexer_.at();
    UserLabel& label = parse_label();
    if (label.owner != &procedure() || label.region) {
        throw CompileError{at, "a label marks one statement, in the block that declares it"};
    }
    label.region = region;
    lexer_.expect(":");
    emit_label(label.label);
}

void Parser::parse_goto() {
    const Position at = lexer_.at();
    const std::size_t token = lexer_.count();
    UserLabel& label = parse_label();
    const bool leaves = label.owner != &procedure();
    label.gotos.push_back({at, token, leaves});
    if (!leaves) {
        return emit_jump(label.label);
    }
    // No static chain leads to the main program's frame, so it is kept in a global.
    const bool is_to_main = label.owner->level == 0;
    if (is_to_main && main_frame_ == nullptr) {
        main_frame_ = program_.globals.emplace_back(build_.variable({.name = {},
                                                                     .owner = label.owner,
                                                                     .bytes = target_.word_bytes,
                                                                     .bank = Bank::address,
                                                                     .is_global = true}));
    }
    emit({.kind = Statement::Kind::unwind,
          .label = label.label,
          .left = is_to_main ? build_.load(main_frame_) : build_.frame(label.owner),
          .procedure = label.owner});
}

void Parser::check_labels(std::size_t body_region) {
    for (const std::size_t index : block_->labels) {
        const UserLabel& label = labels_[index];
        for (const Goto& jump : label.gotos) {
            if (!label.region) {
                throw CompileError{jump.at, "no statement has the label " + label.name.text};
            }
            const Region& region = regions_[*label.region];
            if (jump.is_from_inside ? *label.region != body_region
                                    : jump.token < region.first || jump.token > region.last) {
                throw CompileError{jump.at, "a goto cannot lead into a structured statement"};
            }
        }
    }
}

void Parser::parse_case() {
    const Value given = parse_expression();
    const Value selector = check_.clamped(given);
    if (selector.type->is_string || selector.type->is_varying) {
        refuse_feature("case statements over strings", selector.at);
    }
    const Expr* value = keep(Checker::ordinal(selector));
    lexer_.expect("of");
    // The tests follow the arms, since the labels are known only then.
    const Label tests = build_.labels(3);
    const Label otherwise = tests + 1;
    const Label end = tests + 2;
    emit_jump(tests);
    const auto is_default = [this] { return lexer_.is("else") || lexer_.is_name("otherwise"); };
    std::vector<Arm> arms;
    do {
        parse_arm(selector.type, arms);
        emit_jump(end);
    } while (lexer_.accept(";") && !lexer_.is("end") && !is_default());

    std::ranges::stable_sort(arms, {}, &Arm::low);
    if (given.type->is_wide() && arms.front().low == target_.least_integer()) {
        throw CompileError{arms.front().at,
                           "the labels of this case statement must lie within maxint of 0"};
    }
    for (std::size_t i = 1; i < arms.size(); ++i) {
        if (arms[i].low <= arms[i - 1].high) {
            throw CompileError{arms[i].at, "this value already has a label in the case statement"};
        }
    }
    emit_label(tests);
    dispatch(value, arms, otherwise);
    emit_label(otherwise);
    if (is_default()) {
        lexer_.take();
        parse_sequence();
    } else if (check_.has_checks && dialect().case_must_match()) {
        emit({.kind = Statement::Kind::fail, .failure = Failure::no_case});
    }
    lexer_.expect("end");
    emit_label(end);
}

void Parser::parse_arm(const Type* type, std::vector<Arm>& arms) {
    const Label label = build_.labels();
    do {
        const Position at = lexer_.at();
        const std::int64_t low = Checker::ordinal(parse_constant(), type)->value;
        const std::int64_t high =
            lexer_.accept("..") ? Checker::ordinal(parse_constant(), type)->value : low;
        if (low > high) {
            throw CompileError{at, "this range is empty"};
        }
        arms.push_back({low, high, label, at});
    } while (lexer_.accept(","));
    lexer_.expect(":");
    emit_label(label);
    parse_branch();
}

/// A binary search, down to a few comparisons in a row.
void Parser::dispatch(const Expr* selector, std::span<const Arm> arms, Label otherwise) {
    const auto branch = [&](Relation relation, std::int64_t value, Label label) {
        emit_branch(build_.compare(relation, selector, build_.constant(value)), true, label);
    };
    constexpr std::size_t few = 4;
    if (arms.size() > few) {
        const Label upper = build_.labels();
        const std::size_t half = arms.size() / 2;
        branch(Relation::not_less, arms[half].low, upper);
        dispatch(selector, arms.first(half), otherwise);
        emit_label(upper);
        return dispatch(selector, arms.subspan(half), otherwise);
    }
    for (const Arm& arm : arms) {
        if (arm.low != arm.high) {
            branch(Relation::less, arm.low, otherwise);
        }
        branch(arm.low == arm.high ? Relation::equal : Relation::not_greater, arm.high, arm.label);
    }
    emit_jump(otherwise);
}

} // namespace callsim::pascal
