#pragma once

#include "callsim/toolchain/assembler/pass.hpp"
#include "callsim/toolchain/samson/routine.hpp"

namespace callsim::samson::sam {

using assembler::SymbolKind;
using assembler::SyntaxError;
using assembler::Value;

/// The language's state during one pass. A value that `is_register` is a cell's offset in a frame.
struct Context {
    struct Loop {
        bool counts_down;
        std::uint64_t body;
        std::string exit; ///< the symbol that its end defines
    };
    struct Literal {
        std::string text;
        assembler::Place place;
    };

    explicit Context(assembler::Pass& this_pass);

    assembler::Pass& pass;
    assembler::SectionId data_section;
    std::vector<Routine> routines;
    bool is_in_routine = false; ///< the last of them
    std::vector<Loop> loops;
    std::vector<Literal> literals;
    std::size_t column = 1;        ///< of the statement's operation
    bool names_outer_cell = false; ///< the statement uses a cell of another procedure

    /// The routine that is open; throws SyntaxError, naming `what` needs one, if none is.
    Routine& routine(std::string_view what);

    /// Within a routine, the name is its own.
    void define(const std::string& name, const Value& value, SymbolKind kind, std::size_t at);

    /// What the assembler works out late in one pass, and uses early in the next. The key has a
    /// blank, so no source can name it.
    void remember(const std::string& key, const Value& value);
    Value recall(const std::string& key);

    Value parse_expression(Scanner& scanner);

    void emit(std::uint64_t value, unsigned bytes);
    void emit(std::string_view bytes);
    void align(std::uint64_t bytes);
};

/// Each takes the rest of the statement, or returns false for a name that it does not know.
bool assemble_directive(Context& context, Scanner& scanner, const std::string& name);
bool assemble_instruction(Context& context, Scanner& scanner, const std::string& name);

/// The keys that are remembered.
std::string header_key(const Routine& routine);
std::string literal_key(std::size_t index);

} // namespace callsim::samson::sam
