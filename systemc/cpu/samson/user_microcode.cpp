#include "callsim/cpu/samson/user_microcode.hpp"

#include "callsim/cpu/samson/microcode_text.hpp"

#include <fmt/format.h>

namespace callsim::samson::micro {
namespace {

using microcode::Error;

/// The sequencer's stack of return addresses.
constexpr unsigned deepest_calls = 16;

constexpr auto operand_names = std::to_array<std::string_view>(
    {"none", "byte", "signed byte", "offset", "address", "word", "real", "byte, byte", "byte, word",
     "address, byte", "word, word"});
constexpr auto operand_fields = std::to_array<std::array<Field, 2>>({{Field::none},
                                                                     {Field::byte},
                                                                     {Field::signed_byte},
                                                                     {Field::offset},
                                                                     {Field::address},
                                                                     {Field::word},
                                                                     {Field::real},
                                                                     {Field::byte, Field::byte},
                                                                     {Field::byte, Field::word},
                                                                     {Field::address, Field::byte},
                                                                     {Field::word, Field::word}});
static_assert(operand_names.size() == operand_fields.size());

class MicroAssembler {
public:
    explicit MicroAssembler(Program& program) : program_{program} {
        for (const Program::Routine& routine : program.routines) {
            numbers_.emplace(microcode::normal(routine.name), numbers_.size());
        }
        notes_.resize(program.routines.size(), {.is_used = true});
    }

    void add(const microcode::Source& source) {
        for (const microcode::Routine& routine : source.routines) {
            declare(routine);
        }
        for (const microcode::Routine& routine : source.routines) {
            define(routine);
        }
        for (const microcode::Routine& routine : source.routines) {
            if (!notes_[number_of(routine)].is_used) {
                microcode::refuse_unknown(routine.line, routine.name,
                                          "a built-in routine, and nothing calls it",
                                          microcode_names());
            }
        }
        for (std::size_t number = 0; number < notes_.size(); ++number) {
            follow_calls(number, 1, 0);
        }
    }

private:
    struct Notes {
        unsigned line = 0; ///< 0 for a built-in routine
        bool is_used = false;
        unsigned height = 0; ///< of the calls that start with it, once that is known
    };

    [[nodiscard]] std::uint16_t number_of(const microcode::Routine& routine) const {
        return static_cast<std::uint16_t>(numbers_.at(microcode::normal(routine.name)));
    }

    void declare(const microcode::Routine& routine) {
        const bool is_new = numbers_.emplace(microcode::normal(routine.name), notes_.size()).second;
        if (is_new) {
            program_.routines.push_back({routine.name});
            notes_.push_back({.is_used = routine.is_instruction});
        } else if (routine.is_instruction) {
            throw Error{routine.line,
                        fmt::format(R"({0:?} is built in; to replace it, write "routine {0}")",
                                    routine.name)};
        }
        notes_[number_of(routine)].line = routine.line;
        if (routine.is_instruction) {
            add_instruction(routine);
        }
    }

    void add_instruction(const microcode::Routine& routine) {
        for (const auto& [name, attribute] : routine.attributes) {
            if (name != "opcode" && name != "operands") {
                throw Error{attribute.line, fmt::format("samson's instructions have no {}", name)};
            }
        }
        const std::uint64_t opcode = routine.opcode(10);
        if (opcode < encodings.size() || opcode >= Header::mark ||
            program_.decodings[opcode].routine != 0) {
            throw Error{
                routine.attributes.at("opcode").line,
                fmt::format("opcode {} is not free; new instructions have {} to {}, one each",
                            opcode, encodings.size(), Header::mark - 1)};
        }
        program_.decodings[opcode] = {
            &program_.new_encodings.emplace_back(
                static_cast<Opcode>(opcode), program_.texts.emplace_back(routine.name),
                operand_fields[routine.choice("operands", operand_names)], ">"),
            number_of(routine)};
    }

