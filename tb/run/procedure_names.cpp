#include "callsim/run/procedure_names.hpp"

#include "callsim/sim/spelling.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

namespace callsim {

Address address_of(const Program& program, const std::string& procedure) {
    if (const auto address = parse_number(procedure)) {
        return *address;
    }
    std::vector<std::string> labels;
    for (const Image::Symbol& symbol : program.image.symbols) {
        if (symbol.is_label && strcasecmp(symbol.name.c_str(), procedure.c_str()) == 0) {
            return symbol.value;
        }
        if (symbol.is_label) {
            labels.push_back(symbol.name);
        }
    }
    throw InputError{
        fmt::format("{}: error: there is no procedure \"{}\"; {}", program.name, procedure,
                    labels.empty() ? "the image has no symbols, so give its address"
                                   : "did you mean \"" + closest_name(procedure, labels) + "\"?")};
}

} // namespace callsim
