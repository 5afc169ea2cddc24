// Statements, and the names that they define.

#include "callsim/toolchain/masm/translator.hpp"

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/nasm/staging.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::masm {
namespace {

constexpr std::string_view unsupported_words =
    " STRUC STRUCT RECORD UNION TYPEDEF GROUP EXTRN EXTERN INCLUDELIB INVOKE PROTO LOCAL ARG USES "
    "IDEAL WHILE .IF .WHILE .REPEAT .RADIX .FARDATA ";

/// They speak to a linker or a printer, or allow instructions that nasm will refuse by name.
constexpr std::string_view ignored_words = " PUBLIC NAME DOSSEG .DOSSEG .SEQ .8086 .8087 .186 .286 "
                                           ".286C .386 .486 .586 .LIST .XLIST .NOLIST .LALL "
                                           ".SALL .XALL JUMPS NOJUMPS LOCALS NOLOCALS MASM OPTION ";

void refuse_if_unsupported(const Token& token) {
    if (is_among(token.word, unsupported_words)) {
        throw SyntaxError{token.column, fmt::format("MASM's {} is not supported", token.word)};
    }
}

} // namespace

Translator::Translator(const assembler::SourceFiles& files, const std::vector<Line>& lines)
    : files_{files} {
    segment_named("_TEXT");
    for (const bool is_last : {false, false, true}) { // an EQU may name a later variable
        is_last_pass_ = is_last;
        read(lines);
    }
}

void Translator::read(const std::vector<Line>& lines) {
    pass_ = Pass{};
    pass_.text = "[warning +error=label-orphan]\norg 100h\n";
    for (const Line& line : lines) {
        pass_.place = line.place;
        try {
            Tokens tokens;
            for (const Token& token : line.tokens) {
                const auto text = pass_.texts.find(token.word);
                const bool is_defined = line.tokens.size() > 1 && &token == line.tokens.data() &&
                                        line.tokens[1].word == "EQU";
                const auto part = text == pass_.texts.end() || is_defined
                                      ? std::span{&token, 1}
                                      : std::span<const Token>{text->second};
                tokens.insert(tokens.end(), part.begin(), part.end());
                if (tokens.size() > assembler::limits::line_bytes) {
                    throw SyntaxError{token.column, "EQU makes this line longer than the limit"};
                }
            }
            Cursor cursor{tokens};
            translate(cursor);
            if (!cursor.at_end()) {
                cursor.fail_expecting("the end of the statement");
            }
        } catch (const SyntaxError& error) {
            if (is_last_pass_) {
                throw InputError{message(error.column, "error", error.what())};
            }
        }
    }
    finish_segments();
}

void Translator::translate(Cursor& cursor) {
    refuse_if_unsupported(cursor.peek());
    if (cursor.peek().kind == Token::Kind::name && cursor.peek(1).word == ":") {
        define_label(cursor.take(), false);
        return cursor.skip_rest(); // the expander has put what followed on a line of its own
    }
    if (Cursor after = cursor;
        after.peek().kind == Token::Kind::name && translate_definition(after.take(), after)) {
        cursor = after;
    } else if (!translate_directive(cursor) && !translate_segment_directive(cursor)) {
        translate_instruction(cursor);
    }
}

bool Translator::translate_definition(const Token& name, Cursor& cursor) {
    if (size_of_data(cursor.peek().word) != 0) {
        Symbol& variable = define(name, Symbol::Kind::variable);
        emit(variable.text + ":");
        define_data(cursor, variable);
    } else if (cursor.accept("EQU")) {
        equate(name, cursor);
    } else if (cursor.accept("=")) {
        assign(name, cursor);
    } else if (cursor.accept("PROC")) {
        begin_procedure(name, cursor);
    } else if (cursor.accept("SEGMENT")) {
        begin_segment(name, cursor);
    } else if (cursor.is("ENDP") || cursor.is("ENDS")) {
        return translate_directive(cursor) || translate_segment_directive(cursor);
    } else if (cursor.accept("LABEL")) {
        const Token type = cursor.take_name();
        define_label(name, type.word == "FAR");
        if (const unsigned size = size_of_type(type.word); size != 0) {
            define(name, Symbol::Kind::variable).size = size;
        }
    } else {
        if (is_among(cursor.peek().word, " STRUC STRUCT RECORD UNION TYPEDEF GROUP PROTO ")) {
            refuse_if_unsupported(cursor.peek());
        }
        return false;
    }
    return true;
}

bool Translator::translate_directive(Cursor& cursor) {
    const Token first = cursor.peek();
    if (size_of_data(first.word) != 0) {
        Symbol unnamed{Symbol::Kind::variable, {}, current_segment()};
        define_data(cursor, unnamed);
    } else if (is_among(first.word, ignored_words)) {
        cursor.skip_rest();
    } else if (cursor.accept("PROC")) { // TASM's order of words
        begin_procedure(cursor.take_name(), cursor);
    } else if (cursor.accept("ENDP")) {
        if (pass_.procedures.empty()) {
            throw SyntaxError{first.column, "ENDP has no PROC before it"};
        }
        pass_.procedures.pop_back();
        cursor.skip_rest();
    } else if (cursor.accept("END")) {
        pass_.entry = cursor.at_end() ? pass_.entry : parse_operand(cursor);
        if (pass_.entry && pass_.entry->address == nullptr) {
            throw SyntaxError{first.column, "END takes the label where the program starts"};
        }
    } else if (cursor.accept("EVEN") || cursor.accept("ALIGN")) {
        current_segment();
        emit("align " + (first.word == "EVEN" ? "2" : parse_number(cursor)));
    } else if (is_among(first.word, " IF IFE ELSEIF REPT ")) {
        current_segment();
        cursor.take();
        emit((first.word == "REPT"  ? "%rep "
              : first.word == "IF"  ? "%if "
              : first.word == "IFE" ? "%ifn "
                                    : "%elif ") +
             parse_number(cursor));
    } else if (is_among(first.word, " ELSE ENDIF ENDM ")) {
        cursor.take();
        emit(first.word == "ENDM" ? "%endrep" : first.word == "ELSE" ? "%else" : "%endif");
    } else {
        return false;
    }
    return true;
}

/// It names a number, an operand, or else any text.
void Translator::equate(const Token& name, Cursor& cursor) {
    std::span<const Token> text = cursor.rest();
    const bool is_bracketed = cursor.is("<") && text.back().word == ">";
    const auto is_no_expression = [](const Token& token) {
        return token.word == "," || (token.kind == Token::Kind::string && token.text.size() > 2);
    };
    if (is_bracketed || std::ranges::any_of(text, is_no_expression)) {
        text = is_bracketed ? text.subspan(1, text.size() - 2) : text;
        pass_.texts[name.word].assign(text.begin(), text.end());
        return cursor.skip_rest();
    }
    const Operand value = parse_operand(cursor);
    if (value.is_register || value.is_memory()) {
        define(name, Symbol::Kind::alias).operand = value;
    } else {
        emit(fmt::format(
            "{} equ {}",
            define(name, value.address != nullptr ? Symbol::Kind::label : Symbol::Kind::number)
                .text,
            value.text));
    }
}

/// A name that is set only once can be used before its line, which nasm's %assign cannot.
void Translator::assign(const Token& name, Cursor& cursor) {
    const std::string value = parse_operand(cursor).text;
    Symbol& symbol = define(name, Symbol::Kind::number);
    symbol.assignments = std::max(symbol.assignments, ++pass_.assignments[name.word]);
    if (symbol.assignments == 1) {
        return emit(fmt::format("{} equ {}", symbol.text, value));
    }
    symbol.text = fmt::format("{}{}", start::prefix, name.word);
    emit(fmt::format("%assign {} {}", symbol.text, value));
}

void Translator::begin_procedure(const Token& name, Cursor& cursor) {
    const bool is_far = cursor.accept("FAR") || (!cursor.accept("NEAR") && pass_.has_far_code);
    if (!cursor.accept("PUBLIC")) {
        cursor.accept("PRIVATE");
    }
    if (!cursor.at_end()) {
        throw SyntaxError{cursor.peek().column,
                          "PROC is supported with NEAR or FAR, but not with USES or parameters"};
    }
    define_label(name, is_far);
    pass_.procedures.push_back({name, is_far});
}

/// A label that an earlier procedure has too belongs to its own procedure.
void Translator::define_label(const Token& name, bool is_far) {
    Token own = name;
    const std::string procedure = pass_.procedures.empty() ? "" : pass_.procedures.back().name.text;
    if (name.word == "@@") {
        own.text = fmt::format("@@{}", ++pass_.anonymous_labels);
    } else if (pass_.labels.try_emplace(name.word, procedure).first->second != procedure &&
               !procedure.empty()) {
        own.text = procedure + "." + name.text;
    }
    own.word = upper_case(own.text);
    Symbol& label = define(own, Symbol::Kind::label);
    label.is_far = is_far;
    emit(label.text + ":");
}

/// A dollar sign keeps nasm from taking a name for one of its own words.
Symbol& Translator::define(const Token& name, Symbol::Kind kind) {
    if (size_of_register(name.word) != 0 || name.word == "$" || name.word == "?" ||
        name.word[0] == '.') {
        throw SyntaxError{name.column, quote(name.text) + " cannot be defined"};
    }
    Symbol& symbol = symbols_.try_emplace(name.word, Symbol{kind, "$" + name.text}).first->second;
    symbol.kind = kind;
    if (kind == Symbol::Kind::label || kind == Symbol::Kind::variable) {
        symbol.segment = current_segment();
    }
    return symbol;
}

const Symbol* Translator::find(const Token& name) const {
    const std::string key =
        name.word == "@B" || name.word == "@F"
            ? fmt::format("@@{}", pass_.anonymous_labels + (name.word == "@F" ? 1 : 0))
            : name.word;
    auto found = symbols_.find(
        pass_.procedures.empty() ? key : pass_.procedures.back().name.word + "." + key);
    found = found != symbols_.end() ? found : symbols_.find(key);
    return found != symbols_.end() ? &found->second : nullptr;
}

void Translator::emit(std::string statement) {
    if (statement.starts_with('%')) { // nasm's preprocessor takes no dollar sign before a name
        for (std::size_t at = 1; (at = statement.find('$', at)) != std::string::npos; ++at) {
            statement.erase(
                at, !is_in_name(statement[at - 1]) && is_in_name(statement[at + 1]) ? 1 : 0);
        }
    }
    pass_.text += fmt::format(
        "{}\n{}\n", nasm::line_directive(files_.names()[pass_.place.file], pass_.place.line),
        statement);
    if (pass_.text.size() > max_input_bytes) {
        throw InputError{message(1, "error",
                                 fmt::format("the translation for nasm passes the limit of {} MiB",
                                             max_input_bytes >> 20))};
    }
}

std::string Translator::message(std::size_t column, std::string_view severity,
                                std::string_view text) const {
    return fmt::format("{}:{}: {}: {}", files_.describe(pass_.place), column, severity, text);
}

} // namespace callsim::masm
