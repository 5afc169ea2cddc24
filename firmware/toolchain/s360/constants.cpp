#include "callsim/toolchain/s360/constants.hpp"

#include "callsim/cpu/s360/isa/ebcdic.hpp"
#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/toolchain/s360/expressions.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace callsim::s360::bal {
namespace {

constexpr std::int64_t address_space = address_mask + 1;

[[noreturn]] void refuse_value(std::string_view text, std::size_t column, std::string_view reason) {
    throw SyntaxError{column, fmt::format("{} {}", quote(text), reason)};
}

Bytes high_byte_first(std::uint64_t value, std::size_t length) {
    Bytes bytes(length);
    for (std::size_t index = length; index-- != 0; value >>= 8) {
        bytes[index] = static_cast<std::uint8_t>(value);
    }
    return bytes;
}

/// Packs digits of 4 bits or of 1 from the right.
Bytes digit_bytes(std::string_view text, unsigned bits, std::size_t column) {
    Bytes bytes((text.size() * bits + 7) / 8);
    for (std::size_t place = 0; place < text.size(); ++place) {
        const char* digit = &text[text.size() - 1 - place];
        unsigned value = 0;
        if (std::from_chars(digit, digit + 1, value, 1 << bits).ec != std::errc{}) {
            refuse_value(text, column, bits == 4 ? "is not hexadecimal" : "is not binary");
        }
        bytes[bytes.size() - 1 - place * bits / 8] |=
            static_cast<std::uint8_t>(value << place * bits % 8);
    }
    return bytes;
}

std::string_view without_sign(std::string_view text) {
    return text.substr(text.starts_with('+') || text.starts_with('-') ? 1 : 0);
}

Bytes decimal_bytes(std::string_view text, bool is_zoned, std::size_t column) {
    std::string digits{without_sign(text)};
    if (const std::size_t point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
    }
    if (digits.empty() || !std::ranges::all_of(digits, assembler::is_digit)) {
        refuse_value(text, column, "is not a decimal number");
    }
    const char sign = text.starts_with('-') ? 'D' : 'C';
    std::string codes;
    for (std::size_t index = 0; is_zoned && index < digits.size(); ++index) {
        codes += {index + 1 == digits.size() ? sign : 'F', digits[index]};
    }
    return digit_bytes(is_zoned ? codes : digits + sign, 4, column);
}

long double real_of(std::string_view text, std::size_t column) {
    const std::string_view digits = without_sign(text);
    long double value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc{} || end != digits.end() ||
        !(assembler::is_digit(digits[0]) || digits[0] == '.')) {
        refuse_value(text, column, "is not a decimal number");
    }
    return text.starts_with('-') ? -value : value;
}

Bytes integer_bytes(std::string_view text, long double exact, std::size_t bits,
                    std::size_t column) {
    const long double value = std::round(exact);
    const long double limit = std::ldexp(1.0L, static_cast<int>(bits - 1));
    if (value < -limit || value >= limit) {
        refuse_value(text, column, fmt::format("does not fit in {} bits with a sign", bits));
    }
    return high_byte_first(static_cast<std::uint64_t>(static_cast<std::int64_t>(value)),
                           (bits + 7) / 8);
}

/// A sign, a power of 16 in excess 64, and a fraction that starts with `scale` zero digits.
Bytes floating_bytes(std::string_view text, long double value, int scale, std::size_t length,
                     std::size_t column) {
    if (!std::isfinite(value) || scale >= 2 * static_cast<int>(length - 1)) {
        refuse_value(text, column, "is out of the range of floating point");
    }
    if (value == 0) {
        return Bytes(length);
    }
    const int bits = static_cast<int>(8 * length - 8);
    int power = static_cast<int>(std::floor(std::ilogb(value) / 4.0)) + 1 + scale;
    auto fraction =
        static_cast<std::uint64_t>(std::round(std::ldexp(std::abs(value), bits - 4 * power)));
    if (fraction >> bits != 0) {
        fraction >>= 4;
        ++power;
    }
    if (power < -64 || power > 63) {
        refuse_value(text, column, "is out of the range of floating point");
    }
    return high_byte_first(std::uint64_t{(value < 0 ? 192U : 64U) + power} << bits | fraction,
                           length);
}

