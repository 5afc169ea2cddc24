#pragma once

// All that sets standard Pascal and Turbo Pascal apart, and what neither has here.

#include "callsim/toolchain/pascal/source.hpp"

#include <set>

namespace callsim::pascal {

/// The rules by which a text is read.
class Dialect {
public:
    enum class Family {
        iso,
        turbo,
        library, ///< the run-time library's: the standard's rules, with Turbo's features
    };

    /// A dialect that the user has chosen is not changed by {$mode}.
    explicit Dialect(Family family = Family::iso, bool is_chosen = false);

    /// Notes the use of a feature that only Turbo has, or refuses it.
    void require(std::string_view feature, Position at);
    /// Whether the text so far could not be standard Pascal.
    [[nodiscard]] bool is_plainly_turbo() const { return is_plainly_turbo_; }
    /// Whether a setting or {$mode} says what it is.
    [[nodiscard]] bool is_declared() const { return is_chosen_ || has_mode_; }

    /// Takes a directive such as {$R+}, in lower case and without its brackets and dollar sign.
    void obey(std::string_view directive, Position at);
    std::set<std::string, std::less<>> defined; ///< for {$ifdef}

    [[nodiscard]] bool is_turbo() const { return family_ == Family::turbo; }
    [[nodiscard]] bool has_turbo_features() const { return family_ != Family::iso; }

    // Words and comments
    [[nodiscard]] bool reads_at_sign_as_arrow() const { return family_ == Family::iso; }
    [[nodiscard]] bool mixes_comment_brackets() const { return family_ == Family::iso; }
    [[nodiscard]] bool nests_comments() const { return is_free_pascal_; }

    // Numbers
    /// 0 for the machine's word.
    [[nodiscard]] unsigned integer_bits() const { return is_turbo() ? integer_bits_ : 0; }
    /// Whether a sized integer keeps the low bits of a value that is too large for it.
    [[nodiscard]] bool wraps_integers() const { return !checks_ranges_; }
    /// Expressions are exact to 64 bits, and beyond that they wrap.
    [[nodiscard]] bool computes_in_64_bits() const { return is_turbo(); }
    [[nodiscard]] bool checks_64_bits() const { return checks_overflow_; }
    [[nodiscard]] bool mod_has_sign_of_dividend() const { return is_turbo(); }
    [[nodiscard]] bool rounds_halves_to_even() const { return is_turbo(); }

    // Data
    [[nodiscard]] bool packs_every_array() const { return is_turbo(); }
    /// A string that outgrows 255 characters is then a fault, where Turbo would cut it.
    [[nodiscard]] bool has_long_strings() const { return has_long_strings_; }

    /// Whether p[i] and p.f mean p^[i] and p^.f.
    [[nodiscard]] bool implies_arrows() const { return is_delphi_; }

    // Statements and routines
    [[nodiscard]] bool case_must_match() const { return !is_turbo(); }
    [[nodiscard]] bool guards_for_variables() const { return !is_turbo(); }
    [[nodiscard]] bool has_result_variable() const { return has_turbo_features(); }
    /// Whether `result` is the function's, even if a name outside it is spelled so.
    [[nodiscard]] bool hides_outer_result() const { return integer_bits_ == 32; }
    /// Inside a function without parameters, its bare name is otherwise a call.
    [[nodiscard]] bool reads_name_as_result() const { return is_free_pascal_; }
    [[nodiscard]] bool checks_assertions() const { return checks_assertions_; }

    // Output; the library's own differences stand under {$ifdef turbo}.
    [[nodiscard]] std::int64_t integer_width() const { return has_turbo_features() ? 0 : 11; }
    [[nodiscard]] std::int64_t boolean_width() const { return has_turbo_features() ? 0 : 5; }

private:
    void set_mode(std::string_view mode, Position at);
    void set_switch(std::string_view name, bool is_on, Position at);

    Family family_;
    bool is_chosen_;
    bool is_plainly_turbo_ = false;
    bool has_mode_ = false;
    bool is_free_pascal_ = false;
    bool is_delphi_ = false;
    unsigned integer_bits_ = 16;
    bool checks_ranges_ = false;
    bool checks_overflow_ = false;
    bool checks_assertions_ = false;
    bool has_long_strings_ = false;
};

[[noreturn]] void refuse_feature(std::string_view feature, Position at);

/// Throws if an unexpected token, in lower case, belongs to another dialect.
void refuse_foreign_syntax(std::string_view token, Position at);

/// Throws if an undeclared name, in lower case, is predefined elsewhere.
void refuse_foreign_name(std::string_view name, Position at);

} // namespace callsim::pascal
