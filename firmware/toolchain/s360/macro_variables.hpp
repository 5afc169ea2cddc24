#pragma once

#include "callsim/toolchain/s360/context.hpp"

namespace callsim::s360::bal {

/// A parameter or a SET symbol. Numbers are kept as their decimal text.
struct Variable {
    std::map<std::int64_t, std::string> values{}; ///< by subscript; 0 if it has none
    std::string initial{};
    bool is_array = false;
    bool is_parameter = false;
    bool is_number = false; ///< so it loses its sign in a text
};

/// The variable symbols that one macro call, or open code, can see.
struct Scope {
    std::map<std::string, std::shared_ptr<Variable>> variables;
    std::vector<std::string> positional; ///< &SYSLIST, from the name field on

    void add_parameter(const std::string& name, std::string text);
};

/// Replaces each variable symbol by its value. Unless `is_strict`, an unknown one stays as it is.
std::string substitute(Context& context, const Scope& scope, std::string_view text, bool is_strict);

// The expressions of SETA, of SETB and AIF, and of SETC.
std::int64_t evaluate_number(Context& context, const Scope& scope, Scanner& scanner);
bool evaluate_condition(Context& context, const Scope& scope, Scanner& scanner);
std::string evaluate_string(Context& context, const Scope& scope, Scanner& scanner);

} // namespace callsim::s360::bal