/// A duplication factor or a length: a decimal number, or an expression in brackets.
std::optional<std::int64_t> parse_modifier(Context& context, Scanner& scanner,
                                           std::string_view what, std::int64_t least,
                                           std::int64_t most) {
    if (scanner.accept('(')) {
        const std::int64_t number = parse_number(context, scanner, what, least, most);
        scanner.expect(')');
        return number;
    }
    const std::size_t column = scanner.column();
    const std::string_view digits = scanner.take_while(assembler::is_digit);
    std::int64_t number = 0;
    if (!digits.empty() &&
        (std::from_chars(digits.begin(), digits.end(), number).ec != std::errc{} ||
         number < least || number > most)) {
        refuse_value(digits, column,
                     fmt::format("cannot be {}, which is {} to {}", what, least, most));
    }
    return digits.empty() ? std::nullopt : std::optional{number};
}

bool is_one_of(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

char accept_letter(Scanner& scanner, std::string_view letters) {
    const char letter = upper_case(std::string{scanner.peek()})[0];
    return is_one_of(letter, letters) && !scanner.take(1).empty() ? letter : '\0';
}

} // namespace

Bytes character_codes(std::string_view text, std::size_t column, bool is_ascii) {
    Bytes codes;
    for (std::size_t at = 0; at < text.size(); ++at) {
        auto code = static_cast<std::uint8_t>(text[at]);
        const char next = at + 1 < text.size() ? text[at + 1] : '\0';
        if ((code == 0xC2 || code == 0xC3) && (next & 0xC0) == 0x80) {
            code = static_cast<std::uint8_t>(code << 6 | (text[++at] & 0x3F));
        } else if (code >= 0x80) {
            refuse_value(
                text, column,
                "has a character that EBCDIC lacks; it has those of Latin-1, written in UTF-8");
        } else if ((code == '\'' || code == '&') && next == text[at]) {
            ++at;
        }
        codes.push_back(is_ascii ? code : ebcdic_of_latin1[code]);
    }
    return codes;
}

Constant::Constant(Context& context, Scanner& scanner, bool needs_value)
    : context_{context}, column_{scanner.column()}, addresses_{scanner} {
    copies_ =
        parse_modifier(context, scanner, "a duplication factor", 0, address_space).value_or(1);
    parse_type(scanner);
    if (scanner.peek() == (is_address() ? '(' : '\'') || (needs_value && copies_ != 0)) {
        parse_values(scanner);
    }
}

void Constant::parse_type(Scanner& scanner) {
    type_ = accept_letter(scanner, "CXBFHDEAVYSPZ");
    if (type_ == 0) {
        scanner.fail_expecting("a type: C, X, B, F, H, D, E, A, V, Y, S, P or Z");
    }
    subtype_ = accept_letter(scanner, type_ == 'C' ? "AE" : type_ == 'F' ? "D" : "");
    if (accept_letter(scanner, "L") != 0) {
        const std::int64_t most = is_one_of(type_, "CXB")  ? 65535
                                  : is_one_of(type_, "PZ") ? 16
                                  : is_address()           ? 4
                                                           : 8;
        if (type_ != 'S' && scanner.accept('.')) {
            bits_ = parse_modifier(context_, scanner, "this type's length in bits",
                                   is_one_of(type_, "DE") ? 12 : 1, 8 * most);
            length_ = bits_ ? std::optional{(*bits_ + 7) / 8} : std::nullopt;
        } else {
            length_ = parse_modifier(context_, scanner, "this type's length",
                                     is_one_of(type_, "DES") ? 2 : 1, type_ == 'S' ? 2 : most);
        }
        if (!length_) {
            scanner.fail_expecting("a length after L");
        }
    }
    const auto signed_modifier = [&](std::string_view what, std::int64_t least, std::int64_t most) {
        const bool is_negative = !scanner.accept('+') && least < 0 && scanner.accept('-');
        const auto size = parse_modifier(context_, scanner, what, is_negative ? 0 : least,
                                         is_negative ? -least : most);
        if (!size) {
            scanner.fail_expecting(what);
        }
        return static_cast<int>(is_negative ? -*size : *size);
    };
    if (is_one_of(type_, "FHDE") && accept_letter(scanner, "S") != 0) {
        scale_ = is_one_of(type_, "FH") ? signed_modifier("a scale", -187, 346)
                                        : signed_modifier("a scale", 0, 13);
    }
    if (is_one_of(type_, "FHDE") && accept_letter(scanner, "E") != 0) {
        exponent_ = signed_modifier("an exponent", -85, 75);
    }
}

