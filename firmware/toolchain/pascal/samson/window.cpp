// What lives in registers, and what in the frame.

#include "callsim/toolchain/pascal/allocation.hpp"
#include "callsim/toolchain/pascal/analysis.hpp"
#include "callsim/toolchain/pascal/samson/generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace callsim::pascal::samson {
namespace {

constexpr std::int64_t largest_cell = 256;
constexpr int most_array_homes = 4;

Register place_at(Bank bank, int depth) {
    return places_a_bank * static_cast<int>(bank) + depth;
}

/// Every place outlasts a call. Taking one costs a push, and now and then a spill.
RegisterRules rules_for(const std::vector<Arrival>& arrivals) {
    RegisterRules rules{.callee_saved = any_register, .saving_cost = 0.5};
    for (const Bank bank : all_banks) {
        rules.of_bank.at(static_cast<std::size_t>(bank)) =
            register_range(place_at(bank, 0), place_at(bank, places_a_bank));
    }
    for (const Arrival& arrival : arrivals) {
        rules.always_saved |= only(arrival.reg);
    }
    return rules;
}

} // namespace

/// A large variable takes its space at run time, and its cell holds its address.
bool Generator::is_allocated(const Variable& variable) {
    return !variable.is_global && variable.bytes > largest_cell;
}

/// As the assembler places a `.local`. A subroutine has no frame, and is never active twice.
void Generator::add_cell(Variable& variable) {
    if (subroutines_.contains(variable.owner)) {
        variable.is_global = true;
        return program_.globals.push_back(&variable);
    }
    Frame& frame = frames_[variable.owner];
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
                add_cell(*variable);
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
    if (const std::int64_t gap = out_.gap_before(Assembly::Area::stack, target_);
        gap != 0 && running_->level == 0 && frame.end + gap < largest_offset) {
        out_.instruction(".local", fmt::format("gap, {}", gap), "which moves all other frames");
    }
}

/// `spare` is how many registers the deepest tree leaves.
void Generator::enter(Procedure& procedure, PerBank spare) {
    std::vector<Arrival> arrivals;
    std::string arguments;
    bool has_room_for_prelude = procedure.parameters.size() <= register_arguments();
    for (std::size_t i = 0; i < std::min(procedure.parameters.size(), register_arguments()); ++i) {
        const Variable* parameter = procedure.parameters[i];
        const int depth = pinned_[parameter] = depth_[parameter->bank]++;
        arguments += letter_of(parameter->bank);
        arrivals.push_back({parameter, place_at(parameter->bank, depth)});
        has_room_for_prelude = has_room_for_prelude && depth < spare[parameter->bank];
    }
    return_address_ = depth_[Bank::address];
    depth_[Bank::address] += is_subroutine() ? 1 : 0;
    deepest_ = depth_;

    const std::size_t prelude = has_room_for_prelude ? procedure.prelude : 0;
    Allocation allocation{program_, procedure, target_, arrivals, prelude};
    RegisterSet available = 0;
    for (const Bank bank : all_banks) {
        available |=
            register_range(place_at(bank, 0), place_at(bank, std::min(spare[bank], places_a_bank)));
    }
    allocation.assign(rules_for(arrivals), available);
    for (const auto* variables : {&procedure.parameters, &procedure.locals}) {
        for (Variable* variable : *variables) {
            if (variable->is_private && allocation.is_in_memory(*variable)) {
                add_cell(*variable);
            }
        }
    }
    if (procedure.level == 0) {
        std::erase_if(program_.globals, [&](const Variable* global) {
            return global->owner == &procedure && !allocation.is_in_memory(*global);
        });
    }

    const std::string result =
        procedure.result != nullptr ? std::string{letter_of(procedure.result->bank)} : "";
    out_.line(fmt::format("{} {} {}", is_subroutine() ? ".sub" : ".proc", label_of(procedure),
                          signature_of(arguments, result)));
    declare_frame();
    generate_statements(0, prelude);
    out_.source(procedure.at);
    open_window(allocation, spare);
    allocation_ = &allocation;
    generate_statements(prelude, procedure.body.size());
    allocation_ = nullptr;
}

/// A subroutine's return address lies among the places of addresses.
int Generator::depth_of(Register place) const {
    const int depth = place % places_a_bank;
    const bool is_address = place >= place_at(Bank::address, 0);
    return is_subroutine() && is_address && depth >= return_address_ ? depth + 1 : depth;
}

std::optional<int> Generator::home_of(const Variable* variable) const {
    if (const auto pinned = pinned_.find(variable); pinned != pinned_.end()) {
        return pinned->second;
    }
    const Register place =
        allocation_ != nullptr ? allocation_->home(index_, variable) : no_register;
    return place != no_register ? std::optional{depth_of(place)} : std::nullopt;
}

void Generator::get(Bank bank, int depth, std::string_view remark) {
    emit(prefixed(bank, "GET"), pushes(bank), std::to_string(depth_[bank] - 1 - depth), remark);
}

