#pragma once

#include "callsim/toolchain/s360/context.hpp"

namespace callsim::s360::bal {

/// The EBCDIC or ASCII codes of the text between quotes, in which '' and && stand for one each.
Bytes character_codes(std::string_view text, std::size_t column, bool is_ascii = false);

/// Constants whose lengths are in bits, packed from the left.
struct BitFields {
    Bytes bytes;
    std::uint64_t bits = 0;
};

/// One operand of DC or DS, or a literal. It refers to the statement's text.
class Constant {
public:
    Constant(Context& context, Scanner& scanner, bool needs_value);

    [[nodiscard]] unsigned boundary() const;
    /// The length attribute: that of the first value.
    [[nodiscard]] std::int64_t length() const;
    [[nodiscard]] char type_attribute() const;
    [[nodiscard]] std::int64_t scale() const;
    [[nodiscard]] bool is_in_bits() const { return bits_.has_value(); }

    void add_to(BitFields& fields) const;
    void emit() const;
    void reserve() const;
    /// For a literal, in which "*" stays the instruction's address.
    [[nodiscard]] Bytes all_bytes() const;

private:
    [[nodiscard]] bool is_address() const;
    [[nodiscard]] std::size_t implied_length() const;
    [[nodiscard]] std::uint64_t size_of_one() const;
    [[nodiscard]] Bytes encode(std::string_view text) const;
    [[nodiscard]] Bytes encode_address(Scanner& scanner) const;
    [[nodiscard]] Bytes encode_base_and_displacement(Scanner& scanner) const;
    [[nodiscard]] Bytes encode_values() const;
    [[nodiscard]] Bytes repeated(const Bytes& bytes) const;
    void parse_type(Scanner& scanner);
    void parse_values(Scanner& scanner);

    Context& context_;
    std::size_t column_;
    std::uint64_t copies_ = 1;
    char type_ = 0;
    char subtype_ = 0;
    std::optional<std::size_t> length_;
    std::optional<std::size_t> bits_;
    std::optional<int> scale_;
    int exponent_ = 0;
    std::vector<std::string_view> values_;
    Scanner addresses_; ///< at the first value of an address constant
};

} // namespace callsim::s360::bal
