#pragma once

#include "callsim/toolchain/pascal/ir.hpp"
#include "callsim/toolchain/pascal/target.hpp"

#include <map>

namespace callsim::pascal {

constexpr bool has_fixed_registers(Op op, const Target& target) {
    return op == Op::multiply
               ? target.has_fixed_multiplication
               : (op == Op::divide || op == Op::remainder) && target.has_fixed_division;
}

/// Makes the nodes of a program, folding constants and leaving out checks that cannot fail.
class Builder {
public:
    Builder(Program& program, const Target& target) : program_{program}, target_{target} {}

    const Expr* make(Expr expr);
    const Expr* constant(std::int64_t value, Bank bank = Bank::integer);
    const Expr* real(double value);
    const Expr* load(const Place& place, Bank bank);
    const Expr* load(Variable* variable) { return load({variable}, variable->bank); }
    const Expr* address(const Place& place);
    const Expr* frame(Procedure* procedure);
    const Expr* call(Call call);

    const Expr* unary(Op op, const Expr* operand, Bank bank, bool is_checked = false);
    const Expr* binary(Op op, const Expr* left, const Expr* right, bool is_checked = false);
    const Expr* compare(Relation relation, const Expr* left, const Expr* right);
    const Expr* check(const Expr* value, std::int64_t low, std::int64_t high, Failure failure);
    const Expr* check_nonzero(const Expr* value, Failure failure);

    /// Computes `first`, keeps it in the variable if there is one, and gives `second`.
    const Expr* then(const Expr* first, const Expr* second, Variable* kept = nullptr);

    /// Where an address points.
    static Place place_at(const Expr* address);
    /// An element of an array at `place` whose first index is `low`.
    Place element(Place place, const Expr* index, std::int64_t low, std::int64_t scale);

    /// Belongs to no list yet.
    Variable* variable(Variable variable);
    Label labels(unsigned count = 1) { return (program_.labels += count) - count; }

    [[nodiscard]] std::int64_t bytes_of(Bank bank) const {
        return bank == Bank::real ? 8 : target_.word_bytes;
    }

private:
    [[nodiscard]] const Expr* simplified(Op op, const Expr* left, const Expr* right);

    Program& program_;
    const Target& target_;
};

/// A procedure's unnamed locals, which are used again once they are released.
class Temporaries {
public:
    Temporaries(Builder& build, Procedure& owner) : build_{build}, owner_{owner} {}

    Variable* scalar(Bank bank) { return take(bank, 0); }
    Variable* block(std::int64_t bytes) { return take(Bank::integer, bytes); }

    [[nodiscard]] std::size_t mark() const { return taken_.size(); }
    void release(std::size_t mark);

private:
    Variable* take(Bank bank, std::int64_t block_bytes);

    Builder& build_;
    Procedure& owner_;
    std::vector<Variable*> taken_;
    std::map<std::pair<Bank, std::int64_t>, std::vector<Variable*>> free_;
};

} // namespace callsim::pascal
