#pragma once

#include "callsim/toolchain/assembler/source_files.hpp"

#include <stdexcept>
#include <unordered_set>

namespace callsim::assembler {

/// Abandons the statement; the pass goes on with the next.
class SyntaxError : public std::runtime_error {
public:
    SyntaxError(std::size_t at, const std::string& message) : runtime_error{message}, column{at} {}

    std::size_t column;
};

/// Abandons the assembly.
class FatalError : public SyntaxError {
public:
    explicit FatalError(const std::string& message, std::size_t at = 1)
        : SyntaxError{at, message} {}
};

/// The messages of one pass, sifted so that one mistake gives one message.
class Diagnostics {
public:
    /// Messages are about whatever `line` holds when they are given.
    Diagnostics(const SourceFiles& files, const SourceLine& line) : files_{files}, line_{line} {}

    /// Says whether later text depends on the statement in hand, as on a conditional or an
    /// assignment. Whatever follows an error in such a statement may be its echo, and is dropped.
    void set_decisive(bool is_decisive) { is_decisive_ = is_decisive; }

    /// A line has one error at most, however often it is expanded.
    void error(std::size_t column, std::string_view message);
    /// An error about a missing symbol, given once for each name.
    void undefined(const std::string& name, std::size_t column, std::string_view message);
    /// An error that counts only if no other explains it.
    void last_resort(std::size_t column, std::string_view message);
    void warning(std::size_t column, std::string_view message, std::string_view kind = "warning");

    /// Throws InputError with the errors, one a line, if there are any.
    void throw_errors() const;
    /// How many errors have been met, whether or not they will be shown.
    [[nodiscard]] std::size_t errors_met() const { return errors_met_; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    struct Error {
        std::string text;
        bool is_undefined;
    };

    void add(std::size_t column, std::string_view message, bool is_undefined);
    [[nodiscard]] std::uint64_t line_key() const;
    [[nodiscard]] std::string compose(std::size_t column, std::string_view kind,
                                      std::string_view message) const;

    const SourceFiles& files_;
    const SourceLine& line_;
    bool is_decisive_ = false;
    bool is_closed_ = false;
    std::size_t errors_met_ = 0;
    std::vector<Error> errors_;
    std::string last_resort_;
    std::vector<std::string> warnings_;
    std::unordered_set<std::uint64_t> lines_with_errors_;
    std::unordered_set<std::string> undefined_names_;
    std::unordered_set<std::string> given_warnings_;
};

} // namespace callsim::assembler
