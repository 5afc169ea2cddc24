#include "callsim/cpu/pdp11/microcode_text.hpp"
#include "callsim/cpu/pdp11/user_microcode.hpp"

#include <fmt/format.h>

namespace callsim::pdp11 {
namespace {

using micro::Function;
using micro::Kind;
using micro::Operand;

std::optional<Operand> operand_named(std::string_view text) {
    const auto found = std::ranges::find(operand_names, text, microcode::normal);
    const auto operand = static_cast<Operand>(found - operand_names.begin());
    return found == operand_names.end() || operand == Operand::constant || operand == Operand::alu
               ? std::nullopt
               : std::optional{operand};
}

std::optional<Word> constant_in(std::string_view text) {
    const auto number = microcode::number_in(text, 8);
    return number && *number <= 0177777 ? std::optional{static_cast<Word>(*number)} : std::nullopt;
}

std::optional<std::vector<std::string_view>> parts_of(std::string_view pattern,
                                                      std::string_view text) {
    return microcode::match(pattern, text, [](std::string_view) { return true; });
}

/// Gathers a step's orders into the one ALU operation and the one other thing that it can do.
class StepParser {
public:
    explicit StepParser(unsigned line) : line_{line} {}

    [[nodiscard]] const micro::Step& step() const { return step_; }

    void add(const std::string& text) {
        if (text == "nothing") {
            return;
        }
        if (text == "test" || text == "end") {
            return set_kind(text == "test" ? Kind::test : Kind::end);
        }
        if (add_whole_step(text) || add_bus_order(text)) {
            return;
        }
        const std::size_t arrow = text.find("<-");
        if (arrow == std::string::npos) {
            return compute(Operand::none, text);
        }
        const Operand target = operand_in(text.substr(0, arrow));
        if (!is_register(target) || target == Operand::source) {
            refuse(fmt::format("{:?} can only be read", text.substr(0, arrow)));
        }
        if (step_.kind == Kind::output && step_.bus == target) {
            refuse("the output register takes a register's new value; write the register first, "
                   "or in the next step");
        }
        compute(target, text.substr(arrow + 2));
    }

    /// The ALU's flags take two clocks more to reach the sequencer.
    void steer_by_result() {
        if (step_.function == Function::none ||
            (step_.kind != Kind::alu && step_.kind != Kind::test)) {
            refuse("a condition tests the result of its own step, which can do nothing but that "
                   "operation");
        }
        step_.kind = Kind::test;
    }

    [[noreturn]] void refuse(const std::string& why) const { throw microcode::Error{line_, why}; }

private:
    void set_kind(Kind kind) {
        if (step_.kind != Kind::alu) {
            refuse("a step can do only one of these: ask for a bus cycle, load the output "
                   "register, test, end, or wait; split this step");
        }
        step_.kind = kind;
    }

    /// These have no room for an ALU operation.
    bool add_whole_step(const std::string& text) {
        micro::Step whole;
        if (text == "poll for an interrupt") {
            whole = micro::as(Kind::poll, micro::idle);
        } else if (text == "acknowledge the interrupt") {
            whole = micro::on_bus(Kind::acknowledge, micro::pass(Operand::vector));
        } else if (text == "init<-0" || text == "init<-1") {
            whole = {.kind = Kind::bus_reset, .constant = static_cast<Word>(text.back() - '0')};
        } else if (text.ends_with(" clocks") || text.ends_with(" clock")) {
            const auto clocks = microcode::number_in(text.substr(0, text.rfind(' ')), 10);
            if (!clocks || *clocks == 0 || *clocks > 0xFFFF) {
                refuse("a pause has from 1 to 65535 clocks");
            }
            whole = micro::pause(static_cast<Word>(*clocks));
        } else {
            return false;
        }
        set_kind(whole.kind);
        claim_alu();
        step_ = whole;
        return true;
    }

    bool add_bus_order(const std::string& text) {
        struct Form {
            std::string_view pattern;
            Kind kind;
            bool is_operand = false;
        };
        static constexpr auto forms =
            std::to_array<Form>({{"read[{}]", Kind::read},
                                 {"read operand[{}]", Kind::read, true},
                                 {"write[{}]", Kind::write},
                                 {"write operand[{}]", Kind::write, true},
                                 {"read and write[{}]", Kind::modify},
                                 {"read and write operand[{}]", Kind::modify, true},
                                 {"fetch[{}]", Kind::fetch},
                                 {"prefetch[{}]", Kind::prefetch},
                                 {"out<-{}", Kind::output}});
        for (const Form& form : forms) {
            if (const auto parts = parts_of(form.pattern, text)) {
                set_kind(form.kind);
                step_.is_operand = form.is_operand;
                set_bus(parts->front());
                return true;
            }
        }
        return false;
    }

