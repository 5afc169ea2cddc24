#pragma once

#include "callsim/toolchain/assembler/source_stream.hpp"

#include <unordered_map>

namespace callsim::assembler {

struct MacroArgument {
    std::string text;
    std::size_t column = 0;
    std::optional<std::size_t> keyword{}; ///< the parameter that it names, if it names one
};

/// A macro's definition. How a parameter is marked in the body is up to the language.
class Macro {
public:
    struct Parameter {
        std::string name;
        std::string default_text{};
        bool is_generated = false; ///< defaults to a new label
    };

    explicit Macro(std::string name) : name_{std::move(name)} {}

    /// Throws SyntaxError for a name that it has already, or one too many.
    void add_parameter(Parameter parameter, std::size_t column);
    [[nodiscard]] std::optional<std::size_t> find_parameter(const std::string& name) const;

    /// The text of each parameter in a call; a blank argument counts as missing.
    [[nodiscard]] std::vector<std::string>
    bind(const std::vector<MacroArgument>& arguments,
         const std::function<std::string()>& generate_label) const;

    std::shared_ptr<const Body> body;

private:
    std::string name_;
    std::vector<Parameter> parameters_;
    std::unordered_map<std::string, std::size_t> indices_;
};

} // namespace callsim::assembler
