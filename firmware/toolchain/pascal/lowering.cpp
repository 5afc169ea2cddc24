#include "callsim/toolchain/pascal/lowering.hpp"

#include "callsim/toolchain/pascal/builder.hpp"

#include <bit>
#include <span>
#include <utility>

namespace callsim::pascal {
namespace {

/// Whether no call can change its value.
bool is_stable(const Expr& expr) {
    bool result =
        expr.op != Op::call &&
        (expr.op != Op::load || (expr.place.is_fixed() && expr.place.variable->is_private));
    for_each_operand(expr, [&](const Expr& operand) { result = result && is_stable(operand); });
    return result;
}

bool commutes(Op op) {
    return op == Op::add || op == Op::multiply || op == Op::compare ||
           (op >= Op::bit_and && op <= Op::bit_xor);
}

class Lowering {
public:
    Lowering(Builder& build, const Target& target, Procedure& procedure)
        : build_{build}, target_{target}, procedure_{procedure}, temporaries_{build, procedure} {}

    void run() {
        for (const Statement& statement : procedure_.body) {
            at_ = statement.at;
            lower_statement(statement);
            temporaries_.release(0);
        }
        procedure_.body = std::move(body_);
    }

private:
    using Kind = Statement::Kind;

    void emit(Statement statement) {
        statement.at = at_;
        body_.push_back(statement);
    }

    void mark(Label label) { emit({.kind = Kind::label, .label = label}); }

    void lower_statement(Statement statement) {
        switch (statement.kind) {
        case Kind::branch:
            return branch(statement.left, true, statement.label);
        case Kind::store:
            return store(statement.place, statement.left);
        case Kind::loop:
            return begin_loop(statement);
        case Kind::next:
            return end_loop(statement);
        case Kind::evaluate:
            return evaluate(statement.left);
        default:
            statement.left = statement.left != nullptr ? value(statement.left) : nullptr;
            emit(statement);
        }
    }

    void evaluate(const Expr* expr) {
        if (expr = value(expr); !expr->is_operand()) {
            emit({.kind = Kind::evaluate, .left = expr});
        }
    }

    void store(const Place& to, const Expr* source) {
        Place place = addressable(to);
        operands({&source, &place.base, &place.index});
        emit({.kind = Kind::store, .left = source, .place = place});
    }

    const Expr* limit_of(const Statement& loop) {
        return loop.limit != nullptr ? build_.load(loop.limit) : loop.right;
    }

    /// The variable never passes the limit, so a loop up to maxint does not overflow.
    void begin_loop(const Statement& loop) {
        const Expr* control = build_.load(loop.place, Bank::integer);
        const Expr* first = loop.left;
        if (loop.limit != nullptr) {
            first = stable(value(first));
            store({loop.limit}, loop.right);
        }
        store(loop.place, first);
        branch(build_.compare(loop.step > 0 ? Relation::greater : Relation::less,
                              first->is_constant() ? first : control, limit_of(loop)),
               true, loop.label + 2);
        emit({.kind = Kind::jump, .label = loop.label + 1});
        mark(loop.label);
        store(loop.place,
              build_.binary(loop.step > 0 ? Op::add : Op::subtract, control, build_.constant(1)));
        mark(loop.label + 1);
    }

    void end_loop(const Statement& loop) {
        branch(build_.compare(loop.step > 0 ? Relation::less : Relation::greater,
                              build_.load(loop.place, Bank::integer), limit_of(loop)),
               true, loop.label);
        mark(loop.label + 2);
    }

    /// Jumps if the condition has the given value.
    void branch(const Expr* condition, bool sense, Label label) {
        if (condition->is_constant()) {
            if ((condition->value != 0) == sense) {
                emit({.kind = Kind::jump, .label = label});
            }
        } else if (condition->op == Op::logical_not) {
            branch(condition->left, !sense, label);
        } else if (condition->op == Op::and_then || condition->op == Op::or_else) {
            const bool decides = condition->op == Op::or_else;
            const Label after = build_.labels();
            branch(condition->left, decides, decides == sense ? label : after);
            branch(condition->right, sense, label);
            mark(after);
        } else if (condition->op == Op::sequence) {
            begin_sequence(*condition);
            branch(condition->right, sense, label);
        } else if (condition->op == Op::compare) {
            const Expr test = pair(*condition);
            emit({.kind = Kind::branch,
                  .label = label,
                  .left = test.left,
                  .right = test.right,
                  .relation = sense ? test.relation : opposite(test.relation)});
        } else {
            branch(build_.compare(Relation::unequal, condition, build_.constant(0)), sense, label);
        }
    }

