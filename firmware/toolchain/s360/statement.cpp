#include "callsim/toolchain/s360/statement.hpp"

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::s360::bal {
namespace {

constexpr std::size_t mark_column = 72;
constexpr std::size_t last_column = 80;
constexpr std::size_t continue_column = 16;

/// Where a column starts in a line. A tab goes on to the next of every eight columns, and a
/// character of UTF-8 takes one.
std::size_t offset_of_column(std::string_view line, std::size_t column) {
    std::size_t offset = 0;
    for (std::size_t at = 1; offset < line.size(); ++offset) {
        const bool goes_on =
            offset != 0 && (line[offset] & 0xC0) == 0x80 && (line[offset - 1] & 0x80) != 0;
        if (!goes_on) {
            at += line[offset] == '\t' ? 8 - (at - 1) % 8 : 1;
            if (at > column) {
                break;
            }
        }
    }
    return offset;
}

bool is_blank_text(std::string_view text) {
    return std::ranges::all_of(text, assembler::is_blank);
}

bool is_blank_at(std::string_view line, std::size_t offset) {
    return offset >= line.size() || assembler::is_blank(line[offset]);
}

bool is_comment(std::string_view line) {
    return line.starts_with('*') || line.starts_with(".*");
}

/// D'&X' is a constant, and D'&X asks whether a name is defined.
bool is_constant_of_variable(std::string_view text, std::size_t at) {
    const std::size_t end = text.find_first_of("' ,)", at + 1);
    return (text[at - 1] == 'D' || text[at - 1] == 'd') && end != std::string_view::npos &&
           text[end] == '\'';
}

/// As in L'FIELD, where the quote opens nothing.
bool is_attribute_quote(std::string_view text, std::size_t at) {
    return at >= 1 && at + 1 < text.size() &&
           std::string_view{"LKNTISDlkntisd"}.find(text[at - 1]) != std::string_view::npos &&
           (at == 1 || (!continues_symbol(text[at - 2]) && text[at - 2] != '&')) &&
           (starts_symbol(text[at + 1]) || text[at + 1] == '&' || text[at + 1] == '*') &&
           !is_constant_of_variable(text, at);
}

/// Finds the first character outside quotes at which `ends(character, open brackets)` holds.
template <typename Ends>
std::size_t find_unquoted(std::string_view text, const Ends& ends) {
    bool is_quoted = false;
    std::size_t depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\'') {
            is_quoted = !is_quoted && !is_attribute_quote(text, at);
        } else if (!is_quoted) {
            if (ends(text[at], depth)) {
                return at;
            }
            depth += text[at] == '(' ? 1 : text[at] == ')' && depth != 0 ? -1 : 0;
        }
    }
    return text.size();
}

/// Remarks that merely run through column 72 are common, so the next line must fit too.
bool is_continued(std::string_view card, std::optional<std::string_view> next, bool is_open) {
    if (!next || is_blank_at(card, offset_of_column(card, mark_column)) ||
        !is_blank_text(card.substr(offset_of_column(card, last_column + 1)))) {
        return false;
    }
    const std::size_t start = offset_of_column(*next, continue_column);
    return is_blank_text(next->substr(0, start)) && (is_open || !is_blank_at(*next, start));
}

std::string_view before_mark(std::string_view card) {
    return card.substr(0, offset_of_column(card, mark_column));
}

} // namespace

Statement Statement::split(std::string_view line) {
    Statement statement;
    if (is_comment(line)) {
        return statement;
    }
    Scanner scanner{line, '\0'};
    const auto is_field = [](char c) { return !assembler::is_blank(c); };
    statement.name = upper_case(scanner.take_while(is_field));
    statement.operation_column = scanner.column();
    statement.operation = upper_case(scanner.take_while(is_field));
    statement.operand_start = scanner.column() - 1;
    const bool may_have_blanks = statement.operation == "AIF" || statement.operation == "SETA" ||
                                 statement.operation == "SETB";
    const std::size_t length = find_unquoted(scanner.rest(), [&](char c, std::size_t depth) {
        return assembler::is_blank(c) && !(may_have_blanks && depth != 0);
    });
    statement.text = line.substr(0, statement.operand_start + length);
    return statement;
}