    /// Only a register reaches the bus without passing the ALU, and as an address only its old
    /// value.
    void set_bus(std::string_view text) {
        const std::optional<Operand> named = operand_named(text);
        if (!named || !is_register(*named)) {
            compute(Operand::none, text);
            step_.bus = Operand::alu;
        } else {
            step_.bus =
                *named == step_.target && step_.kind != Kind::output ? Operand::alu : *named;
        }
    }

    void claim_alu() {
        if (std::exchange(is_alu_taken_, true)) {
            refuse("a step has one ALU operation, which a move, a computed address and a pause "
                   "each take; split this step");
        }
    }

    void compute(Operand target, std::string_view text) {
        claim_alu();
        step_.target = target;
        const auto is_operand = [](std::string_view part) {
            return operand_named(part) || constant_in(part);
        };
        // The second try takes any operands, to say what is wrong with them.
        for (const bool is_strict : {true, false}) {
            for (const auto& [pattern, function] : {std::pair{"pass({})", Function::move},
                                                    {"extend({})", Function::sign_extend},
                                                    {"op({},{})", Function::operate},
                                                    {"{}+{}", Function::add},
                                                    {"{}-{}", Function::subtract},
                                                    {"{}|{}", Function::set_bits},
                                                    {"{}&~{}", Function::clear_bits},
                                                    {"{}", Function::move}}) {
                if (const auto parts = is_strict ? microcode::match(pattern, text, is_operand)
                                                 : parts_of(pattern, text)) {
                    return set_operation(function, *parts);
                }
            }
        }
        refuse("a value is missing");
    }

    void set_operation(Function function, const std::vector<std::string_view>& parts) {
        step_.function = function;
        step_.a = operand_in(parts.front());
        step_.b = parts.size() > 1 ? operand_in(parts.back()) : Operand::none;
        if (step_.a == Operand::constant && step_.b == Operand::constant) {
            refuse("a step holds one number");
        }
        // "size" is that of the register which it steps.
        if (step_.b == Operand::rs_size && step_.a != Operand::rs) {
            step_.b = Operand::rd_size;
        }
    }

    Operand operand_in(std::string_view text) {
        if (const std::optional<Operand> named = operand_named(text)) {
            return *named;
        }
        if (const std::optional<Word> number = constant_in(text)) {
            step_.constant = *number;
            return Operand::constant;
        }
        if (text.find_first_of("+-|&", 1) != std::string_view::npos) {
            refuse(
                fmt::format("the ALU operates once in a step; give {:?} a step of its own", text));
        }
        if (text.find_first_not_of("0123456789") == std::string_view::npos) {
            refuse(fmt::format("{:?} is not an octal number of 16 bits; a decimal one ends with a "
                               "point",
                               text));
        }
        std::vector<std::string> known{"read [sp]", "write [sp]", "fetch [pc]", "prefetch [pc]",
                                       "out",       "nothing",    "test",       "end"};
        known.insert(known.end(), operand_names.begin(), operand_names.end());
        microcode::refuse_unknown(line_, text, "a register, a number or an order of this datapath",
                                  known);
    }

    unsigned line_;
    micro::Step step_;
    bool is_alu_taken_ = false;
};

} // namespace

UserStep parse_step(const microcode::Routine& routine, const microcode::Step& written) {
    using Jump = UserStep::Jump;
    StepParser parser{written.line};
    UserStep made{.cause = static_cast<Cause>(written.cause_among(cause_names))};
    for (const microcode::Order& order : written.orders) {
        const std::string condition = microcode::normal(order.condition);
        const std::optional<std::size_t> target = routine.target_of(order, written.line);
        if (made.jump != Jump::none) {
            parser.refuse(R"("goto" comes last in a step)");
        }
        if (!condition.empty() && (!target || (condition != "zero" && condition != "negative"))) {
            parser.refuse(R"(only "goto" has a condition here, which is "zero" or "negative")");
        }
        if (!target) {
            parser.add(microcode::normal(order.text));
            continue;
        }
        made.target = *target;
        made.jump = Jump::always;
        if (!condition.empty()) {
            parser.steer_by_result();
            made.jump = condition == "zero"
                            ? (order.is_negated ? Jump::not_zero : Jump::zero)
                            : (order.is_negated ? Jump::not_negative : Jump::negative);
        }
    }
    made.step = parser.step();
    return made;
}

} // namespace callsim::pdp11
