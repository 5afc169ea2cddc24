// Procedures and their statements, and the data.

#include "callsim/toolchain/pascal/allocation.hpp"
#include "callsim/toolchain/pascal/samson/generator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pascal::samson {
namespace {

/// The processor fetches this many bytes at a time.
constexpr std::int64_t fetch_bytes = 8;

} // namespace

void Generator::emit(std::string_view mnemonic, std::string_view effect, std::string_view operands,
                     std::string_view remark) {
    out_.instruction(mnemonic, operands, remark);
    const std::size_t arrow = effect.find('>');
    for (const Bank bank : all_banks) {
        depth_[bank] +=
            static_cast<int>(std::ranges::count(effect.substr(arrow), letter_of(bank)) -
                             std::ranges::count(effect.substr(0, arrow), letter_of(bank)));
        deepest_[bank] = std::max(deepest_[bank], depth_[bank]);
    }
}

void Generator::generate_program(Subroutines subroutines) {
    subroutines_ = std::move(subroutines);
    for (Procedure* procedure : program_.procedures) {
        lay_out(*procedure);
    }
    for (Procedure* procedure : program_.procedures) {
        generate_procedure(*procedure);
    }
    if (program_.uses_coroutines) {
        write_starters();
    }
    write_data();
}

/// A trial with every variable in memory shows how many registers the trees leave over.
void Generator::generate_procedure(Procedure& procedure) {
    constexpr int needed_on_entry = 2;
    running_ = &procedure;
    loops_around_.clear();
    for (const Statement& statement : procedure.body) {
        open_loops_ += statement.kind == Statement::Kind::loop   ? 1
                       : statement.kind == Statement::Kind::next ? -1
                                                                 : 0;
        if (statement.kind == Statement::Kind::label) {
            loops_around_[statement.label] = open_loops_;
        }
    }
    const auto start_afresh = [this] {
        pinned_.clear();
        array_homes_.clear();
        depth_ = deepest_ = {};
        demands_[running_] = {};
    };
    const std::size_t start = out_.size();
    start_afresh();
    generate_statements(0, procedure.body.size());
    out_.rewind(start, procedure);
    PerBank spare;
    for (const Bank bank : all_banks) {
        // A goto from an inner procedure lands with empty windows.
        spare[bank] = procedure.is_unwind_target
                          ? 0
                          : registers_[bank] - std::max(deepest_[bank], needed_on_entry);
    }
    start_afresh();
    out_.begin_procedure(procedure);
    enter(procedure, spare);
    out_.end_procedure();
    Demand& demand = demands_[running_];
    demand.need = deepest_;
    // A coroutine may enter a subroutine that another has not left, so it must have no cells.
    const Frame& frame = frames_[running_];
    if (procedure.level == 0 || procedure.is_unwind_target || frame.excess_bytes != 0 ||
        procedure.parameters.size() > register_arguments() ||
        (program_.uses_coroutines && !frame.cells.empty()) ||
        std::ranges::any_of(frame.cells, [](auto* cell) { return cell->bytes > largest_offset; })) {
        demand.for_return_address.reset();
    }
}

void Generator::generate_statements(std::size_t first, std::size_t end) {
    for (index_ = first; index_ < end; ++index_) {
        const Statement& statement = running_->body[index_];
        if (allocation_ != nullptr && allocation_->can_skip(index_)) {
            continue;
        }
        if (statement.kind != Statement::Kind::label && statement.kind != Statement::Kind::jump) {
            out_.source(statement.at);
        }
        generate_statement(statement);
    }
}

/// Where a jump lands within a fetch counts for much, so the layout moves what only jumps reach.
void Generator::define(Label label) {
    if (index_ != 0 && !falls_through(running_->body[index_ - 1])) {
        out_.pad_code(label, fetch_bytes);
    }
    out_.label(Assembly::name_of(label));
}