void Constant::parse_values(Scanner& scanner) {
    if (is_address()) {
        scanner.expect('(');
        addresses_ = scanner;
        do {
            values_.push_back(scanner.take(operand_length(scanner.rest())));
        } while (scanner.accept(','));
        return scanner.expect(')');
    }
    if (scanner.peek() != '\'') {
        scanner.fail_expecting("a value in quotes");
    }
    std::string_view text = take_quoted(scanner);
    for (std::size_t comma = 0;
         type_ != 'C' && (comma = text.find(',')) != std::string_view::npos;) {
        values_.push_back(text.substr(0, comma));
        text.remove_prefix(comma + 1);
    }
    values_.push_back(text);
}

bool Constant::is_address() const {
    return is_one_of(type_, "AVYS");
}

std::size_t Constant::implied_length() const {
    return type_ == 'D' || subtype_ == 'D' ? 8
           : is_one_of(type_, "FEAV")      ? 4
           : is_one_of(type_, "HYS")       ? 2
                                           : 1;
}

unsigned Constant::boundary() const {
    return length_ ? 1 : static_cast<unsigned>(implied_length());
}

std::int64_t Constant::length() const {
    const bool is_fixed = values_.empty() || is_address();
    return static_cast<std::int64_t>(is_fixed ? length_.value_or(implied_length())
                                              : encode(values_.front()).size());
}

char Constant::type_attribute() const {
    return !length_                 ? type_
           : is_one_of(type_, "FH") ? 'G'
           : is_one_of(type_, "DE") ? 'K'
           : is_address()           ? 'R'
                                    : type_;
}

std::int64_t Constant::scale() const {
    const std::size_t point =
        is_one_of(type_, "PZ") && !values_.empty() ? values_[0].find('.') : std::string_view::npos;
    return point == std::string_view::npos ? scale_.value_or(0)
                                           : std::ssize(values_[0].substr(point + 1));
}

std::uint64_t Constant::size_of_one() const {
    return values_.empty() || is_address() ? length() * std::max<std::size_t>(values_.size(), 1)
                                           : encode_values().size();
}

Bytes Constant::encode(std::string_view text) const {
    std::string packed{text};
    if (type_ != 'C') {
        std::erase(packed, ' ');
    }
    if (packed.empty() && (type_ != 'C' || !length_)) {
        throw SyntaxError{column_, "the constant has an empty value"};
    }
    if (is_one_of(type_, "FHDE")) {
        const long double power = std::pow(10.0L, std::abs(exponent_));
        const long double value =
            exponent_ < 0 ? real_of(packed, column_) / power : real_of(packed, column_) * power;
        const std::size_t length = length_.value_or(implied_length());
        return is_one_of(type_, "FH")
                   ? integer_bytes(packed, std::ldexp(value, scale_.value_or(0)),
                                   bits_.value_or(8 * length), column_)
                   : floating_bytes(packed, value, scale_.value_or(0), length, column_);
    }
    if (type_ == 'C') {
        Bytes codes = character_codes(text, column_, subtype_ == 'A');
        codes.resize(length_.value_or(codes.size()), subtype_ == 'A' ? ' ' : ebcdic_blank);
        return codes;
    }
    // The rest are padded, or cut, on the left.
    Bytes bytes = is_one_of(type_, "PZ") ? decimal_bytes(packed, type_ == 'Z', column_)
                                         : digit_bytes(packed, type_ == 'X' ? 4 : 1, column_);
    std::ranges::reverse(bytes);
    bytes.resize(length_.value_or(bytes.size()), type_ == 'Z' ? 0xF0 : 0);
    std::ranges::reverse(bytes);
    return bytes;
}

