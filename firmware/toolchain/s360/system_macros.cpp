// OS/360's macros for linkage, messages and storage. Each makes ordinary statements.

#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/toolchain/s360/constants.hpp"
#include "callsim/toolchain/s360/expressions.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::s360::bal {
namespace {

/// A macro's operands, and the statements that it makes.
class Call {
public:
    Call(Context& context, const Statement& statement, std::string_view keywords,
         std::size_t positions)
        : context_{context}, statement_{statement} {
        for (const std::string& operand : split_operands(statement.operand_text())) {
            const auto name = static_cast<std::size_t>(
                std::ranges::find_if_not(operand, continues_symbol) - operand.begin());
            if (name == 0 || operand[name] != '=') {
                positional_.push_back(operand);
            } else if (const std::string key = upper_case(operand.substr(0, name));
                       keywords.find(" " + key + " ") != std::string_view::npos) {
                keywords_[key] = operand.substr(name + 1);
            } else {
                refuse(fmt::format("has no operand {}= here", key));
            }
        }
        if (positional_.size() > positions) {
            refuse("has too many operands");
        }
        positional_.resize(positions);
    }

    const std::string& operator[](std::size_t index) const { return positional_[index]; }
    const std::string& keyword(const std::string& name) { return keywords_[name]; }

    [[noreturn]] void refuse(const std::string& reason) const {
        throw SyntaxError{column(), statement_.operation + " " + reason};
    }
    /// The statement's own, or else the section's.
    [[nodiscard]] std::string name() const {
        return !statement_.name.empty()        ? statement_.name
               : context_.section_name.empty() ? " "
                                               : context_.section_name;
    }
    [[nodiscard]] std::size_t column() const { return statement_.operand_start + 1; }

    [[nodiscard]] unsigned register_of(const std::string& text) const {
        const std::string line = std::string(statement_.operand_start, ' ') + text;
        Scanner scanner{line, '\0'};
        const unsigned number = parse_register(context_, scanner);
        expect_operands_end(scanner);
        return number;
    }