    void begin_sequence(const Expr& sequence) {
        if (sequence.place.variable != nullptr) {
            store(sequence.place, sequence.left);
        } else {
            evaluate(sequence.left);
        }
    }

    Variable* temporary(Bank bank) {
        Variable* variable = temporaries_.scalar(bank);
        variable->uses += 2;
        return variable;
    }

    /// Computes a lowered tree before the statement at `position`.
    const Expr* hoist(const Expr* expr, std::size_t position, bool is_saving = false) {
        Variable* kept = temporary(expr->bank);
        body_.insert(body_.begin() + static_cast<std::ptrdiff_t>(position),
                     {.kind = Kind::store,
                      .at = at_,
                      .left = expr,
                      .place = {kept},
                      .is_saving = is_saving});
        return build_.load(kept);
    }

    const Expr* stable(const Expr* expr, bool is_saving = false) {
        return is_stable(*expr) ? expr : hoist(expr, body_.size(), is_saving);
    }

    /// Lowers the operands of one operation, each of which holds a register while the rest are
    /// computed. Arguments on a register machine do not: each is put away at once.
    void operands(const std::vector<const Expr**>& list, bool are_put_away = false) {
        std::vector<std::pair<const Expr**, std::size_t>> done;
        std::size_t with_calls = 0;
        for (const Expr** operand : list) {
            if (*operand == nullptr) {
                continue;
            }
            with_calls = (*operand)->has_call ? done.size() : with_calls;
            *operand = value(*operand);
            if ((*operand)->need + (are_put_away ? 1 : done.size()) > target_.registers &&
                !(*operand)->is_operand()) {
                *operand = hoist(*operand, body_.size());
            }
            done.emplace_back(operand, body_.size());
        }
        // What has become a statement would otherwise overtake the operands before it.
        for (std::size_t i = done.size(); i-- > 0;) {
            const auto [operand, position] = done[i];
            if (position < body_.size() && !is_stable(**operand)) {
                *operand = hoist(*operand, position, i < with_calls);
            }
        }
    }

    /// A node with two operands. A call goes first if it can, so that its result needs no saving.
    Expr pair(Expr expr) {
        if (!target_.is_stack_machine && expr.right->has_call && commutes(expr.op)) {
            const Expr* first = stable(value(expr.left), true);
            expr.left = std::exchange(expr.right, first);
            expr.relation = mirrored(expr.relation);
        }
        operands({&expr.left, &expr.right});
        return expr;
    }

    /// On a register machine, all that is computed of an address becomes its base.
    Place addressable(Place place) {
        if (target_.is_stack_machine) {
            return place;
        }
        const auto add = [&](const Expr* part) {
            place.base = place.base != nullptr ? build_.binary(Op::add, place.base, part) : part;
        };
        if (const Expr* index = std::exchange(place.index, nullptr)) {
            add(build_.binary(Op::multiply, index, build_.constant(place.scale)));
        }
        const Variable* variable = place.variable;
        if (variable != nullptr && !variable->is_global && !target_.has_display &&
            !place.is_in_base_frame && (variable->owner != &procedure_ || place.base != nullptr)) {
            add(build_.frame(variable->owner));
            place.is_in_base_frame = true;
        }
        return place;
    }

    /// Lowering a lowered tree changes nothing.
    const Expr* value(const Expr* expr) {
        switch (expr->op) {
        case Op::constant:
        case Op::procedure:
        case Op::frame:
            return expr;
        case Op::load:
        case Op::address:
            return access(expr);
        case Op::call:
            return call(*expr->call);
        case Op::sequence:
            begin_sequence(*expr);
            return value(expr->right);
        case Op::compare:
        case Op::logical_not:
        case Op::and_then:
        case Op::or_else:
            return truth(expr);
        default:
            return target_.is_stack_machine ? operation(*expr) : register_operation(*expr);
        }
    }

