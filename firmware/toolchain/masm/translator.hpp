#pragma once

#include "callsim/toolchain/masm/tokens.hpp"

#include <map>

namespace callsim::masm {

struct Symbol;

/// An expression in nasm's words, with what MASM knows of it.
struct Operand {
    std::string text;
    const Symbol* address = nullptr; ///< the variable or label that it is counted from
    unsigned size = 0;
    std::string segment_register{};
    std::string distance{}; ///< SHORT, NEAR or FAR, if it was given
    bool is_register = false;
    bool is_bracketed = false;
    bool has_register = false;
    bool has_bp = false;

    [[nodiscard]] bool is_memory() const;
};

struct Symbol {
    enum class Kind : std::uint8_t { number, variable, label, segment, alias };

    Kind kind;
    std::string text{}; ///< in nasm
    std::size_t segment = 0;
    unsigned size = 0;
    bool is_far = false;
    std::string length = "1";   ///< the count of its first DUP
    std::string elements = "1"; ///< on its line
    Operand operand{};          ///< of an alias
    unsigned assignments = 0;   ///< by "="
};

/// The names under which nasm reports how the program starts.
namespace start {
inline constexpr std::string_view prefix = "masm.";
inline constexpr std::string_view cs = "masm.cs";
inline constexpr std::string_view ip = "masm.ip";
inline constexpr std::string_view ss = "masm.ss";
inline constexpr std::string_view sp = "masm.sp";
} // namespace start

/// Rewrites statements for nasm. It reads them several times, since what an operand means depends
/// on definitions that may come later.
class Translator {
public:
    Translator(const assembler::SourceFiles& files, const std::vector<Line>& lines);

    [[nodiscard]] const std::string& text() const { return pass_.text; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return pass_.warnings; }
    /// Otherwise it starts as an .exe program does.
    [[nodiscard]] bool is_com() const { return is_com_; }

private:
    struct Segment {
        std::string name;
        bool is_stack = false;
    };
    struct OpenProcedure {
        Token name;
        bool is_far;
    };
    /// What each reading starts afresh.
    struct Pass {
        std::string text;
        std::vector<std::string> warnings;
        assembler::Place place;
        std::vector<std::size_t> open_segments;
        std::vector<OpenProcedure> procedures;
        std::map<std::string, std::size_t> assumed; ///< the segment that each register holds
        std::map<std::string, Tokens> texts;        ///< that EQU has named
        std::map<std::string, std::string> labels;  ///< the procedure that first had each
        std::map<std::string, unsigned> assignments;
        std::optional<std::size_t> code_segment;
        std::optional<Operand> entry;
        Symbol here{Symbol::Kind::label};
        unsigned anonymous_labels = 0;
        unsigned full_segments = 0;
        bool has_far_code = false;
        bool has_com_origin = false;
        bool is_tiny = false;
    };

    // translator.cpp
    void read(const std::vector<Line>& lines);
    void translate(Cursor& cursor);
    bool translate_definition(const Token& name, Cursor& cursor);
    bool translate_directive(Cursor& cursor);
    void equate(const Token& name, Cursor& cursor);
    void assign(const Token& name, Cursor& cursor);
    void begin_procedure(const Token& name, Cursor& cursor);
    void define_label(const Token& name, bool is_far);
    Symbol& define(const Token& name, Symbol::Kind kind);
    [[nodiscard]] const Symbol* find(const Token& name) const;
    void emit(std::string statement);
    [[nodiscard]] std::string message(std::size_t column, std::string_view severity,
                                      std::string_view text) const;

    // segments.cpp
    std::size_t segment_named(const std::string& name);
    std::size_t current_segment();
    void enter_segment(std::size_t segment);
    void begin_segment(const Token& name, Cursor& cursor);
    bool translate_segment_directive(Cursor& cursor);
    void set_model(Cursor& cursor);
    void assume(Cursor& cursor);
    void set_origin(Cursor& cursor);
    void finish_segments();
    static std::string paragraph_of(std::size_t segment);

    // data.cpp
    static unsigned size_of_data(std::string_view word);
    void define_data(Cursor& cursor, Symbol& symbol);
    std::string translate_items(Cursor& cursor, Symbol& symbol, unsigned depth);

    // instructions.cpp
    void translate_instruction(Cursor& cursor);
    std::string transfer(const Token& mnemonic, const Operand& target);
    std::string memory_text(const Operand& operand);

    // operands.cpp
    Operand parse_operand(Cursor& cursor, unsigned depth = 0, int lowest_precedence = 0);
    Operand parse_prefixed(Cursor& cursor, unsigned depth);
    Operand parse_primary(Cursor& cursor, unsigned depth);
    Operand operand_of_name(const Token& name);
    std::string parse_number(Cursor& cursor);
    static unsigned size_of_type(std::string_view word);

    const assembler::SourceFiles& files_;
    std::map<std::string, Symbol> symbols_;
    std::vector<Segment> segments_;
    std::size_t code_segment_ = 0;
    bool is_com_ = true;
    bool is_last_pass_ = false;
    Pass pass_;
};

} // namespace callsim::masm