Bytes Constant::encode_base_and_displacement(Scanner& scanner) const {
    const Expression address = parse_expression(context_, scanner);
    std::optional<unsigned> base;
    if (scanner.accept('(')) {
        base = parse_register(context_, scanner);
        scanner.expect(')');
    }
    if (!scanner.accept(',')) {
        scanner.expect(')');
    }
    return high_byte_first(base_and_displacement(context_, address, base), 2);
}

Bytes Constant::encode_address(Scanner& scanner) const {
    if (type_ == 'S') {
        return encode_base_and_displacement(scanner);
    }
    const Expression expression = parse_expression(context_, scanner);
    if (!scanner.accept(',')) {
        scanner.expect(')');
    }
    const std::int64_t number = expression.value.number;
    const std::size_t bits = bits_.value_or(8 * length());
    if (const std::int64_t limit = std::int64_t{1} << bits;
        number >= limit || number < -limit / 2) {
        context_.pass.diagnostics.error(expression.column,
                                        fmt::format("{} is {}, which does not fit in {} bits",
                                                    quote(expression.text), number, bits));
    }
    return high_byte_first(number, length());
}

Bytes Constant::encode_values() const {
    Bytes all;
    Scanner scanner = addresses_;
    for (const std::string_view text : values_) {
        const Bytes bytes = is_address() ? encode_address(scanner) : encode(text);
        all.insert(all.end(), bytes.begin(), bytes.end());
        if (all.size() > address_space) {
            break;
        }
    }
    return all;
}

Bytes Constant::repeated(const Bytes& bytes) const {
    if (copies_ * bytes.size() > address_space) {
        throw SyntaxError{column_, "the constant is longer than the 16 MiB that addresses reach"};
    }
    Bytes all;
    for (std::uint64_t copy = 0; copy < copies_; ++copy) {
        all.insert(all.end(), bytes.begin(), bytes.end());
    }
    return all;
}

Bytes Constant::all_bytes() const {
    if (values_.empty()) {
        throw SyntaxError{column_, "a literal needs a value"};
    }
    if (!bits_) {
        return repeated(encode_values());
    }
    BitFields fields;
    add_to(fields);
    return fields.bytes;
}

/// Characters and floating point are cut on the right, and all else on the left.
void Constant::add_to(BitFields& fields) const {
    const Bytes bytes = values_.empty() ? Bytes(*length_) : encode_values();
    const std::size_t first = is_one_of(type_, "CDE") ? 0 : 8 * *length_ - *bits_;
    for (std::uint64_t copy = 0; copy < copies_; ++copy) {
        context_.pass.source.charge(bytes.size());
        for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
            if (bit % (8 * *length_) - first < *bits_) {
                fields.bytes.resize(fields.bits / 8 + 1);
                fields.bytes.back() |=
                    static_cast<Byte>((bytes[bit / 8] << bit % 8 & 0x80) >> fields.bits++ % 8);
            }
        }
    }
}

void Constant::emit() const {
    const auto has_star = [](std::string_view text) {
        return text.find('*') != std::string_view::npos;
    };
    if (!is_address() || std::ranges::none_of(values_, has_star)) {
        return context_.emit(repeated(encode_values()));
    }
    // "*" is the address of each value in turn, as in 256AL1(*-TABLE).
    for (std::uint64_t copy = 0; copy < copies_; ++copy) {
        Scanner scanner = addresses_;
        for (const std::string_view text : values_) {
            context_.pass.source.charge(text.size());
            context_.emit(encode_address(scanner));
        }
    }
}

void Constant::reserve() const {
    context_.reserve(copies_ * size_of_one());
}

} // namespace callsim::s360::bal
