#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

/// Microcode in words, as docs/microcode.md describes it. A processor turns its tables into this,
/// and this into tables.
namespace callsim::microcode {

/// Microcode that the processor cannot run.
class Error : public std::runtime_error {
public:
    unsigned line;

    Error(unsigned at, const std::string& message) : runtime_error{message}, line{at} {}
};

/// One of the things that a step does.
struct Order {
    std::string text;
    std::string condition{}; ///< empty for always
    bool is_negated = false;
};

struct Step {
    std::vector<Order> orders{};
    std::string cause{};
    std::string label{};
    unsigned line = 0;
    unsigned cause_line = 0;

    /// As in "flag <- z1 < z0; if flag: goto done".
    [[nodiscard]] std::string text() const;
    /// The place of its cause among a processor's. Throws Error.
    [[nodiscard]] std::size_t cause_among(std::span<const std::string_view> names) const;
};

/// Something that a new instruction says of itself, such as its opcode.
struct Attribute {
    std::string value;
    unsigned line = 0;
};

struct Routine {
    std::string name;
    std::vector<Step> steps{};
    unsigned line = 0;
    bool is_instruction = false; ///< a new one
    std::map<std::string, Attribute> attributes{};

    /// The number of the step that an order such as "goto done" names; nothing for another order.
    /// Throws Error if there is no such label.
    [[nodiscard]] std::optional<std::size_t> target_of(const Order& order, unsigned at) const;
    /// Throws Error unless it has one that is a number.
    [[nodiscard]] std::uint64_t opcode(unsigned radix) const;
    /// The place of an attribute's value among its choices; 0 if it is not given. Throws Error.
    [[nodiscard]] std::size_t choice(const std::string& attribute,
                                     std::span<const std::string_view> choices) const;
};

struct Source {
    std::vector<Routine> routines;
    std::string name{}; ///< for messages
};

/// The form in which texts are compared: lower case, with blanks only between two words.
std::string normal(std::string_view text);

/// A number in the given radix, or with 0x or 0o before it, or with a point after it for decimal.
std::optional<std::uint64_t> number_in(std::string_view text, unsigned radix);

/// The parts of a text that stand where a pattern has "{}", if it fits and each part is acceptable.
/// Both are in normal form.
std::optional<std::vector<std::string_view>>
match(std::string_view pattern, std::string_view text,
      const std::function<bool(std::string_view)>& accepts);

/// Throws Error for a word that is not among the known ones, and suggests the closest.
[[noreturn]] void refuse_unknown(unsigned line, std::string_view typed, std::string_view what,
                                 const std::vector<std::string>& known);

} // namespace callsim::microcode
