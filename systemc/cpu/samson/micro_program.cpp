#include "callsim/cpu/samson/micro_program.hpp"

#include "callsim/cpu/samson/microcode.hpp"

namespace callsim::samson::micro {
namespace {

/// A mnemonic's longer encodings are told apart by their last operand.
std::string routine_name(const Encoding& encoding) {
    constexpr auto field_names =
        std::to_array<std::string_view>({"", "byte", "byte", "offset", "word", "address"});
    if (encoding.opcode == Opcode::illegal) {
        return "undefined";
    }
    std::string name{encoding.mnemonic};
    if (std::prev(&encoding)->mnemonic == name) {
        const Field last = encoding.fields[encoding.fields[1] == Field::none ? 0 : 1];
        name.append(" ").append(field_names.at(static_cast<std::size_t>(last)));
    }
    return name;
}

std::shared_ptr<const Program> from_tables() {
    const auto program = std::make_shared<Program>();
    program->orders.assign(tables.orders.begin(), tables.orders.begin() + tables.order_count);
    program->steps.assign(tables.steps.begin(), tables.steps.begin() + tables.step_count);
    program->entries = tables.entries;
    for (std::size_t number = 0; number < tables.routine_count; ++number) {
        const Routine& routine = tables.routines[number];
        program->routines.push_back({number < encodings.size()
                                         ? routine_name(encodings[number])
                                         : on_stack(routine.name, routine.stack),
                                     routine.first, routine.size, compiled(number)});
    }
    for (std::size_t byte = 0; byte < program->decodings.size(); ++byte) {
        const Encoding& encoding = encoding_of(static_cast<std::uint8_t>(byte));
        program->decodings[byte] = {&encoding, static_cast<std::uint16_t>(encoding.opcode)};
    }
    return program;
}

} // namespace

const std::shared_ptr<const Program>& built_in_program() {
    static const std::shared_ptr<const Program> program = from_tables();
    return program;
}

std::string on_stack(std::string_view name, std::size_t stack) {
    std::string text{name};
    std::ranges::replace(text, '$', stack_letters[stack]);
    return text;
}

} // namespace callsim::samson::micro