    Order order_of(const microcode::Routine& routine, const microcode::Order& written,
                   unsigned line) {
        constexpr std::string_view verb = "call ";
        const std::string text = microcode::normal(written.text);
        Order order = leave;
        if (const auto target = routine.target_of(written, line)) {
            order = go_to(program_.texts.emplace_back(routine.steps[*target].label));
            order.where = static_cast<std::uint16_t>(*target);
        } else if (text.starts_with(verb)) {
            const auto callee = numbers_.find(text.substr(verb.size()));
            if (callee == numbers_.end()) {
                microcode::refuse_unknown(line, text.substr(verb.size()), "a routine",
                                          microcode_names());
            }
            notes_[callee->second].is_used = true;
            order = call(static_cast<std::uint16_t>(callee->second));
        } else if (text != "return") {
            order = parse_action(written.text, line);
        }
        order.condition = parse_condition(written, line);
        return order;
    }

    void define(const microcode::Routine& routine) {
        Program::Routine& made = program_.routines[number_of(routine)];
        made = {made.name, static_cast<std::uint16_t>(program_.steps.size()),
                static_cast<std::uint16_t>(routine.steps.size())};
        for (const microcode::Step& written : routine.steps) {
            Step step{static_cast<std::uint16_t>(program_.orders.size()),
                      static_cast<std::uint16_t>(written.orders.size()),
                      static_cast<Cause>(written.cause_among(cause_names))};
            for (const microcode::Order& order : written.orders) {
                program_.orders.push_back(order_of(routine, order, written.line));
            }
            check_step(program_.orders_of(step), written.line);
            step.takes_cycle = takes_cycle(program_.orders_of(step));
            program_.steps.push_back(step);
        }
        for (std::size_t index = 0; index < made.size; ++index) {
            check_lock(program_.steps_of(made).subspan(index), routine.steps[index].line);
        }
    }

    /// Other masters would wait for ever for a bus that a locked read has kept.
    void check_lock(std::span<const Step> from, unsigned line) const {
        const std::span<const Order> orders = program_.orders_of(from.front());
        if (std::ranges::none_of(orders,
                                 [](const Order& it) { return (it.uses & keeps_bus) != 0; })) {
            return;
        }
        const Order* write = from.size() > 1 ? &program_.orders[from[1].first] : nullptr;
        if (write == nullptr || (write->uses & (takes_address | gives_value)) != takes_address ||
            write->condition.test != Condition::Test::always ||
            orders.back().kind != Order::Kind::act) {
            throw Error{line,
                        "a locked read keeps the bus, so the next step must start with a write"};
        }
    }

    /// Returns the routine's height. A built-in routine's code is of no use once it calls a user's.
    unsigned follow_calls(std::size_t number, unsigned depth, unsigned callers_line) {
        Notes& notes = notes_[number];
        const unsigned line = notes.line != 0 ? notes.line : callers_line;
        if (depth + std::max(notes.height, 1U) - 1 > deepest_calls) {
            throw Error{line, fmt::format("routines cannot call themselves, nor nest more than {} "
                                          "deep; use \"goto\" for a loop",
                                          deepest_calls)};
        }
        if (notes.height != 0) {
            return notes.height;
        }
        unsigned below = 0;
        for (const Step& step : program_.steps_of(program_.routines[number])) {
            if (const Order& order = program_.orders[step.first]; order.kind == Order::Kind::call) {
                below = std::max(below, follow_calls(order.where, depth + 1, line));
                if (program_.routines[order.where].compiled == nullptr) {
                    program_.routines[number].compiled = nullptr;
                }
            }
        }
        return notes.height = below + 1;
    }

    Program& program_;
    std::map<std::string, std::size_t> numbers_;
    std::vector<Notes> notes_;
};

} // namespace

std::shared_ptr<const Program> assemble(const microcode::Source& source) {
    const auto program = std::make_shared<Program>(*built_in_program());
    MicroAssembler{*program}.add(source);
    return program;
}

} // namespace callsim::samson::micro
