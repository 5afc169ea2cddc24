#pragma once

#include "callsim/toolchain/assembler/conditions.hpp"
#include "callsim/toolchain/assembler/diagnostics.hpp"
#include "callsim/toolchain/assembler/listing.hpp"
#include "callsim/toolchain/assembler/sections.hpp"
#include "callsim/toolchain/assembler/source_stream.hpp"
#include "callsim/toolchain/assembler/symbols.hpp"

namespace callsim::assembler {

class Pass;

/// What the core needs to know of an assembly language.
struct Language {
    std::string_view machine;
    MemoryLayout memory;
    ListingStyle listing;
    /// Sets up the language's own state afresh, and calls Pass::read_statements.
    std::function<void(Pass& pass)> run;
};

/// Runs passes until two in a row agree on every symbol and section, so a forward reference may
/// stand anywhere. Only the last pass's messages count. Throws InputError.
Translation translate(const Language& language, const std::filesystem::path& path,
                      const FileReader& read);

/// One reading of the whole program.
class Pass {
public:
    /// What a pass hands to the next.
    struct Findings {
        Symbols symbols;
        std::vector<std::uint64_t> bases;
    };

    /// `earlier` is null in the first pass.
    Pass(const Language& language, SourceFiles& files, const Findings* earlier);

    /// Calls `statement` for each line, including those in a conditional that is not met.
    void read_statements(const std::function<void(const SourceLine&)>& statement);
    /// Lets a statement take the lines after it, up to the end of its file or expansion. The line
    /// that it had, and any scanner of it, is then gone.
    bool take_next_line();

    /// As defined so far, or else as in the pass before; nothing if there is no such symbol.
    std::optional<Value> look_up(const std::string& name, std::size_t column);
    [[nodiscard]] bool is_first() const { return earlier_ == nullptr; }
    /// Reports a symbol that look_up lacks, unless it may yet be defined.
    void report_undefined(const std::string& name, std::size_t column, std::string_view message);
    /// A name may end in a blank and a scope of the language's choice, which messages leave out.
    void define(const std::string& name, const Value& value, SymbolKind kind, std::size_t column);

    void emit(std::span<const std::uint8_t> bytes);
    void reserve(std::uint64_t bytes);

    SourceStream source;
    Diagnostics diagnostics;
    Conditions conditions;
    Symbols symbols;
    Sections sections;
    Listing listing;
    Image image;

private:
    void read_until_end(const std::function<void(const SourceLine&)>& statement);

    const Language& language_;
    const SourceFiles& files_;
    const Findings* earlier_;
};

} // namespace callsim::assembler
