#include "callsim/toolchain/samson/syntax.hpp"

#include "callsim/toolchain/assembler/diagnostics.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace callsim::samson::sam {
namespace {

using assembler::SyntaxError;

/// Takes the next character, in lower case, if it is a letter of the block U+0400 to U+047F.
std::string take_cyrillic(Scanner& scanner) {
    const std::string_view rest = scanner.rest();
    const unsigned lead = rest.empty() ? 0 : static_cast<unsigned char>(rest[0]);
    const unsigned trail = rest.size() < 2 ? 0 : static_cast<unsigned char>(rest[1]);
    if (lead >= 0x80 && (lead < 0xC2 || (trail & 0xC0) != 0x80)) {
        scanner.fail("this is not UTF-8; the file may be in KOI8-R or CP1251, so convert it, as "
                     "with \"iconv -f CP1251 -t UTF-8\"");
    }
    if (lead != 0xD0 && lead != 0xD1) {
        return {};
    }
    scanner.take(2);
    unsigned code = (lead & 0x1F) << 6 | (trail & 0x3F);
    code += code < 0x410 ? 0x50 : code < 0x430 ? 0x20 : 0;
    return {static_cast<char>(0xC0 | code >> 6), static_cast<char>(0x80 | (code & 0x3F))};
}

bool is_in_name(char c) {
    return assembler::is_letter(c) || assembler::is_digit(c) || c == '_' || c == '.' || c == '@';
}

Depths parse_depths(Scanner& scanner, unsigned most, std::string_view what) {
    const std::size_t column = scanner.column();
    const std::string letters = take_name(scanner);
    if (letters.find_first_not_of(stack_letters) != std::string::npos) {
        throw SyntaxError{column, quote(letters) + " is not a signature, which has a letter for "
                                                   "each integer (z), real (r) and address (a)"};
    }
    const Depths depths = depths_of(letters);
    if (std::ranges::max(depths) > most) {
        throw SyntaxError{column, fmt::format("the limit is {} {} on each stack", most, what)};
    }
    return depths;
}

char parse_escape(Scanner& scanner) {
    constexpr std::string_view written = "nt0\\\"'";
    constexpr std::string_view meant{"\n\t\0\\\"'", written.size()};
    const std::size_t found =
        scanner.rest().empty() ? written.npos : written.find(scanner.rest()[0]);
    if (found == written.npos) {
        scanner.fail(R"(the escapes are \n, \t, \0, \\, \" and \')");
    }
    scanner.take(1);
    return meant[found];
}

} // namespace

std::string take_name(Scanner& scanner) {
    scanner.column();
    std::string name;
    for (std::size_t before = name.npos; before != name.size();) {
        before = name.size();
        for (const char c : scanner.take_while(is_in_name)) {
            name += static_cast<char>(std::tolower(c));
        }
        name += take_cyrillic(scanner);
    }
    return name;
}

std::string expect_name(Scanner& scanner, std::string_view what) {
    std::string name = assembler::is_digit(scanner.peek()) ? "" : take_name(scanner);
    if (name.empty()) {
        scanner.fail_expecting(what);
    }
    return name;
}

Signature parse_signature(Scanner& scanner) {
    Signature signature{parse_depths(scanner, max_need, "arguments")};
    if (scanner.accept("->")) {
        signature.results = parse_depths(scanner, max_results, "results");
    }
    return signature;
}

std::string parse_quoted(Scanner& scanner) {
    const std::size_t column = scanner.column();
    const std::string_view closing = scanner.take(1);
    std::string text;
    for (std::string_view next; (next = scanner.take(1)) != closing;) {
        if (next.empty()) {
            throw SyntaxError{column, "this quote is never closed"};
        }
        text += next == "\\" ? parse_escape(scanner) : next[0];
    }
    return text;
}

bool is_at_real(Scanner& scanner) {
    scanner.column();
    const std::string_view rest = scanner.rest();
    const std::size_t first = rest.find_first_not_of("+-.");
    return first != rest.npos && assembler::is_digit(rest[first]);
}

std::uint64_t parse_real(Scanner& scanner) {
    scanner.accept('+');
    scanner.column();
    const std::string_view rest = scanner.rest();
    double value = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), value);
    if (error != std::errc{} || !std::isfinite(value)) {
        scanner.fail_expecting("a finite real, such as 2.5 or -1e9");
    }
    scanner.take(end - rest.begin());
    return std::bit_cast<std::uint64_t>(value);
}

} // namespace callsim::samson::sam