    const Expr* access(const Expr* expr) {
        Expr lowered = *expr;
        lowered.place = addressable(expr->place);
        if (lowered.place.is_fixed()) {
            return expr;
        }
        operands({&lowered.place.base, &lowered.place.index});
        return build_.make(lowered);
    }

    const Expr* truth(const Expr* condition) {
        Variable* result = temporary(Bank::integer);
        const Label end = build_.labels();
        store({result}, build_.constant(0));
        branch(condition, false, end);
        store({result}, build_.constant(1));
        mark(end);
        return build_.load(result);
    }

    const Expr* operation(Expr expr) {
        if (expr.right != nullptr) {
            return build_.make(pair(expr));
        }
        expr.left = value(expr.left);
        return build_.make(expr);
    }

    const Expr* register_operation(const Expr& expr) {
        const Expr* right = expr.right;
        if (expr.op == Op::convert) {
            return value(expr.left);
        }
        if (expr.op == Op::negate) {
            return value(
                build_.binary(Op::subtract, build_.constant(0), expr.left, expr.is_checked));
        }
        if (expr.op == Op::absolute) {
            return unless_positive(expr.left, [&](const Expr* negative) {
                return build_.unary(Op::negate, negative, Bank::integer, expr.is_checked);
            });
        }
        if (expr.op == Op::modulo) {
            const Expr* dividend = right->is_constant() ? expr.left : stable(value(expr.left));
            const Expr* divisor = value(right);
            divisor = divisor->is_operand() ? divisor : hoist(divisor, body_.size());
            return unless_positive(
                build_.binary(Op::remainder, dividend, divisor),
                [&](const Expr* negative) { return build_.binary(Op::add, negative, divisor); });
        }
        if (expr.op == Op::multiply && !expr.is_checked && right->is_constant() &&
            right->value > 1 && std::has_single_bit(std::uint64_t(right->value))) {
            return value(
                build_.binary(Op::shift_left, expr.left,
                              build_.constant(std::countr_zero(std::uint64_t(right->value)))));
        }
        return operation(expr);
    }

    /// The number, or what `mend` makes of it if it is negative.
    template <typename Mend>
    const Expr* unless_positive(const Expr* number, const Mend& mend) {
        Variable* result = temporary(Bank::integer);
        const Expr* kept = build_.load(result);
        const Label end = build_.labels();
        store({result}, number);
        branch(build_.compare(Relation::less, kept, build_.constant(0)), false, end);
        store({result}, mend(kept));
        mark(end);
        return kept;
    }

    /// A tree that stores the values in the caller's frame, and gives their address.
    const Expr* in_block(std::span<const Expr* const> values, std::int64_t stride) {
        Variable* block =
            temporaries_.block(std::max<std::int64_t>(std::ssize(values), 1) * stride);
        const Expr* result = build_.address({block});
        for (std::int64_t i = std::ssize(values); i-- > 0;) {
            result = build_.make({.op = Op::sequence,
                                  .bank = Bank::address,
                                  .left = values[i],
                                  .right = result,
                                  .place = {.variable = block, .offset = i * stride}});
        }
        return result;
    }

    const Expr* call(Call call) {
        if (call.callee != nullptr && !call.callee->has_link) {
            call.link = nullptr;
        }
        if (call.is_variadic && !target_.stacks_extras) {
            const std::vector<const Expr*> extras = std::exchange(call.extras, {});
            const Bank bank = extras.empty() ? Bank::integer : extras[0]->bank;
            call.arguments.push_back(in_block(extras, build_.bytes_of(bank)));
            call.arguments.push_back(build_.constant(std::ssize(extras)));
            call.is_variadic = false;
        }
        std::vector<const Expr**> list;
        for (std::vector<const Expr*>* part : {&call.arguments, &call.extras}) {
            for (const Expr*& argument : *part) {
                list.push_back(&argument);
            }
        }
        list.insert(list.end(), {&call.link, &call.code});
        operands(list, !target_.is_stack_machine && call.primitive == Primitive::none);
        return build_.call(std::move(call));
    }

    Builder& build_;
    const Target& target_;
    Procedure& procedure_;
    Temporaries temporaries_;
    std::vector<Statement> body_;
    Position at_;
};

} // namespace

void lower(Program& program, const Target& target) {
    Builder build{program, target};
    for (Procedure* procedure : program.procedures) {
        Lowering{build, target, *procedure}.run();
    }
}

} // namespace callsim::pascal
