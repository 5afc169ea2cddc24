#pragma once

#include "callsim/toolchain/pascal/ir.hpp"

#include <map>

namespace callsim::pascal {

struct Signature;
struct Value;

struct Type {
    enum class Kind {
        ordinal,
        real,
        pointer,
        nil,
        array,
        record,
        set,
        wide,    ///< an integer that no word can hold; it takes 64 bits
        file,    ///< the library's record, and after it the buffer unless it is a text
        dynamic, ///< an array on the heap: a pointer to the library's header, or nil
        open,    ///< an array parameter, which comes with its length
        routine,
    };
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

    bool is_boxed = false;   ///< a real that the machine has no registers for
    bool is_rounded = false; ///< a real of which Turbo keeps more digits, or fewer
    bool is_sized = false;   ///< one of Turbo's integers, which keep the low bits of any value
    bool is_varying = false; ///< Turbo's string: an array whose character 0 is its length
    bool is_long = false;    ///< it is, or holds, a string that should have no limit
    bool has_file = kind == Kind::file;
    bool has_dynamic = kind == Kind::dynamic;
    const Signature* signature = nullptr; ///< of a routine
    std::vector<std::string> names{};     ///< of an enumeration's values

    [[nodiscard]] bool is_ordinal() const { return kind == Kind::ordinal; }
    [[nodiscard]] bool is_pointer() const { return kind == Kind::pointer || kind == Kind::nil; }
    [[nodiscard]] bool is_scalar() const {
        return (kind < Kind::array && !is_boxed) || kind == Kind::dynamic || kind == Kind::routine;
    }
    [[nodiscard]] bool is_real() const { return kind == Kind::real; }
    [[nodiscard]] bool is_wide() const { return kind == Kind::wide; }
    [[nodiscard]] bool is_array() const {
        return kind == Kind::array || kind == Kind::dynamic || kind == Kind::open;
    }
    /// A variable of it must start as zero.
    [[nodiscard]] bool is_managed() const { return has_file || has_dynamic || is_long; }
    /// A structured value travels as its address.
    [[nodiscard]] Bank bank() const {
        return is_ordinal() ? Bank::integer : is_real() && !is_boxed ? Bank::real : Bank::address;
    }
    /// Only a packed array packs: it gives small ordinals a byte each.
    [[nodiscard]] bool holds_bytes() const {
        return is_packed && element->is_ordinal() && element->low >= 0 && element->high <= 255;
    }
    [[nodiscard]] std::int64_t stride() const { return holds_bytes() ? 1 : element->bytes; }
};

struct Signature {
    enum class Mode { value, variable, routine, extras, constant };
    struct Parameter {
        std::string name;
        std::string spelling;
        Position at;
        Mode mode;
        const Type* type = nullptr;
        const Signature* signature = nullptr;
        const Value* otherwise = nullptr; ///< what is passed if the argument is left out
    };

    std::vector<Parameter> parameters;
    const Type* result = nullptr;

    [[nodiscard]] bool is_variadic() const {
        return !parameters.empty() && parameters.back().mode == Mode::extras;
    }
    [[nodiscard]] bool matches(const Signature& other) const;
};

/// An expression with its type. The tree of a structured value gives its address. So
/// does that of a wide integer or a boxed real, unless it is a constant.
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
    const Expr* length = nullptr;   ///< of an open array
};

/// A type as a message names it.
std::string describe(const Type& type);

/// Whether a variable of one type can stand for one of the other.
bool are_same(const Type* a, const Type* b);

/// What `sizeof` says: the bytes that Turbo Pascal would give it.
std::int64_t turbo_bytes(const Type& type);

} // namespace callsim::pascal
