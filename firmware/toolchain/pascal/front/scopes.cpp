#include "callsim/toolchain/pascal/front/scopes.hpp"

#include "callsim/toolchain/pascal/front/dialects.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::pascal {

void Scopes::close() {
    for (std::vector<Symbol*>* meanings : blocks_.back()) {
        meanings->pop_back();
    }
    blocks_.pop_back();
}

Symbol& Scopes::declare(const Token& name, Symbol symbol) {
    if (const Symbol* earlier = find_in_block(name.text)) {
        const bool overloads = symbol.kind == Symbol::Kind::routine && earlier->kind == symbol.kind;
        throw CompileError{name.at,
                           fmt::format("{} is already declared at line {}{}", quote(name.spelling),
                                       earlier->at.line,
                                       overloads ? "; standard Pascal has no overloading" : "")};
    }
    symbol.at = name.at;
    symbol.depth = blocks_.size();
    std::vector<Symbol*>& meanings = meanings_[name.text];
    blocks_.back().push_back(&meanings);
    return *meanings.emplace_back(&symbols_.emplace_back(std::move(symbol)));
}

Symbol* Scopes::find(const std::string& name) const {
    const auto found = meanings_.find(name);
    return found == meanings_.end() || found->second.empty() ? nullptr : found->second.back();
}

Symbol* Scopes::find_in_block(const std::string& name) const {
    Symbol* symbol = find(name);
    return symbol != nullptr && symbol->depth == blocks_.size() ? symbol : nullptr;
}

Symbol& Scopes::look_up(const Token& name) const {
    Symbol* symbol = find(name.text);
    if (symbol == nullptr) {
        refuse_foreign_name(name.text, name.at);
        throw CompileError{name.at, quote(name.spelling) + " is not declared"};
    }
    if (symbol->kind == Symbol::Kind::unavailable) {
        throw CompileError{name.at, symbol->reason};
    }
    return *symbol;
}

} // namespace callsim::pascal
