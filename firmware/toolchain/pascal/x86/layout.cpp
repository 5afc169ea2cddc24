// Where variables live. From high addresses to low, a frame holds:
//
//     arguments            the last lowest under `pascal`, and otherwise the first;
//                          under `sysv` only those after the sixth
//     static link          not under `enter` and `sysv`
//     return address
//     the caller's BP      <- BP
//     display              under `enter`
//     saved registers      under `sysv`
//     locals

#include "callsim/toolchain/pascal/analysis.hpp"
#include "callsim/toolchain/pascal/x86/generator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pascal::x86 {
namespace {

/// ENTER takes its level modulo 32.
constexpr unsigned deepest_display = 31;

} // namespace

void Generator::lay_out(Procedure& procedure) {
    if (convention_.has_display && procedure.level > deepest_display) {
        throw CompileError{
            procedure.at,
            fmt::format("ENTER's nesting is limited to {} levels; use cdecl", deepest_display)};
    }
    Frame& frame = frames_[&procedure];
    if (procedure.level > 1 && !convention_.has_display) {
        frame.link =
            &program.variable_store.emplace_back(Variable{.name = "(static link)",
                                                          .owner = &procedure,
                                                          .bytes = word_,
                                                          .is_private = !procedure.shares_frame,
                                                          .uses = 2,
                                                          .offset = 2 * word_});
    }
    std::vector<Variable*> pushed = procedure.parameters;
    std::vector<Variable*> locals = procedure.locals;
    if (convention_.uses_registers) {
        place_in_registers(procedure, frame);
        const auto rest =
            pushed.begin() + std::min(std::ssize(pushed), std::ssize(argument_registers));
        locals.insert(locals.begin(), pushed.begin(), rest);
        pushed.erase(pushed.begin(), rest);
        if (frame.link != nullptr) {
            locals.insert(locals.begin(), frame.link);
        }
        std::erase_if(locals, [this](const Variable* each) { return homes_.contains(each); });
    }
    if (!convention_.pushes_first_argument_first) {
        std::ranges::reverse(pushed);
    }
    const bool is_counted = procedure.extras != nullptr && target.stacks_extras;
    frame.pushed_words = std::ssize(pushed) + (procedure.has_link && pushes_link() ? 1 : 0);
    place_downwards(pushed, (2 + frame.pushed_words) * word_);
    frame.pushed_words += is_counted ? 1 : 0;
    const std::int64_t kept = convention_.has_display ? procedure.level : std::ssize(frame.saved);
    frame.bytes = -place_downwards(locals, -kept * word_);
    frame.has_pointer = !convention_.uses_registers || !locals.empty() || !pushed.empty() ||
                        procedure.shares_frame || procedure.level == 0;
}

/// A leaf's arguments stay where they came, except in RDX and RCX, which division needs.
void Generator::place_in_registers(const Procedure& procedure, Frame& frame) {
    std::vector<std::string_view> free;
    for (std::size_t index = 0; procedure.is_leaf && index < argument_registers.size(); ++index) {
        if (index == 2 || index == 3) {
            continue;
        }
        if (index >= procedure.parameters.size()) {
            free.push_back(argument_registers[index]);
        } else if (procedure.parameters[index]->is_private) {
            homes_[procedure.parameters[index]] = argument_registers[index];
        }
    }
    std::vector<const Variable*> wanting = register_candidates(program, procedure);
    if (frame.link != nullptr && frame.link->is_private) {
        wanting.push_back(frame.link);
    }
    for (const Variable* variable : wanting) {
        if (homes_.contains(variable)) {
            continue;
        }
        if (!free.empty()) {
            homes_[variable] = free.back();
            free.pop_back();
        } else if (frame.saved.size() < callee_saved.size()) {
            homes_[variable] = frame.saved.emplace_back(callee_saved[frame.saved.size()]);
        }
    }
    // A goto from an inner procedure skips the returns that would have brought these back.
    if (procedure.is_unwind_target) {
        frame.saved.assign(callee_saved.begin(), callee_saved.end());
    }
    if (procedure.level == 0) {
        frame.saved.clear();
    }
}

void Generator::describe_frame() {
    std::vector<const Variable*> all{running().parameters.begin(), running().parameters.end()};
    all.insert(all.end(), running().locals.begin(), running().locals.end());
    all.push_back(frame().link);
    for (const Variable* variable : all) {
        if (variable != nullptr && !homes_.contains(variable)) {
            out.slot(*variable);
        } else if (variable != nullptr && !variable->name.empty()) {
            out.comment(fmt::format("{} is in {}", variable->name, homes_.at(variable)));
        }
    }
}

} // namespace callsim::pascal::x86
