// What lives in registers, and what in the frame.

#include "callsim/toolchain/pascal/analysis.hpp"
#include "callsim/toolchain/pascal/samson/generator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pascal::samson {
namespace {

constexpr std::int64_t largest_cell = 256;
constexpr int most_array_homes = 4;

template <typename Visit>
void for_each_node(const Expr* tree, const Visit& visit) {
    if (tree != nullptr) {
        visit(*tree);
        for_each_operand(*tree, [&](const Expr& operand) { for_each_node(&operand, visit); });
    }
}

template <typename Visit>
void for_each_node(const Statement& statement, const Visit& visit) {
    for (const Expr* tree :
         {statement.left, statement.right, statement.place.base, statement.place.index}) {
        for_each_node(tree, visit);
    }
}

} // namespace

/// A large variable takes its space at run time, and its cell holds its address.
bool Generator::is_allocated(const Variable& variable) {
    return !variable.is_global && variable.bytes > largest_cell;
}

/// As the assembler places a `.local`.
void Generator::add_cell(Frame& frame, Variable& variable) {
    const std::int64_t bytes = is_allocated(variable) ? 4 : variable.bytes;
    variable.offset = bytes >= 8 ? (frame.end + 7) / 8 * 8 : frame.end;
    frame.end = variable.offset + bytes;
    frame.cells.push_back(&variable);
    if (frame.end > largest_offset) {
        throw CompileError{
            variable.owner->at,
            "this procedure is too big for samson: its small variables take more than 64 KiB"};
    }
}

/// The cells that other procedures reach come first, before any is generated.
void Generator::lay_out(Procedure& procedure) {
    Frame& frame = frames_[&procedure];
    for (const Statement& statement : procedure.body) {
        for_each_node(statement, [&](const Expr& node) {
            if (node.call != nullptr && node.call->primitive == Primitive::none) {
                const auto excess =
                    std::ssize(node.call->arguments) - std::int64_t(register_arguments());
                frame.excess_bytes = std::max(frame.excess_bytes, 8 * excess);
            }
        });
    }
    frame.end = frame.excess_bytes != 0 ? excess_arguments + frame.excess_bytes : frame.end;
    for (const auto* variables : {&procedure.parameters, &procedure.locals}) {
        for (Variable* variable : *variables) {
            if (!variable->is_private) {
                add_cell(frame, *variable);
            }
        }
    }
}

void Generator::declare_frame() {
    const Frame& frame = frames_[running_];
    if (frame.excess_bytes != 0) {
        out_.instruction(".local", fmt::format("excess, {}", frame.excess_bytes));
        out_.slot("(excess arguments)", excess_arguments, frame.excess_bytes);
    }
    for (const Variable* cell : frame.cells) {
        const std::int64_t bytes = is_allocated(*cell) ? 4 : cell->bytes;
        out_.instruction(".local", fmt::format("{}, {}", Assembly::name_of(*cell), bytes));
        out_.slot(*cell, bytes);
    }
}

/// `spare` is how many registers the deepest tree leaves.
void Generator::enter(Procedure& procedure, PerBank spare) {
    homes_.clear();
    array_homes_.clear();
    depth_ = {};
    std::vector<Variable*> in_registers = procedure.parameters;
    in_registers.resize(std::min(in_registers.size(), register_arguments()));
    std::string arguments;
    PerBank kept;
    for (const Variable* parameter : in_registers) {
        arguments += letter_of(parameter->bank);
        if (const int depth = depth_[parameter->bank]++;
            parameter->is_private && depth < spare[parameter->bank]) {
            homes_[parameter] = depth;
            kept[parameter->bank] = depth + 1;
        }
    }
    std::vector<const Variable*> pushed;
    for (const Variable* variable : register_candidates(program_, procedure)) {
        if (std::ranges::count(in_registers, variable) == 0 &&
            kept[variable->bank] < spare[variable->bank]) {
            homes_[pushed.emplace_back(variable)] = kept[variable->bank]++;
        }
    }
    for (const auto* variables : {&procedure.parameters, &procedure.locals}) {
        for (Variable* variable : *variables) {
            if (variable->is_private && !homes_.contains(variable)) {
                add_cell(frames_[running_], *variable);
            }
        }
    }
    const std::string result =
        procedure.result != nullptr ? std::string{letter_of(procedure.result->bank)} : "";
    out_.line(fmt::format(".proc {} {}", label_of(procedure), signature_of(arguments, result)));
    declare_frame();
    receive_arguments(in_registers);
    const auto phase = out_.phase(procedure.level == 0 ? Phase::none : Phase::frame);
    for (const Variable* local : procedure.locals) {
        if (is_allocated(*local)) {
            constant(local->bytes);
            emit("ALLOC", "z>a");
            emit("ASTL", "a>", std::to_string(local->offset), local->name);
        }
    }
    for (const Variable* variable : pushed) {
        keep_in_register(*variable);
    }
    for (std::size_t index = in_registers.size(); index < procedure.parameters.size(); ++index) {
        const auto passing = out_.phase(Phase::arguments);
        const Variable& parameter = *procedure.parameters[index];
        emit("ALDL", ">a", "4", "the caller's frame");
        emit(prefixed(parameter.bank, "LDI"), fmt::format("a>{}", letter_of(parameter.bank)),
             std::to_string(excess_arguments + 8 * (index - in_registers.size())));
        store({.variable = procedure.parameters[index]}, parameter.bank);
    }
    keep_array_addresses(spare[Bank::address] - depth_[Bank::address]);
}

/// Those that do not stay in their registers go to the frame; under one that stays, as a copy.
void Generator::receive_arguments(const std::vector<Variable*>& in_registers) {
    const auto phase = out_.phase(Phase::arguments);
    PerBank above;
    for (auto each = in_registers.rbegin(); each != in_registers.rend(); ++each) {
        const Bank bank = (*each)->bank;
        if (homes_.contains(*each)) {
            ++above[bank];
            continue;
        }
        if (above[bank] != 0) {
            emit(prefixed(bank, "GET"), fmt::format(">{}", letter_of(bank)),
                 std::to_string(above[bank]++));
        }
        store({.variable = *each}, bank);
    }
}

void Generator::keep_in_register(const Variable& variable) {
    emit(prefixed(variable.bank, "LDC"), fmt::format(">{}", letter_of(variable.bank)), "0",
         variable.name.empty() ? "a temporary" : variable.name);
}

/// An array that a loop indexes has its address loaded once, and not on every pass.
void Generator::keep_array_addresses(int spare) {
    spare = std::min(spare, most_array_homes);
    const auto keep = [&](const Place& place) {
        const Variable* array = place.variable;
        if (array != nullptr && place.index != nullptr && spare > 0 &&
            !array_homes_.contains(array)) {
            --spare;
            advance(push_base(place));
            array_homes_[array] = {depth_[Bank::address] - 1, place.offset};
        }
    };
    const std::vector<int> edges = loop_edges(running_->body);
    int loops = 0;
    for (std::size_t index = 0; index < running_->body.size(); ++index) {
        if ((loops += edges[index]) > 0) {
            keep(running_->body[index].place);
            for_each_node(running_->body[index], [&](const Expr& node) { keep(node.place); });
        }
    }
}

} // namespace callsim::pascal::samson
