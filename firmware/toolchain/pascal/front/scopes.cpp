#include "callsim/toolchain/pascal/front/scopes.hpp"

#include "callsim/toolchain/pascal/front/dialects.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::pascal {

void Scopes::close() {
    for (auto* name : blocks_.back()) {
        name->second.pop_back();
    }
    blocks_.pop_back();
}

Symbol& Scopes::declare(const Token& name, Symbol symbol) {
    if (const Symbol* earlier = find_in_block(name.text)) {
        throw CompileError{name.at, fmt::format("{} is already declared at line {}",
                                                quote(name.spelling), earlier->at.line)};
    }
    return overload(name, std::move(symbol));
}

Symbol& Scopes::overload(const Token& name, Symbol symbol) {
    symbol.at = name.at;
    symbol.depth = blocks_.size();
    if (Symbol* earlier = find_in_block(name.text)) {
        symbol.overload = earlier;
    }
    auto& meanings = *meanings_.try_emplace(name.text).first;
    blocks_.back().push_back(&meanings);
    return *meanings.second.emplace_back(&symbols_.emplace_back(std::move(symbol)));
}

Scopes::Names Scopes::names() const {
    Names all;
    for (const auto* name : blocks_.back()) {
        all.emplace_back(name->first, name->second.back());
    }
    return all;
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
    has_found_turbo_name = has_found_turbo_name || symbol->is_turbo;
    return *symbol;
}

} // namespace callsim::pascal
