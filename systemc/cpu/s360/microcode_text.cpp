#include "callsim/cpu/s360/microcode_text.hpp"

#include "callsim/cpu/s360/micro_program.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>

namespace callsim::s360 {
namespace {

bool same_name(std::string_view known, std::string_view typed) {
    return known.size() == typed.size() &&
           strncasecmp(known.data(), typed.data(), known.size()) == 0;
}

bool is_routine(Link link) {
    return link >= first_routine && link < static_cast<Link>(Exit::next);
}

/// A step's transfers share its line, and each test has one of its own.
std::string list_routine(const MicroProgram::Routine& routine) {
    std::string text = fmt::format("{}:\n", routine.name);
    for (const MicroProgram::Step& step : routine.steps) {
        text += fmt::format("  {:03X}  {:<14} {}\n", step.address, step.label, step.transfers);
        for (const MicroProgram::Order& order : step.orders) {
            if (order.action.unit > micro::Unit::padding && !order.text.empty()) {
                text += fmt::format("{:24}{}\n", "", order.text);
            }
        }
    }
    return text;
}

/// The routines of its plan, and then those that they branch to.
std::string list_instruction(std::string_view mnemonic, unsigned opcode) {
    const Plan& plan = plan_of(opcode);
    const auto* const end = std::ranges::find_if_not(plan.links, is_routine);
    std::vector<Link> links{plan.links.begin(), end};
    std::string text = fmt::format("{} ({:02X})\n", mnemonic, opcode);
    for (std::size_t listed = 0; listed < links.size(); ++listed) {
        const MicroProgram::Routine& routine = micro_program()[links[listed]];
        text += list_routine(routine);
        for (const MicroProgram::Step& step : routine.steps) {
            for (const MicroProgram::Order& order : step.orders) {
                if (is_routine(order.link) && std::ranges::count(links, order.link) == 0) {
                    links.push_back(order.link);
                }
            }
        }
    }
    if (*end == static_cast<Link>(Exit::teaching)) {
        text += "The supervisor does the rest; it has no microcode, so its steps are padding.\n";
    }
    return text;
}

struct NamedOpcode {
    std::string mnemonic;
    unsigned opcode;
};

std::vector<NamedOpcode> named_opcodes() {
    std::vector<NamedOpcode> all;
    all.reserve(encodings.size() + record_functions.size() + 2 * extended_branches.size());
    for (const Encoding& encoding : encodings) {
        all.push_back({std::string{encoding.mnemonic}, encoding.opcode});
    }
    for (const RecordFunction& record : record_functions) {
        all.push_back({std::string{record.mnemonic}, record_opcode});
    }
    for (const ExtendedBranch& branch : extended_branches) {
        all.push_back({std::string{branch.mnemonic}, find_encoding("BC")->opcode});
        all.push_back({std::string{branch.mnemonic} + 'R', find_encoding("BCR")->opcode});
    }
    return all;
}

} // namespace

std::string list_microcode(std::string_view name) {
    for (const NamedOpcode& each : named_opcodes()) {
        if (same_name(each.mnemonic, name)) {
            return list_instruction(each.mnemonic, each.opcode);
        }
    }
    std::string text;
    for (const MicroProgram::Routine& routine : micro_program().routines) {
        if (same_name(routine.name, name) || same_name("all", name)) {
            text += list_routine(routine);
        }
    }
    return text;
}

std::vector<std::string> microcode_names() {
    std::vector<std::string> names{"all"};
    for (NamedOpcode& each : named_opcodes()) {
        names.push_back(std::move(each.mnemonic));
    }
    for (const MicroProgram::Routine& routine : micro_program().routines) {
        names.emplace_back(routine.name);
    }
    return names;
}

} // namespace callsim::s360
