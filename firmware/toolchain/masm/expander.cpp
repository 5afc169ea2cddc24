#include "callsim/toolchain/masm/expander.hpp"

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/assembler/scanner.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace callsim::masm {
namespace {

using assembler::Body;
using assembler::Scanner;
using Bindings = std::map<std::string, std::string>;
using Texts = std::vector<std::string>;

std::string take_word(Scanner& scanner) {
    scanner.column();
    return upper_case(
        scanner.take_while([](char c) { return is_in_name(c) || c == '.' || c == '&'; }));
}

/// Within quotes a parameter needs an ampersand beside it. That only joins, and goes.
std::string substituted(std::string_view line, const Bindings& bindings) {
    std::string result;
    char open_quote = 0;
    for (Scanner scanner{line, '\0'};
         !scanner.rest().empty() && result.size() <= assembler::limits::line_bytes;) {
        const std::string_view name = scanner.take_while(is_in_name);
        const auto bound = bindings.find(upper_case(name));
        if (name.empty()) {
            const char c = result.append(scanner.take(1)).back();
            open_quote = c == open_quote                              ? '\0'
                         : open_quote == 0 && (c == '\'' || c == '"') ? c
                                                                      : open_quote;
        } else if (bound == bindings.end() || (open_quote != 0 && !result.ends_with('&') &&
                                               !scanner.rest().starts_with('&'))) {
            result += name;
        } else {
            result.resize(result.size() - (result.ends_with('&') ? 1 : 0));
            result += bound->second;
            scanner.take(scanner.rest().starts_with('&') ? 1 : 0);
        }
    }
    return result;
}

/// Between commas. Angle brackets keep an argument whole.
Texts take_arguments(Scanner& scanner) {
    Texts arguments;
    for (bool has_more = !scanner.at_end(); has_more; has_more = scanner.accept(',')) {
        std::string& text = arguments.emplace_back();
        scanner.column();
        for (unsigned depth = 0; !scanner.rest().empty();) {
            const char c = scanner.rest()[0];
            if (depth == 0 && (c == ',' || c == ';')) {
                break;
            }
            const bool is_bracket = c == '<' ? depth++ == 0 : c == '>' && depth > 0 && --depth == 0;
            const std::size_t last = c == '\'' || c == '"' ? scanner.rest().find(c, 1) : 0;
            const std::string_view piece =
                scanner.take(std::min(last, scanner.rest().size() - 1) + 1);
            text += is_bracket ? "" : piece;
        }
        text.erase(text.find_last_not_of(" \t") + 1);
    }
    return arguments;
}

class Expander {
public:
    explicit Expander(assembler::SourceStream& source) : source_{source} {}

    std::vector<Line> run() {
        while (source_.advance()) {
            const std::string text = source_.line().text;
            Scanner scanner{text, ';'};
            if (!follow_condition(scanner) && is_active()) {
                read_statement(text);
            }
        }
        if (!conditions_.empty()) {
            source_.point_at(conditions_.back().place);
            throw SyntaxError{1, "this conditional has no ENDIF"};
        }
        return std::move(lines_);
    }

private:
    struct Macro {
        Texts parameters;
        Texts defaults;
        Texts locals;
        std::shared_ptr<Body> body;
    };
    struct Condition {
        assembler::Place place;
        bool is_for_nasm;
        bool is_active;
        bool was_active; ///< outside it
    };

    [[nodiscard]] bool is_active() const {
        return conditions_.empty() || conditions_.back().is_active;
    }

    void keep(std::string_view text) {
        const Tokens tokens = tokens_of(text);
        if (tokens.size() > 1 &&
            is_among(tokens[1].word, " : = EQU DB DW DD LABEL PROC SEGMENT ")) {
            defined_.insert(tokens[0].word);
        }
        if (!tokens.empty()) {
            lines_.push_back({tokens, source_.line().call.value_or(source_.line().place)});
        }
    }

    bool holds(const std::string& test, Scanner& scanner) {
        Texts texts = take_arguments(scanner);
        texts.resize(2);
        if (test.ends_with("DEF")) {
            return defined_.contains(upper_case(texts[0])) == (test == "IFDEF");
        }
        if (test.ends_with('B')) {
            return texts[0].empty() == (test == "IFB");
        }
        return (test.ends_with('I') ? upper_case(texts[0]) == upper_case(texts[1])
                                    : texts[0] == texts[1]) == test.starts_with("IFIDN");
    }

    bool follow_condition(Scanner& scanner) {
        const std::string word = take_word(scanner);
        const bool is_numeric = word == "IF" || word == "IFE";
        if (is_numeric || is_among(word, " IFB IFNB IFDEF IFNDEF IFIDN IFIDNI IFDIF IFDIFI ")) {
            conditions_.push_back({source_.line().place, is_numeric && is_active(),
                                   is_active() && (is_numeric || holds(word, scanner)),
                                   is_active()});
        } else if (!is_among(word, " ELSE ELSEIF ENDIF ")) {
            return false;
        } else if (conditions_.empty() || (word == "ELSEIF" && conditions_.back().was_active &&
                                           !conditions_.back().is_for_nasm)) {
            throw SyntaxError{1, word + " has no IF before it"};
        }
        Condition& condition = conditions_.back();
        if (condition.is_for_nasm) {
            keep(source_.line().text);
        } else if (word == "ELSE") {
            condition.is_active = condition.was_active && !condition.is_active;
        }
        if (word == "ENDIF") {
            conditions_.pop_back();
        }
        return true;
    }

    void read_statement(const std::string& text) {
        Scanner scanner{text, ';'};
        std::string word = take_word(scanner);
        if (!word.empty() && scanner.accept(':')) {
            scanner.accept(':');
            keep(scanner.since(1));
            return read_after_label(scanner, text);
        }
        if (Scanner ahead = scanner; take_word(ahead) == "MACRO") {
            return define(word, ahead);
        }
        read_after_label({text, ';'}, text);
    }

    void read_after_label(Scanner scanner, const std::string& text) {
        const std::size_t column = scanner.column();
        const std::string word = take_word(scanner);
        if (const auto macro = macros_.find(word); macro != macros_.end()) {
            call(macro->second, take_arguments(scanner));
        } else if (word == "REPT" || word == "REPEAT") {
            repeat(scanner);
        } else if (is_among(word, " IRP IRPC FOR FORC ")) {
            repeat_over(take_arguments(scanner), word.ends_with('C'));
        } else if (word == "EXITM") {
            leave_macro();
        } else if (word == "INCLUDE") {
            const Texts names = take_arguments(scanner);
            const bool is_quoted = !names.empty() && names[0].find_first_of("'\"") == 0;
            source_.include(names.empty() ? ""
                            : is_quoted   ? tokens_of(names[0])[0].text
                                          : names[0],
                            column);
        } else if (word == "COMMENT") {
            skip_comment(scanner);
        } else if (!is_among(word, " TITLE SUBTTL SUBTITLE PAGE PURGE ") &&
                   !(word.empty() && scanner.peek() == '#')) {
            keep(std::string(column - 1, ' ') + text.substr(column - 1));
        }
        if (word == "END") {
            source_.stop();
        }
    }

    void skip_comment(Scanner& scanner) {
        const assembler::Place start = source_.line().place;
        scanner.column();
        const std::string delimiter{scanner.take(1)};
        for (std::string_view rest = scanner.rest(); rest.find(delimiter) == std::string_view::npos;
             rest = source_.line().text) {
            if (!source_.advance_within()) {
                source_.point_at(start);
                throw SyntaxError{1, "this comment is never closed"};
            }
        }
    }

    /// Up to its ENDM. The names that LOCAL gives are taken out.
    std::shared_ptr<Body> take_body(Texts& locals) {
        const assembler::Place start = source_.line().place;
        auto body = std::make_shared<Body>();
        for (unsigned depth = 1; source_.advance_within();) {
            Scanner scanner{source_.line().text, ';'};
            const std::string first = take_word(scanner);
            if (first == "LOCAL" && depth == 1) {
                std::ranges::transform(take_arguments(scanner), std::back_inserter(locals),
                                       upper_case);
                continue;
            }
            depth +=
                is_among(first, " REPT REPEAT IRP IRPC FOR FORC ") || take_word(scanner) == "MACRO"
                    ? 1
                    : 0;
            Scanner named{source_.line().text,
                          ';'}; // emu8086 and TASM let the name stand before it
            take_word(named);
            if ((first == "ENDM" || take_word(named) == "ENDM") && --depth == 0) {
                return body;
            }
            body->push_back(source_.line());
        }
        source_.point_at(start);
        throw SyntaxError{1, "this block has no ENDM"};
    }

    void define(const std::string& name, Scanner& scanner) {
        Macro macro;
        for (const std::string& parameter : take_arguments(scanner)) {
            Scanner parts{parameter, '\0'};
            macro.parameters.push_back(take_word(parts));
            macro.defaults.emplace_back(parts.accept(":=") ? parts.rest() : "");
        }
        macro.body = take_body(macro.locals);
        macros_[name] = std::move(macro);
        defined_.insert(name);
    }

    /// Each round has its own bindings, and its own local labels.
    void run_rounds(std::shared_ptr<Body> body, std::vector<Bindings> rounds, const Texts& locals) {
        for (Bindings& bindings : rounds) {
            for (const std::string& local : locals) {
                bindings[local] = fmt::format("??{:04X}", next_local_++);
            }
            source_.charge(64 * (bindings.size() + 1));
        }
        const std::size_t count = rounds.size();
        source_.expand({.body = std::move(body),
                        .rounds = count,
                        .substitute =
                            [rounds = std::move(rounds)](std::string_view line, std::size_t round) {
                                return substituted(line, rounds[round]);
                            },
                        .argument_count = 0,
                        .condition_depth = conditions_.size()});
    }

    void call(const Macro& macro, const Texts& arguments) {
        Bindings bindings;
        for (std::size_t index = 0; index < macro.parameters.size(); ++index) {
            const bool is_given = index < arguments.size() && !arguments[index].empty();
            bindings[macro.parameters[index]] = is_given ? arguments[index] : macro.defaults[index];
        }
        run_rounds(macro.body, {bindings}, macro.locals);
    }

    void repeat(Scanner& scanner) {
        const Tokens count = tokens_of(scanner.rest());
        const std::string digits = count.size() == 1 ? count[0].word : "";
        std::uint16_t rounds = 0;
        const auto [end, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), rounds);
        const bool is_plain = error == std::errc{} && end == digits.data() + digits.size();
        if (!is_plain) {
            keep("REPT " + std::string{scanner.rest()});
        }
        Texts locals;
        std::shared_ptr<Body> body = take_body(locals);
        if (!is_plain) {
            body->push_back({"ENDM", source_.line().place, std::nullopt});
        }
        run_rounds(std::move(body), std::vector<Bindings>(is_plain ? rounds : 1), locals);
    }

    void repeat_over(Texts arguments, bool by_character) {
        arguments.resize(2);
        std::vector<Bindings> rounds;
        Scanner list{arguments[1], ';'};
        Texts items = by_character ? Texts{} : take_arguments(list);
        for (const char c : by_character ? arguments[1] : "") {
            items.emplace_back(1, c);
        }
        rounds.reserve(items.size());
        for (const std::string& item : items) {
            rounds.push_back({{upper_case(arguments[0]), item}});
        }
        Texts locals;
        std::shared_ptr<Body> body = take_body(locals);
        run_rounds(std::move(body), std::move(rounds), locals);
    }

    void leave_macro() {
        const std::optional<std::size_t> depth = source_.leave_expansion();
        for (; depth && conditions_.size() > *depth && !conditions_.back().is_for_nasm;) {
            conditions_.pop_back();
        }
        if (!depth || conditions_.size() > *depth) {
            throw SyntaxError{1, "EXITM is supported only in a macro, and not under a numeric IF"};
        }
    }

    assembler::SourceStream& source_;
    std::vector<Line> lines_;
    std::map<std::string, Macro> macros_;
    std::set<std::string> defined_;
    std::vector<Condition> conditions_;
    unsigned next_local_ = 0;
};

} // namespace

std::vector<Line> expand(assembler::SourceStream& source) {
    return Expander{source}.run();
}

} // namespace callsim::masm
