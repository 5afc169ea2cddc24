#include "callsim/run/procedure_names.hpp"

#include "callsim/sim/spelling.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim {

Address address_of(const Program& program, const std::string& procedure) {
    return address_of(program, procedure, "procedure");
}

Address address_of(const Program& program, const std::string& label, std::string_view what) {
    if (const auto address = parse_number(label)) {
        return *address;
    }
    const auto exact = std::ranges::find(program.image.symbols, label, &Image::Symbol::name);
    if (exact != program.image.symbols.end() && exact->is_label) {
        return exact->value;
    }
    std::vector<std::string> labels;
    for (const Image::Symbol& symbol : program.image.symbols) {
        if (symbol.is_label && strcasecmp(symbol.name.c_str(), label.c_str()) == 0) {
            return symbol.value;
        }
        if (symbol.is_label) {
            labels.push_back(symbol.name);
        }
    }
    throw InputError{fmt::format("{}: error: there is no {} \"{}\"; {}", program.name, what, label,
                                 labels.empty()
                                     ? "the image has no symbols, so give its address"
                                     : "did you mean \"" + closest_name(label, labels) + "\"?")};
}

ProcedureEntry::ProcedureEntry(const Program& program, const std::string& text,
                               std::string_view option) {
    const std::size_t colon = text.rfind(':');
    name = text.substr(0, colon);
    wanted = colon == std::string::npos ? 1 : parse_number(text.substr(colon + 1)).value_or(0);
    if (wanted == 0) {
        throw InputError{
            fmt::format("callsim: error: {} {}: after the colon comes which entry, counted from 1",
                        option, quote(text))};
    }
    address = address_of(program, name);
    seen = address == program.entry() ? 1 : 0;
}

} // namespace callsim
