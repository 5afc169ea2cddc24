#pragma once

#include "callsim/toolchain/pascal/builder.hpp"
#include "callsim/toolchain/pascal/front/dialects.hpp"
#include "callsim/toolchain/pascal/front/types.hpp"

#include <functional>
#include <optional>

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
    const Type* extended; ///< what Turbo's functions of reals give; it is computed as a real
    const Type* int64;    ///< the type of every wide expression
    const Type* varying;  ///< a string of up to 255 characters
    const Type* long_string;

    Dialect* dialect = &standard_;
    bool has_checks = false;
    Temporaries* temporaries = nullptr; ///< of the procedure in hand
    std::map<std::string, Procedure*, std::less<>> library;
    /// Of the functions that are given the address of their result as a first argument.
    std::map<const Procedure*, const Type*> boxed_results;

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
    const Type* integers(std::int64_t low, std::int64_t high, std::string name = {},
                         bool is_sized = false);
    const Type* string_of(std::int64_t capacity);
    /// A dynamic or an open one.
    const Type* unbounded_array(Type::Kind kind, const Type* element);

    [[noreturn]] static void mismatch(const Value& value, std::string_view wanted);
    /// The tree of a value that must be of an ordinal type with the given one's host.
    static const Expr* ordinal(const Value& value, const Type* type = nullptr);

    // Integers; see integers.cpp
    [[nodiscard]] bool is_integer(const Type& type) const {
        return type.host == integer || type.is_wide();
    }
    Value whole_number(std::int64_t number, Position at);
    /// A wide integer as a word, which it must fit; any other value as it is.
    Value narrowed(const Value& value);
    /// The same, but one that does not fit becomes the least integer.
    Value clamped(const Value& value);
    const Expr* as_wide(const Value& value);
    /// The low bits of any ordinal, as a value of another ordinal or wide type.
    Value cast(const Value& value, const Type* type);
    Value complement(const Value& operand);

    // Reals; see reals.cpp
    /// It may still be a constant, on any machine.
    const Expr* as_real(const Value& value);
    Value real_function(std::string_view name, const Value& argument);

    // Strings; see strings.cpp
    [[nodiscard]] bool is_text(const Type& type) const {
        return type.is_varying || type.is_string || type.host == character;
    }
    /// The characters of a constant.
    [[nodiscard]] std::optional<std::string> spelling_of(const Value& value) const;
    const Expr* as_varying(const Value& value);
    const Expr* constant_data(const std::string& bytes);

    // Variables
    Value string(const std::string& text, Position at);
    Value variable(const Place& place, const Type* type, Position at);
    static Place place_of(const Value& value);
    Value element(const Value& array, const Value& index);
    /// Of a string, or of a dynamic or an open array.
    const Expr* length_of(const Value& value);
    /// The address of any array's first element.
    const Expr* elements_of(const Value& array);
    /// A pointer moved on by so many of the variables that it points to.
    Value advanced(const Value& pointer, const Value& count);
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

    /// A call of a function whose result lies in memory gives that result's address.
    const Expr* call(Call call, const Type* result);
    const Expr* call_library(std::string_view name, std::vector<const Expr*> arguments);
    /// Lets `use` mention a value more than once, though it is computed once.
    const Expr* once(const Expr* value, const std::function<const Expr*(const Expr*)>& use);

private:
    /// Words in the machine's order of bytes.
    const Expr* constant_words(const std::vector<std::int64_t>& words);
    const Expr* temporary_for(const Type& type);
    const Expr* assignable_reference(const Value& value, const Type* type);

    const Expr* assignable_integer(const Value& value, const Type* type);
    const Expr* wrapped(const Expr* tree);
    const Expr* widened(const Expr* tree);
    const Expr* low_bits(const Expr* tree, const Type& type);
    const Expr* arithmetic(Op op, const Expr* left, const Expr* right);
    const Expr* divide(Op op, const Value& left, const Value& right);
    Value operate_on_integers(std::string_view symbol, const Value& left, const Value& right);
    Value operate_on_wides(Op op, const Value& left, const Value& right);
    Value shift(Op op, const Value& number, const Value& count);
    const Expr* relate_integers(Relation relation, const Value& left, const Value& right);

    const Expr* stored_real(const Expr* number);
    const Expr* compute_real(Primitive operation, std::vector<const Expr*> operands);
    Value operate_on_reals(Op op, const Value& left, const Value& right);
    const Expr* relate_reals(Relation relation, const Value& left, const Value& right);
    Value whole_part(const Expr* number, bool rounds);

    Value join(const Value& left, const Value& right);
    const Expr* assignable_text(const Value& value, const Type* type);

    const Type* common_set(const Value& left, const Value& right);
    Value combine_sets(std::string_view symbol, const Value& left, const Value& right);
    const Expr* relate_sets(Relation relation, const Value& left, const Value& right);
    const Expr* among(const Expr* member, const std::vector<Value::Members>& members);

    Program& program_;
    Dialect standard_;
    std::deque<Type> types_;
    std::map<std::string, Variable*> constants_;
    std::map<std::size_t, const Type*> string_types_;
};

} // namespace callsim::pascal
