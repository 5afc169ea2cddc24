#pragma once

#include "callsim/toolchain/pascal/front/lexer.hpp"
#include "callsim/toolchain/pascal/front/types.hpp"

#include <unordered_map>

namespace callsim::pascal {

/// What a name stands for.
struct Symbol {
    enum class Kind {
        constant,
        type,
        variable,
        reference, ///< `variable` holds the address, and `link` an open array's length
        extras,    ///< the further arguments of `procedure`
        routine,
        routine_parameter, ///< `variable` holds the code's address, and `link` its static link
        standard,
        file,
        label,
        unavailable, ///< on this machine; `reason` says why
    };

    Kind kind;
    const Type* type = nullptr;
    const Expr* value = nullptr;
    Variable* variable = nullptr;
    Variable* link = nullptr;
    Procedure* procedure = nullptr;
    const Signature* signature = nullptr;
    std::size_t number = 0; ///< of a label or a standard routine
    std::string reason{};
    bool is_forward = false;
    Position at{};
    std::size_t depth = 0;
    Symbol* overload = nullptr; ///< an earlier routine of the same name and block
    bool is_turbo = false;      ///< only Turbo predefines it
    bool is_read_only = false;
};

/// The names in force, innermost block first.
class Scopes {
public:
    using Names = std::vector<std::pair<std::string, const Symbol*>>;

    /// Set when a name is looked up that only Turbo predefines.
    mutable bool has_found_turbo_name = false;

    void open() { blocks_.emplace_back(); }
    void close();

    Symbol& declare(const Token& name, Symbol symbol);
    /// Hides a routine of the same block behind another, which leads to it.
    Symbol& overload(const Token& name, Symbol symbol);
    /// Those of the innermost block.
    [[nodiscard]] Names names() const;
    /// Null if the name is not declared.
    [[nodiscard]] Symbol* find(const std::string& name) const;
    [[nodiscard]] Symbol* find_in_block(const std::string& name) const;
    /// Throws if the name is not declared, or cannot be used here.
    [[nodiscard]] Symbol& look_up(const Token& name) const;

private:
    std::deque<Symbol> symbols_;
    std::unordered_map<std::string, std::vector<Symbol*>> meanings_;
    std::vector<std::vector<decltype(meanings_)::value_type*>> blocks_;
};

} // namespace callsim::pascal
