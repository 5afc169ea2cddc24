#include "callsim/toolchain/assembler/macro.hpp"

#include "callsim/toolchain/assembler/diagnostics.hpp"
#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::assembler {

void Macro::add_parameter(Parameter parameter, std::size_t column) {
    if (parameters_.size() == limits::macro_parameters) {
        throw SyntaxError{
            column, fmt::format("a macro is limited to {} parameters", limits::macro_parameters)};
    }
    if (!indices_.emplace(parameter.name, parameters_.size()).second) {
        throw SyntaxError{column, "there is already a parameter " + quote(parameter.name)};
    }
    parameters_.push_back(std::move(parameter));
}

std::optional<std::size_t> Macro::find_parameter(const std::string& name) const {
    const auto found = indices_.find(name);
    return found == indices_.end() ? std::nullopt : std::optional{found->second};
}

std::vector<std::string> Macro::bind(const std::vector<MacroArgument>& arguments,
                                     const std::function<std::string()>& generate_label) const {
    std::vector<std::string> texts(parameters_.size());
    std::size_t position = 0;
    for (const MacroArgument& argument : arguments) {
        const std::size_t index = argument.keyword ? *argument.keyword : position++;
        if (argument.text.empty()) {
            continue;
        }
        if (index >= texts.size()) {
            throw SyntaxError{argument.column,
                              fmt::format("{} is one argument too many: macro {} takes {}",
                                          quote(argument.text), name_, texts.size())};
        }
        texts[index] = argument.text;
    }
    for (std::size_t i = 0; i < texts.size(); ++i) {
        if (texts[i].empty()) {
            texts[i] = parameters_[i].is_generated ? generate_label() : parameters_[i].default_text;
        }
    }
    return texts;
}

} // namespace callsim::assembler