/// A jump out of loops drops their counters and limits.
void Generator::jump(Label label) {
    const PerBank depth = depth_;
    drop_to(Bank::integer, depth[Bank::integer] - 2 * (open_loops_ - loops_around_.at(label)));
    emit("JMP", ">", Assembly::name_of(label));
    depth_ = depth;
}

void Generator::generate_statement(const Statement& statement) {
    const Expr* left = statement.left;
    const std::string label = Assembly::name_of(statement.label);
    switch (statement.kind) {
    case Statement::Kind::label:
        return define(statement.label);
    case Statement::Kind::jump:
        return jump(statement.label);
    case Statement::Kind::branch:
        return generate_branch(statement);
    case Statement::Kind::store:
        evaluate(*left);
        return store(statement.place, left->bank);
    case Statement::Kind::evaluate:
        evaluate(*left);
        if (left->call == nullptr || left->call->has_result) {
            emit(prefixed(left->bank, "DROP"), pops(left->bank));
        }
        return;
    case Statement::Kind::fail:
        return fail(statement.failure);
    case Statement::Kind::unwind:
        evaluate(*left);
        return emit("UNWIND", "a>", label_of(*statement.procedure) + "." + label);
    case Statement::Kind::loop:
        evaluate(*left);
        evaluate(*statement.right);
        pinned_[statement.place.variable] = depth_[Bank::integer] - 2;
        ++open_loops_;
        return emit(statement.step > 0 ? "LOOP" : "LOOPD", ">",
                    Assembly::name_of(statement.label + 2), statement.place.variable->name);
    case Statement::Kind::next:
        --open_loops_;
        return emit(statement.step > 0 ? "NEXT" : "NEXTD", "zz>");
    default:
        leave(left);
    }
}

void Generator::generate_branch(const Statement& statement) {
    if (const auto target = loops_around_.find(statement.label);
        target != loops_around_.end() && target->second != open_loops_) {
        Statement staying = statement;
        staying.relation = opposite(statement.relation);
        staying.label = program_.labels++;
        generate_branch(staying);
        jump(statement.label);
        return void(out_.label(Assembly::name_of(staying.label)));
    }
    constexpr std::array jumps = {"JEQ", "JNE", "JLT", "JGE", "JGT", "JLE"};
    const std::string label = Assembly::name_of(statement.label);
    const Bank bank = statement.left->bank;
    const bool is_equality = statement.relation <= Relation::unequal;
    const bool is_with_zero = is_equality && bank == Bank::integer &&
                              statement.right->is_constant() && statement.right->value == 0;
    evaluate(*statement.left);
    if (!is_with_zero) {
        evaluate(*statement.right);
    }
    if (bank != Bank::integer) {
        emit(prefixed(bank, "CMP"), fmt::format("{0}{0}>z", letter_of(bank)));
    }
    if (is_with_zero || (is_equality && bank != Bank::integer)) {
        return emit(statement.relation == Relation::equal ? "JZ" : "JNZ", "z>", label);
    }
    if (bank != Bank::integer) {
        constant(0);
    }
    emit(jumps.at(static_cast<std::size_t>(statement.relation)), "zz>", label);
}

void Generator::fail(Failure failure) {
    emit("ALDC", ">a", "0");
    out_.failure(failure);
    emit("FAIL", "a>", {}, message_of(failure));
}

void Generator::write_data() {
    const auto leave_free = [this](std::int64_t bytes) {
        if (bytes != 0) {
            out_.instruction(".space", std::to_string(bytes));
        }
    };
    leave_free(out_.gap_before(Assembly::Area::data, target_));
    for (const Variable* global : program_.globals) {
        leave_free(out_.gap_before(*global));
        out_.label(Assembly::name_of(*global));
        if (global->initial.empty()) {
            out_.instruction(".space", std::to_string(global->bytes));
        } else {
            out_.bytes(".byte", global->initial);
        }
    }
    leave_free(out_.gap_before(Assembly::Area::heap, target_));
}

} // namespace callsim::pascal::samson
