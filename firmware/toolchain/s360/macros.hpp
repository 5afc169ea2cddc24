#pragma once

#include "callsim/toolchain/s360/macro_variables.hpp"

namespace callsim::s360::bal {

/// The programmer's macros, and conditional assembly.
class Macros {
public:
    explicit Macros(Context& context) : context_{context} {}

    /// Reads the statement in hand, with its variable symbols replaced. It is empty if it was for
    /// the macro processor alone.
    Statement next_statement();
    /// False if there is no such macro.
    bool expand(const Statement& statement);

private:
    struct Definition {
        std::string name_parameter;
        std::vector<std::string> positional;
        std::map<std::string, std::string> keywords; ///< with their defaults
        std::shared_ptr<assembler::Body> body = std::make_shared<assembler::Body>();
        std::map<std::string, std::size_t> sequence_symbols;
    };
    struct Branches {
        std::int64_t limit = 4096; ///< IBM's, until ACTR sets another
        std::int64_t taken = 0;
    };
    struct Invocation {
        std::shared_ptr<const Definition> definition;
        Scope scope{};
        Branches branches{};
    };

    bool direct(const Statement& statement, const std::shared_ptr<Invocation>& call);
    void define();
    static void parse_prototype(const Statement& prototype, Definition& definition);
    void declare(const Statement& statement, Scope& scope);
    void assign(const Statement& statement, Scope& scope);
    void branch(const Statement& statement, const std::shared_ptr<Invocation>& call);
    void branch_in_open_code(const std::string& target, std::size_t column);
    void note(const Statement& statement, const Scope& scope);
    void run_from(const std::shared_ptr<Invocation>& call, std::size_t line);

    Context& context_;
    std::map<std::string, std::shared_ptr<const Definition>> definitions_;
    std::map<std::string, std::shared_ptr<Variable>> globals_;
    Scope open_code_;
    Branches open_branches_;
    std::map<std::string, assembler::SourceStream::Bookmark> open_sequence_symbols_;
    /// The call that the line in hand comes from.
    std::shared_ptr<Invocation> reading_;
    unsigned calls_ = 0;
};

} // namespace callsim::s360::bal
