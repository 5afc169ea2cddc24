#include "callsim/toolchain/pascal/lowering.hpp"

#include "callsim/toolchain/pascal/builder.hpp"

#include <bit>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace callsim::pascal {
namespace {

/// Whether no call can change its value.
bool is_stable(const Expr& expr) {
    const Variable* variable = expr.place.variable;
    bool result = expr.op != Op::call &&
                  (expr.op != Op::load ||
                   (variable != nullptr && (variable->is_private || variable->is_link)));
    for_each_operand(expr, [&](const Expr& operand) { result = result && is_stable(operand); });
    return result;
}

bool commutes(Op op) {
    return op == Op::add || op == Op::multiply || op == Op::compare ||
           (op >= Op::bit_and && op <= Op::bit_xor);
}

/// The for statements that can be the machine's loop instructions, each by its label. They hold
/// their counters in registers, so the innermost come first.
std::unordered_set<Label> native_loops(const Procedure& procedure, unsigned depth) {
    std::unordered_set<Label> native;
    std::vector<unsigned> within{0}; // how deep they nest in each open statement
    for (const Statement& statement : procedure.body) {
        if (statement.kind == Statement::Kind::loop) {
            within.push_back(0);
        } else if (statement.kind == Statement::Kind::next) {
            unsigned height = within.back();
            within.pop_back();
            const Variable& control = *statement.place.variable;
            if (height < depth && control.owner == &procedure && !control.is_changed_elsewhere) {
                native.insert(statement.label);
                ++height;
            }
            within.back() = std::max(within.back(), height);
        }
    }
    return native;
}

class Lowering {
public:
    Lowering(Builder& build, const Target& target, Procedure& procedure)
        : build_{build}, target_{target}, procedure_{procedure}, temporaries_{build, procedure},
          native_loops_{native_loops(procedure, target.loop_depth)} {}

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
            return native_loops_.contains(statement.label) ? begin_native_loop(statement)
                                                           : begin_loop(statement);
        case Kind::next:
            return native_loops_.contains(statement.label) ? end_native_loop(statement)
                                                           : end_loop(statement);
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

    void count(const Statement& loop, int step) {
        store(loop.place,
              build_.binary(step > 0 ? Op::add : Op::subtract,
                            build_.load(loop.place, Bank::integer), build_.constant(1)));
    }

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
        // Where one step more might overflow, the variable never passes the limit.
        if (loop.step > 0 ? loop.right->high < target_.maxint()
                          : loop.right->low > target_.least_integer()) {
            overshooting_loops_.insert(loop.label);
            return mark(loop.label);
        }
        count(loop, -loop.step);
        mark(loop.label);
        count(loop, loop.step);
    }

    void end_loop(const Statement& loop) {
        const bool overshoots = overshooting_loops_.contains(loop.label);
        const Relation is_short = loop.step > 0 ? Relation::less : Relation::greater;
        if (overshoots) {
            count(loop, loop.step);
        }
        branch(build_.compare(overshoots ? opposite(mirrored(is_short)) : is_short,
                              build_.load(loop.place, Bank::integer), limit_of(loop)),
               true, loop.label);
        if (overshoots) {
            count(loop, -loop.step);
        }
        mark(loop.label + 2);
    }

    /// The variable is a copy of the counter, which the allocator drops if nothing reads it.
    void begin_native_loop(Statement loop) {
        Variable* control = loop.place.variable;
        Variable* counter = build_.variable(
            {.name = control->name, .owner = &procedure_, .bytes = target_.word_bytes});
        operands({&loop.left, &loop.right});
        loop.place = {counter};
        emit(loop);
        mark(loop.label);
        store({control}, build_.load(counter));
        if (target_.optimizes) {
            counters_[control] = counter;
        }
    }

    void end_native_loop(const Statement& loop) {
        counters_.erase(loop.place.variable);
        emit({.kind = Kind::next, .label = loop.label, .step = loop.step});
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
        if (sequence.place.variable != nullptr || sequence.place.base != nullptr) {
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
            return expr;
        case Op::frame:
            return target_.has_link_variables && expr->procedure != &procedure_
                       ? outer_frame(*expr->procedure)
                       : expr;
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
            Expr node = *expr;
            node.is_checked = node.is_checked && target_.has_checks;
            return target_.is_stack_machine ? operation(node) : register_operation(node);
        }
    }