void Generator::put(Bank bank, int depth, std::string_view remark) {
    emit(prefixed(bank, "PUT"), pops(bank), std::to_string(depth_[bank] - 1 - depth), remark);
}

void Generator::drop_to(Bank bank, int depth) {
    while (depth_[bank] > depth) {
        emit(prefixed(bank, "DROP"), pops(bank));
    }
}

/// Moves the top word down, and drops all that then lies above it.
void Generator::sink_to(Bank bank, int depth) {
    if (depth_[bank] > depth + 1) {
        put(bank, depth, {});
    }
    drop_to(bank, depth + 1);
}

void Generator::open_window(const Allocation& allocation, PerBank spare) {
    const Procedure& procedure = *running_;
    PerBank kept;
    for (const Bank bank : all_banks) {
        kept[bank] = static_cast<int>(std::bit_width(allocation.used() >> place_at(bank, 0) &
                                                     register_range(0, places_a_bank)));
    }
    const int spare_addresses = spare[Bank::address] - kept[Bank::address];
    // It lies on top of the address arguments, so none of those can be dropped.
    const int for_return_address = std::max(return_address_ - kept[Bank::address], 0) + 1;
    demands_[running_].for_return_address = for_return_address;
    kept[Bank::address] += is_subroutine() ? for_return_address : 0;
    pinned_.clear();
    receive_arguments(allocation, kept);

    const auto phase = out_.phase(procedure.level == 0 ? Phase::none : Phase::frame);
    for (const Variable* local : procedure.locals) {
        if (is_allocated(*local)) {
            constant(local->bytes);
            emit("ALLOC", "z>a");
            emit("ASTL", "a>", std::to_string(local->offset), local->name);
        }
    }
    for (std::size_t index = register_arguments(); index < procedure.parameters.size(); ++index) {
        const auto passing = out_.phase(Phase::arguments);
        const Variable& parameter = *procedure.parameters[index];
        if (const auto home = allocation.first_home(parameter)) {
            emit("ALDL", ">a", "4", "the caller's frame");
            emit(prefixed(parameter.bank, "LDI"), "a" + pushes(parameter.bank),
                 std::to_string(excess_arguments + 8 * (index - register_arguments())));
            *home != no_register ? put(parameter.bank, depth_of(*home), parameter.name)
                                 : store({procedure.parameters[index]}, parameter.bank);
        }
    }
    keep_array_addresses(spare_addresses);
}

/// Makes the window `kept` deep, with each argument in its home. The others start as zeros.
void Generator::receive_arguments(const Allocation& allocation, PerBank kept) {
    const auto phase = out_.phase(Phase::arguments);
    const std::vector<Arrival>& arrivals = allocation.arrivals();
    for (std::size_t i = arrivals.size(); i-- > 0;) {
        const Variable& parameter = *arrivals[i].variable;
        const Bank bank = parameter.bank;
        const int depth = depth_of(arrivals[i].reg);
        const Register home = allocation.first_home(parameter).value_or(arrivals[i].reg);
        if (home == no_register && depth < kept[bank]) {
            get(bank, depth, parameter.name);
        }
        if (home == no_register) {
            drop_to(bank, depth < kept[bank] ? depth_[bank] : depth + 1);
            store({running_->parameters[i]}, bank);
        }
    }
    for (const Bank bank : all_banks) {
        const auto framing = out_.phase(running_->level == 0 ? Phase::none : Phase::frame);
        drop_to(bank, kept[bank]);
        while (depth_[bank] < kept[bank]) {
            emit(prefixed(bank, "LDC"), pushes(bank), "0", "room for a variable");
        }
    }
}

/// RET drops the window, but a subroutine must leave just its result under its return address.
void Generator::leave(const Expr* result) {
    const PerBank depth = depth_;
    if (result != nullptr) {
        const auto phase = out_.phase(result->is_plain() ? Phase::arguments : Phase::none);
        evaluate(*result);
    }
    if (is_subroutine()) {
        const auto phase = out_.phase(Phase::frame);
        for (const Bank bank : {Bank::integer, Bank::real}) {
            result != nullptr && result->bank == bank ? sink_to(bank, 0) : drop_to(bank, 0);
        }
        const bool gives_address = result != nullptr && result->bank == Bank::address;
        if (gives_address && return_address_ == 0) {
            sink_to(Bank::address, 1);
            emit("ASWAP", ">");
        } else {
            if (gives_address) {
                put(Bank::address, 0, {});
            }
            drop_to(Bank::address, return_address_ + 1);
            sink_to(Bank::address, gives_address ? 1 : 0);
        }
    }
    const auto phase = out_.phase(running_->level == 0 ? Phase::none : Phase::linkage);
    emit(is_subroutine() ? "BACK" : "RET", ">");
    depth_ = depth;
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
