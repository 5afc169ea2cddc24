#include "callsim/toolchain/masm/resemblance.hpp"

#include "callsim/toolchain/masm/tokens.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <algorithm>
#include <set>

namespace callsim::masm {
namespace {

bool has_word_of_masm(const Tokens& tokens) {
    for (std::size_t index = 1; index < tokens.size(); ++index) {
        const bool is_prefix = tokens[index].word == "OFFSET" && index + 1 < tokens.size() &&
                               tokens[index + 1].kind == Token::Kind::name;
        if (is_prefix || (tokens[index].word == "PTR" &&
                          is_among(tokens[index - 1].word, " BYTE WORD DWORD NEAR FAR "))) {
            return true;
        }
    }
    return tokens.size() > 1 && tokens[0].kind == Token::Kind::name &&
           (is_among(tokens[0].word, " .MODEL ASSUME INCLUDE ")
                ? tokens[1].word != ":" && !tokens[1].word.starts_with('D')
                : is_among(tokens[1].word, " PROC ENDP MACRO SEGMENT ENDS ") &&
                      !is_among(tokens[0].word, " CALL JMP GLOBAL "));
}

/// Uses of variables by their bare names, where nasm's reading as an address makes little sense.
class BareVariables {
public:
    void read(const Tokens& tokens, std::size_t line) {
        if (tokens.size() > 2 && is_among(tokens[1].word, " DB DW ")) {
            (tokens[1].word == "DW" && tokens.size() == 3 ? words_ : others_)
                .insert(tokens[0].word);
            return;
        }
        const std::size_t first = tokens.size() > 2 && tokens[1].word == ":" ? 2 : 0;
        bool is_in_brackets = false;
        for (std::size_t index = first + 1; index < tokens.size(); ++index) {
            is_in_brackets =
                tokens[index].word == "[" || (is_in_brackets && tokens[index].word != "]");
            if (is_in_brackets) {
                bracketed_.insert(tokens[index].word);
            }
        }
        const std::span<const Token> parts = std::span{tokens}.subspan(first);
        if (parts.size() > 1 &&
            is_among(parts[0].word, " MOV ADD SUB CMP AND OR XOR INC DEC MUL DIV IMUL IDIV ")) {
            if (parts.size() == 2 || parts[2].word == ",") {
                uses_.push_back({parts[1].word, line, false});
            }
            if (parts.size() == 4) {
                uses_.push_back({parts[3].word, line, size_of_register(parts[1].word) == 2});
            }
        }
    }

    [[nodiscard]] std::optional<Resemblance> first_use() const {
        const auto found = std::ranges::find_if(uses_, [this](const Use& use) {
            return !bracketed_.contains(use.name) &&
                   (words_.contains(use.name) ||
                    (!use.may_be_address && others_.contains(use.name)));
        });
        return found == uses_.end() ? std::nullopt : std::optional{Resemblance{found->line, false}};
    }

private:
    struct Use {
        std::string name;
        std::size_t line;
        bool may_be_address;
    };

    std::set<std::string> words_; ///< that are one word each
    std::set<std::string> others_;
    std::set<std::string> bracketed_;
    std::vector<Use> uses_;
};

} // namespace

std::optional<Resemblance> resemblance_to_masm(std::string_view source) {
    BareVariables variables;
    for (std::size_t line = 1; !source.empty(); ++line) {
        try {
            const Tokens tokens = tokens_of(take_line(source));
            if (has_word_of_masm(tokens)) {
                return Resemblance{line, true};
            }
            variables.read(tokens, line);
        } catch (const SyntaxError&) {
            continue; // nasm has quotes of a third kind
        }
    }
    return variables.first_use();
}

} // namespace callsim::masm
