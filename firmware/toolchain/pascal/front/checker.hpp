#pragma once

#include "callsim/toolchain/pascal/builder.hpp"
#include "callsim/toolchain/pascal/front/types.hpp"

#include <functional>

namespace callsim::pascal {

/// The type rules. Each operation checks its operands, and gives the tree that computes it.
class Checker {
public:
    Checker(Program& program, const Target& machine);

    const Target& target;
    Builder build;
    const Type* integer;
    const Type* boolean;
    const Type* character;
    const Type* real;
    const Type* nil;

    bool has_checks = false;
    Temporaries* temporaries = nullptr; ///< of the procedure in hand
    std::map<std::string, Procedure*, std::less<>> library;

    // Types
    Type* add(Type type);
    Type* enumeration(std::int64_t low, std::int64_t high, std::string name = {});
    const Type* subrange(const Value& low, const Value& high);
    const Type* array(const Type* index, const Type* element, bool is_packed, Position at);
    const Type* set_of(const Type* element, std::int64_t low, std::int64_t high);
    const Expr* words(const Type& type);
    static std::int64_t aligned(std::int64_t offset, const Type& type) {
        return type.has_reals ? (offset + 7) / 8 * 8 : offset;
    }
    void require_room(std::int64_t bytes, std::string_view what, Position at) const;
    void require_reals(Position at) const;
    [[nodiscard]] std::string why_no_reals() const;

    [[noreturn]] static void mismatch(const Value& value, std::string_view wanted);
    /// The tree of a value that must be of an ordinal type with the given one's host.
    static const Expr* ordinal(const Value& value, const Type* type = nullptr);
    const Expr* as_real(const Value& value);

    // Variables
    Value string(const std::string& text, Position at);
    Value variable(const Place& place, const Type* type, Position at);
    static Place place_of(const Value& value);
    Value element(const Value& array, const Value& index);
    Value dereference(const Value& pointer);
    /// What to store in, or pass to, a variable of the type.
    const Expr* assignable(const Value& value, const Type* type);
    const Expr* in_range(const Expr* value, const Type& type, Failure failure = Failure::range);
    const Expr* copy(const Place& to, const Expr* from, const Type& type);

    // Operators
    Value sign(bool is_minus, const Value& operand);
    Value operate(std::string_view symbol, const Value& left, const Value& right);
    Value relate(Relation relation, const Value& left, const Value& right);
    Value contains(const Value& member, const Value& set);
    Value construct_set(const Type* element, std::vector<Value::Members> members, Position at);

    const Expr* call_library(std::string_view name, std::vector<const Expr*> arguments);
    /// Lets `use` mention a value more than once, though it is computed once.
    const Expr* once(const Expr* value, const std::function<const Expr*(const Expr*)>& use);

private:
    const Expr* constant_data(const std::string& bytes);

    const Expr* divide(Op op, const Value& left, const Value& right);
    const Type* common_set(const Value& left, const Value& right);
    Value combine_sets(std::string_view symbol, const Value& left, const Value& right);
    const Expr* relate_sets(Relation relation, const Value& left, const Value& right);
    const Expr* among(const Expr* member, const std::vector<Value::Members>& members);

    Program& program_;
    std::deque<Type> types_;
    std::map<std::string, Variable*> constants_;
    std::map<std::size_t, const Type*> string_types_;
};

} // namespace callsim::pascal