    const Expr* outer_frame(const Procedure& outer) {
        procedure_.link->uses += 2;
        const Expr* frame = build_.load(procedure_.link);
        for (const Procedure* inner = procedure_.parent; inner != &outer; inner = inner->parent) {
            inner->link->is_private = false;
            frame = build_.load({.variable = inner->link, .base = frame, .is_in_base_frame = true},
                                Bank::address);
        }
        return frame;
    }

    const Expr* access(const Expr* expr) {
        Expr lowered = *expr;
        if (const auto counter = counters_.find(expr->variable()); counter != counters_.end()) {
            lowered.place = {counter->second};
            return build_.make(lowered);
        }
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
            Expr lowered = pair(expr);
            // An operation with registers of its own leaves none to compute its second operand in.
            if (has_fixed_registers(expr.op, target_) && !lowered.right->is_operand()) {
                lowered.left = stable(lowered.left);
                lowered.right = hoist(lowered.right, body_.size());
            }
            return build_.make(lowered);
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
        const auto factor = std::uint64_t(
            right != nullptr && right->is_constant() && right->value > 1 ? right->value : 0);
        if (expr.op == Op::multiply && !expr.is_checked && factor != 0 &&
            std::popcount(factor) <= target_.most_factor_bits) {
            return by_shifts(expr.left, factor);
        }
        if (expr.op == Op::divide && std::has_single_bit(factor)) {
            return halved(expr.left, std::countr_zero(factor));
        }
        return operation(expr);
    }

    const Expr* shifted(Op op, const Expr* number, int bits) {
        return bits == 0 ? number : build_.binary(op, number, build_.constant(bits));
    }

    /// Horner's rule over the ones of the factor.
    const Expr* by_shifts(const Expr* number, std::uint64_t factor) {
        number = value(number);
        if (!std::has_single_bit(factor) && !number->is_operand()) {
            number = hoist(number, body_.size());
        }
        const Expr* product = number;
        int last = 63 - std::countl_zero(factor);
        for (int bit = last - 1; bit >= 0; --bit) {
            if ((factor >> bit & 1) != 0) {
                product = build_.binary(
                    Op::add, shifted(Op::shift_left, product, std::exchange(last, bit) - bit),
                    number);
            }
        }
        return shifted(Op::shift_left, product, last);
    }

    /// A shift would round a negative number the wrong way, so that one is divided.
    const Expr* halved(const Expr* number, int times) {
        Variable* result = temporary(Bank::integer);
        const Expr* kept = build_.load(result);
        const Label negative = build_.labels(2);
        store({result}, number);
        branch(build_.compare(Relation::less, kept, build_.constant(0)), true, negative);
        store({result}, shifted(Op::shift_right, kept, times));
        emit({.kind = Kind::jump, .label = negative + 1});
        mark(negative);
        emit({.kind = Kind::store,
              .left = build_.binary(Op::divide, kept, build_.constant(std::int64_t{1} << times)),
              .place = {result}});
        mark(negative + 1);
        return kept;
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
    std::unordered_set<Label> native_loops_;
    std::unordered_set<Label> overshooting_loops_;
    std::unordered_map<const Variable*, Variable*> counters_; ///< of the open native loops
    std::vector<Statement> body_;
    Position at_;
};

} // namespace

void lower(Program& program, const Target& target) {
    Builder build{program, target};
    for (Procedure* procedure : program.procedures) {
        if (target.has_link_variables && procedure->level > 1) {
            procedure->link = build.variable({.name = "(static link)",
                                              .owner = procedure,
                                              .bytes = target.word_bytes,
                                              .bank = Bank::address,
                                              .is_parameter = true,
                                              .is_private = !procedure->is_unwind_target,
                                              .is_link = true});
        }
    }
    for (Procedure* procedure : program.procedures) {
        Lowering{build, target, *procedure}.run();
    }
}

} // namespace callsim::pascal