    void add(std::string_view operation, const std::string& operands) {
        body_.push_back({fmt::format("{:9}{:6}{}", "", operation, operands),
                         context_.pass.source.line().place, std::nullopt});
    }
    void call_supervisor(Service service) {
        add("SVC", std::to_string(static_cast<unsigned>(service)));
    }
    assembler::Body take_body() { return std::move(body_); }

private:
    Context& context_;
    const Statement& statement_;
    std::vector<std::string> positional_;
    std::map<std::string, std::string> keywords_;
    assembler::Body body_;
};

/// As in "(15)".
bool is_in_register(const std::string& operand) {
    return operand.starts_with('(') && sublist_of(operand) != std::vector{operand};
}

/// A save area holds r14, r15, r0 and so on to r12, from its fourth word.
unsigned save_slot(unsigned number) {
    return (number + 2) % 16;
}

void transfer_registers(Call& call, bool loads, unsigned first, unsigned last) {
    const unsigned offset = 12 + 4 * save_slot(first);
    if (first == last) {
        call.add(loads ? "L" : "ST", fmt::format("{},{}(,13)", first, offset));
    } else {
        call.add(loads ? "LM" : "STM", fmt::format("{},{},{}(13)", first, last, offset));
    }
}

std::optional<std::pair<unsigned, unsigned>> saved_range(const Call& call) {
    const std::vector<std::string> items = sublist_of(call[0]);
    if (items.empty()) {
        return std::nullopt;
    }
    const std::pair range{call.register_of(items.front()), call.register_of(items.back())};
    if (items.size() > 2 || range.second == 13 ||
        save_slot(range.first) > save_slot(range.second)) {
        call.refuse("takes a range within (14,12), as the save area holds them");
    }
    return range;
}

void save(Call& call) {
    const auto range = saved_range(call);
    if (!call[2].empty()) {
        const std::string plain = call[2] == "*" ? call.name() : call[2];
        const std::string name = plain.starts_with('\'') ? plain : "'" + plain + "'";
        const std::size_t length =
            character_codes(name.substr(1, name.size() - 2), call.column()).size();
        call.add("B", fmt::format("{}(,15)", (length + 6) / 2 * 2));
        call.add("DC", fmt::format("AL1({}),C{}", length, name));
    }
    if (upper_case(call[1]) == "T" && range && (range->first == 1 || range->first == 2)) {
        return transfer_registers(call, false, 14, range->second);
    }
    if (upper_case(call[1]) == "T" && (!range || range->first != 14)) {
        transfer_registers(call, false, 14, 15);
    }
    if (range) {
        transfer_registers(call, false, range->first, range->second);
    }
}

void return_to_caller(Call& call) {
    const auto range = saved_range(call);
    const std::string code = call.keyword("RC");
    const bool keeps_r15 = is_in_register(code);
    if (keeps_r15 && call.register_of(code) != 15) {
        call.add("LR", "15," + code);
    }
    if (range && keeps_r15 && save_slot(range->first) <= save_slot(15)) {
        if (range->first == 14) {
            transfer_registers(call, true, 14, 14);
        }
        if (save_slot(range->second) > save_slot(15)) {
            transfer_registers(call, true, 0, range->second);
        }
    } else if (range) {
        transfer_registers(call, true, range->first, range->second);
    }
    if (upper_case(call[1]) == "T") {
        call.add("MVI", "12(13),X'FF'");
    }
    if (!code.empty() && !keeps_r15) {
        call.add("LA", "15," + code);
    }
    call.add("BR", "14");
}

/// Loads a word that lies among the instructions.
void load_inline(Call& call, unsigned number, const std::string& constant) {
    call.add("CNOP", "0,4");
    call.add("B", "*+8");
    call.add("DC", constant);
    call.add("L", fmt::format("{},*-4", number));
}

void pass_parameters(Call& call, const std::vector<std::string>& parameters, bool marks_last) {
    call.add("CNOP", "0,4");
    for (std::size_t index = 0, ahead = std::ranges::count_if(parameters, is_in_register);
         index < parameters.size(); ++index) {
        if (is_in_register(parameters[index])) {
            call.add("ST", fmt::format("{},*+{}", parameters[index], 4 * (ahead-- + 1 + index)));
        }
    }
    call.add("BAL", fmt::format("1,*+{}", 4 + 4 * parameters.size()));
    for (const std::string& parameter : parameters) {
        const bool is_marked = marks_last && &parameter == &parameters.back();
        call.add("DC", fmt::format("A({}{})",
                                   is_in_register(parameter) || parameter.empty() ? "0" : parameter,
                                   is_marked ? "+X'80000000'" : ""));
    }
    if (marks_last && is_in_register(parameters.back())) {
        call.add("OI", fmt::format("{}(1),X'80'", 4 * parameters.size() - 4));
    }
}

void call_program(Call& call) {
    if (call[0].empty() || (is_in_register(call[0]) && call.register_of(call[0]) != 15)) {
        call.refuse("needs the name of an entry point, or (15)");
    }
    if (const std::vector<std::string> parameters = sublist_of(call[1]); !parameters.empty()) {
        pass_parameters(call, parameters, upper_case(call[2]) == "VL");
    }
    if (!is_in_register(call[0])) {
        load_inline(call, 15, "V(" + call[0] + ")");
    }
    call.add("BALR", "14,15");
}

void load_operand(Call& call, unsigned number, const std::string& operand) {
    call.add(is_in_register(operand) ? "LR" : "LA", fmt::format("{},{}", number, operand));
}

void write_to_operator(Call& call) {
    const std::vector<std::string> form = sublist_of(call.keyword("MF"));
    if (form.size() == 2 && upper_case(form[0]) == "E") {
        load_operand(call, 1, form[1]);
        return call.call_supervisor(Service::write_to_operator);
    }
    const bool is_list = form.size() == 1 && upper_case(form[0]) == "L";
    if (call[0].size() < 3 || !call[0].starts_with('\'') || !call[0].ends_with('\'') ||
        (!form.empty() && !is_list)) {
        call.refuse("needs a message in quotes, or MF=(E,address)");
    }
    const std::size_t length =
        4 + character_codes(call[0].substr(1, call[0].size() - 2), call.column()).size();
    if (!is_list) { // this way of passing the message needs no base register
        call.add("BALR", "1,0");
        call.add("LA", "1,8(,1)");
        call.add("B", fmt::format("{}(,1)", length + length % 2));
    }
    call.add("DC", fmt::format("AL2({},0),C{}", length, call[0]));
    if (!is_list) {
        call.call_supervisor(Service::write_to_operator);
    }
}

void load_storage_length(Call& call) {
    const std::string length = call.keyword("LV");
    if (length.empty() || (!call[0].empty() && upper_case(call[0])[0] != 'R')) {
        call.refuse("is built in only in the form R,LV=length");
    }
    is_in_register(length) ? call.add("LR", "0," + length)
                           : load_inline(call, 0, "A(" + length + ")");
}

void get_main(Call& call) {
    load_storage_length(call);
    call.add("LA", "1,0");
    call.add("BCTR", "1,0");
    call.call_supervisor(Service::main_storage);
}

void free_main(Call& call) {
    load_storage_length(call);
    const std::string address = call.keyword("A");
    if (address.empty()) {
        call.refuse("needs A=address");
    }
    call.add(is_in_register(address) ? "LR" : "L", "1," + address);
    call.add("LA", "1,0(,1)");
    call.call_supervisor(Service::main_storage);
}

void abend(Call& call) {
    load_operand(call, 1, call[0]);
    call.call_supervisor(Service::abend);
}

struct SystemMacro {
    std::string_view name;
    void (*expand)(Call&);
    std::size_t positions;
    std::string_view keywords; ///< each between blanks
};

constexpr std::array system_macros{
    SystemMacro{"SAVE", save, 3, ""},
    SystemMacro{"RETURN", return_to_caller, 2, " RC "},
    SystemMacro{"CALL", call_program, 3, ""},
    SystemMacro{"WTO", write_to_operator, 1, " MF ROUTCDE DESC "},
    SystemMacro{"GETMAIN", get_main, 1, " LV "},
    SystemMacro{"FREEMAIN", free_main, 1, " LV A "},
    SystemMacro{"ABEND", abend, 2, ""},
};

} // namespace

bool expand_system_macro(Context& context, const Statement& statement) {
    const auto* macro = std::ranges::find(system_macros, statement.operation, &SystemMacro::name);
    if (macro == system_macros.end()) {
        return false;
    }
    context.align(2);
    context.define(statement.name, context.location(), 2, 'M');
    Call call{context, statement, macro->keywords, macro->positions};
    macro->expand(call);
    context.pass.source.expand(
        {.body = std::make_shared<assembler::Body>(call.take_body()), .argument_count = 0});
    return true;
}

} // namespace callsim::s360::bal
