#include "callsim/toolchain/assembler/symbols.hpp"

#include <algorithm>
#include <tuple>

namespace callsim::assembler {

const Symbol* Symbols::find(const std::string& name) const {
    const auto found = table_.find(name);
    return found == table_.end() ? nullptr : &found->second;
}

const Symbol* Symbols::define(const std::string& name, const Symbol& symbol) {
    const auto [entry, is_new] = table_.try_emplace(name, symbol);
    Symbol& known = entry->second;
    if (!is_new && (known.kind != SymbolKind::variable || symbol.kind != SymbolKind::variable)) {
        return &known;
    }
    known = symbol;
    return nullptr;
}

std::optional<std::string> Symbols::first_difference(const Symbols& other) const {
    std::optional<std::tuple<std::uint32_t, std::uint32_t, std::string>> first;
    for (const auto& [one, another] : {std::pair{this, &other}, std::pair{&other, this}}) {
        for (const auto& [name, symbol] : one->table_) {
            const Symbol* twin = another->find(name);
            if (twin == nullptr || *twin != symbol) {
                const std::tuple candidate{symbol.place.file, symbol.place.line, name};
                first = std::min(first.value_or(candidate), candidate);
            }
        }
    }
    return first ? std::optional{std::get<std::string>(*first)} : std::nullopt;
}

std::vector<Image::Symbol> Symbols::for_image() const {
    std::vector<Image::Symbol> symbols;
    for (const auto& [name, symbol] : table_) {
        if (symbol.kind != SymbolKind::local_label && !symbol.value.is_register) {
            symbols.push_back({name, static_cast<std::uint64_t>(symbol.value.number),
                               symbol.kind == SymbolKind::label});
        }
    }
    std::ranges::sort(symbols, {}, &Image::Symbol::name);
    return symbols;
}

} // namespace callsim::assembler
