#pragma once

#include "callsim/toolchain/assembler/source_files.hpp"
#include "callsim/toolchain/assembler/value.hpp"
#include "callsim/toolchain/image/image.hpp"

#include <unordered_map>

namespace callsim::assembler {

enum class SymbolKind : std::uint8_t {
    variable, ///< may be given another value
    label,
    local_label, ///< a label that is left out of the image
};

struct Symbol {
    Value value;
    SymbolKind kind;
    Place place;

    /// Passes agree on a symbol when they agree on its value.
    bool operator==(const Symbol& other) const { return value == other.value; }
};

/// The symbols of one pass. Names are compared as given: a language folds their case first.
class Symbols {
public:
    [[nodiscard]] const Symbol* find(const std::string& name) const;

    /// Returns the earlier definition, which stays, if the two clash.
    const Symbol* define(const std::string& name, const Symbol& symbol);

    bool operator==(const Symbols&) const = default;
    /// The name of the first symbol in the source that the two tables do not have alike.
    [[nodiscard]] std::optional<std::string> first_difference(const Symbols& other) const;

    /// In order of name, without registers and local labels.
    [[nodiscard]] std::vector<Image::Symbol> for_image() const;

private:
    std::unordered_map<std::string, Symbol> table_;
};

} // namespace callsim::assembler
