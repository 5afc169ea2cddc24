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
        reference, ///< `variable` holds the address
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
};

/// The names in force, innermost block first.
class Scopes {
public:
    void open() { blocks_.emplace_back(); }
    void close();

    Symbol& declare(const Token& name, Symbol symbol);
    /// Null if the name is not declared.
    [[nodiscard]] Symbol* find(const std::string& name) const;
    [[nodiscard]] Symbol* find_in_block(const std::string& name) const;
    /// Throws if the name is not declared, or cannot be used here.
    [[nodiscard]] Symbol& look_up(const Token& name) const;

private:
    std::deque<Symbol> symbols_;
    std::unordered_map<std::string, std::vector<Symbol*>> meanings_;
    std::vector<std::vector<std::vector<Symbol*>*>> blocks_;
};

} // namespace callsim::pascal
