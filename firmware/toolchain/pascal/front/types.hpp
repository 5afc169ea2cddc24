#pragma once

#include "callsim/toolchain/pascal/ir.hpp"

#include <map>

namespace callsim::pascal {

struct Type {
    enum class Kind { ordinal, real, pointer, nil, array, record, set };
    struct Field {
        const Type* type;
        std::int64_t offset;
    };

    Kind kind;
    mutable std::string name{}; ///< empty until a definition gives it one
    std::int64_t bytes = 0;
    const Type* host = nullptr; ///< the whole type of which an ordinal is a range
    std::int64_t low = 0;       ///< of an ordinal, an array's index, or a set's members
    std::int64_t high = 0;
    const Type* index = nullptr;
    const Type* element = nullptr; ///< of an array, a pointer or a set; null for `[]`
    bool is_packed = false;
    bool is_string = false;
    bool has_reals = kind == Kind::real; ///< so it lies at a multiple of 8
    std::map<std::string, Field> fields{};

    [[nodiscard]] bool is_ordinal() const { return kind == Kind::ordinal; }
    [[nodiscard]] bool is_pointer() const { return kind == Kind::pointer || kind == Kind::nil; }
    [[nodiscard]] bool is_scalar() const { return kind < Kind::array; }
    /// A structured value travels as its address.
    [[nodiscard]] Bank bank() const {
        return is_ordinal() ? Bank::integer : kind == Kind::real ? Bank::real : Bank::address;
    }
    /// Only a packed array packs: it gives small ordinals a byte each.
    [[nodiscard]] bool holds_bytes() const {
        return is_packed && element->is_ordinal() && element->low >= 0 && element->high <= 255;
    }
    [[nodiscard]] std::int64_t stride() const { return holds_bytes() ? 1 : element->bytes; }
};

struct Signature {
    enum class Mode { value, variable, routine, extras };
    struct Parameter {
        std::string name;
        std::string spelling;
        Position at;
        Mode mode;
        const Type* type = nullptr;
        const Signature* signature = nullptr;
    };

    std::vector<Parameter> parameters;
    const Type* result = nullptr;

    [[nodiscard]] bool is_variadic() const {
        return !parameters.empty() && parameters.back().mode == Mode::extras;
    }
    [[nodiscard]] bool matches(const Signature& other) const;
};

/// An expression with its type. The tree of a structured value gives its address.
struct Value {
    struct Members {
        const Expr* first;
        const Expr* last; ///< null unless it is a range
    };

    const Type* type = nullptr;
    const Expr* expr = nullptr;
    Position at{};
    bool is_variable = false;
    std::vector<Members> members{}; ///< of a set constructor
};

/// A type as a message names it.
std::string describe(const Type& type);

} // namespace callsim::pascal