std::string_view Statement::operand_text() const {
    const std::string_view field = std::string_view{text}.substr(operand_start);
    return field == "," ? std::string_view{} : field;
}

Scanner Statement::operands() const {
    Scanner scanner{text, '\0'};
    scanner.take(text.size() - operand_text().size());
    return scanner;
}

std::string read_card(assembler::Pass& pass) {
    std::string card = pass.source.line().text;
    if (pass.source.line().is_expanded || is_comment(card)) {
        return card;
    }
    const assembler::Place first = pass.source.line().place;
    std::string joined{before_mark(card)};
    Statement statement = Statement::split(joined);
    const bool may_run_on =
        !statement.operand_text().empty() && statement.text.size() == joined.size();
    for (bool is_complete = false;;) {
        const bool is_open =
            statement.text.size() == joined.size() || statement.text.ends_with(',');
        if (!is_continued(card, pass.source.peek(), is_open && !is_complete) ||
            !pass.take_next_line()) {
            break;
        }
        card = pass.source.line().text;
        is_complete = is_complete || !is_open;
        const std::string_view more = before_mark(card);
        joined =
            statement.text +
            std::string{is_complete ? "" : more.substr(offset_of_column(more, continue_column))};
        if (joined.size() > assembler::limits::line_bytes) {
            throw assembler::FatalError{
                fmt::format("the statement is longer than the limit of {} bytes",
                            assembler::limits::line_bytes)};
        }
        statement = Statement::split(joined);
    }
    const bool is_one_line = pass.source.line().place == first;
    pass.source.point_at(first);
    return is_one_line && may_run_on ? card : joined;
}

std::size_t operand_length(std::string_view text) {
    return find_unquoted(
        text, [](char c, std::size_t depth) { return depth == 0 && (c == ',' || c == ')'); });
}

std::vector<std::string> split_operands(std::string_view text) {
    std::vector<std::string> operands;
    for (bool goes_on = !text.empty(); goes_on;) {
        const std::size_t length =
            find_unquoted(text, [](char c, std::size_t depth) { return depth == 0 && c == ','; });
        operands.emplace_back(text.substr(0, length));
        goes_on = length < text.size();
        text.remove_prefix(goes_on ? length + 1 : 0);
    }
    return operands;
}

std::vector<std::string> sublist_of(std::string_view text) {
    if (text.starts_with('(') && text.ends_with(')')) {
        const std::string_view inner = text.substr(1, text.size() - 2);
        if (find_unquoted(inner, [](char c, std::size_t depth) {
                return depth == 0 && c == ')';
            }) == inner.size()) {
            return split_operands(inner);
        }
    }
    return text.empty() ? std::vector<std::string>{} : std::vector{std::string{text}};
}

std::string_view take_quoted(Scanner& scanner) {
    const std::size_t column = scanner.column();
    scanner.expect('\'');
    const std::string_view rest = scanner.rest();
    std::size_t end = rest.find('\'');
    while (end != std::string_view::npos && rest.substr(end).starts_with("''")) {
        end = rest.find('\'', end + 2);
    }
    if (end == std::string_view::npos) {
        throw SyntaxError{column, "this quote is never closed"};
    }
    scanner.take(end + 1);
    return rest.substr(0, end);
}

std::string take_symbol(Scanner& scanner, std::string_view what) {
    if (!starts_symbol(scanner.peek())) {
        scanner.fail_expecting(what);
    }
    return upper_case(scanner.take_while(continues_symbol));
}

void expect_operands_end(Scanner& scanner) {
    if (!scanner.at_end()) {
        scanner.fail_expecting("the end of the operands");
    }
}

} // namespace callsim::s360::bal
