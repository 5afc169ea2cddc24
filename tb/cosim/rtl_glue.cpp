#include "callsim/cosim/rtl_glue.hpp"

#include "callsim/regstack/pins.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::cosim {

template <typename>
struct PinName {
    std::string_view text;
};

namespace {

/// Verilator declares a port as VL_IN16(&block_i,8,0), and one of more than 64 bits with a W.
/// Gives 0 if there is no such port that a word can carry.
unsigned port_width(std::string_view header, std::string_view pin) {
    const std::string name = fmt::format("(&{},", pin);
    while (!header.empty()) {
        const std::string line{take_line(header)};
        const std::size_t at = line.find(name);
        if (at != std::string::npos && line[at - 1] != 'W' &&
            line.find(pin.ends_with("_o") ? "VL_OUT" : "VL_IN") < at) {
            const int left = std::stoi(line.substr(at + name.size()));
            return std::abs(left - std::stoi(line.substr(line.rfind(',') + 1))) + 1;
        }
    }
    return 0;
}

std::string port_functions(const std::string& header, const RtlSource& source,
                           const std::string& top) {
    std::string inputs;
    std::string outputs;
    std::size_t index = 0;
    const auto add = [&](std::string_view pin) {
        const unsigned width = port_width(header, pin);
        const bool is_output = pin.ends_with("_o");
        if (width == 0) {
            throw InputError{fmt::format("{}: error: module {} has no {} {} of up to 64 bits, as "
                                         "docs/regstack-ports.md asks",
                                         source.name.string(), top, is_output ? "output" : "input",
                                         pin)};
        }
        if (is_output) {
            outputs += fmt::format("  ports[{}] = model.{};\n", index++, pin);
        } else {
            // A model needs the bits beyond a port's width to be zero.
            inputs += fmt::format("  model.{} = ports[{}] & {:#x}ULL;\n", pin, index++,
                                  ~std::uint64_t{0} >> (64 - width));
        }
    };
    const regstack::Pins<PinName, PinName> pins;
    std::apply([&add](const auto&... pin) { (add(pin.text), ...); }, regstack::pins_of(pins));
    return fmt::format("void read_inputs(Vunit& model, const std::uint64_t* ports) {{\n{}}}\n"
                       "void write_outputs(const Vunit& model, std::uint64_t* ports) {{\n{}}}\n",
                       inputs, outputs);
}

/// Verilator's manual gives a public signal as rootp->top__DOT__path__DOT__name.
std::string members_function(std::string_view root_header, const std::string& top) {
    const std::string dot = "__DOT__";
    const std::string prefix = " " + top + dot;
    std::string entries;
    while (!root_header.empty()) {
        const std::string_view line = take_line(root_header);
        const std::size_t at = line.find(prefix);
        if (at == std::string::npos || line.find_first_of(" ;=[", at + 1) != line.size() - 1) {
            continue;
        }
        const std::string_view member = line.substr(at + 1, line.size() - at - 2);
        std::string path{member.substr(prefix.size() - 1)};
        for (std::size_t place = 0; (place = path.find(dot)) != std::string::npos;) {
            path.replace(place, dot.size(), ".");
        }
        entries += fmt::format("  {{\"{0}\", &model.rootp->{1}, sizeof model.rootp->{1}}},\n", path,
                               member);
    }
    return fmt::format(
        "std::vector<callsim::cosim::Member> members_of(const Vunit& model) {{ return {{\n"
        "{}  {{nullptr, nullptr, 0}}}}; }}\n",
        entries);
}

} // namespace

std::string glue_for(const std::filesystem::path& folder, const RtlSource& source,
                     const RtlShape& shape) {
    return fmt::format("#include \"Vunit.h\"\n#include \"Vunit___024root.h\"\n{}{}"
                       "void write_counts(VerilatedContext& context, const char* file) {{ {} }}\n",
                       port_functions(read_file(folder / "Vunit.h"), source, shape.top),
                       members_function(read_file(folder / "Vunit___024root.h"), shape.top),
                       shape.counts_lines ? "context.coveragep()->write(file);" : "");
}

} // namespace callsim::cosim
