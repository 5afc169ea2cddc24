// Procedures and their statements, and the data.

#include "callsim/toolchain/pascal/samson/back_end.hpp"
#include "callsim/toolchain/pascal/samson/generator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pascal::samson {
namespace {

constexpr std::array all_banks = {Bank::integer, Bank::real, Bank::address};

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

void Generator::generate_program() {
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
    homes_.clear();
    array_homes_.clear();
    depth_ = deepest_ = {};
    const std::size_t start = out_.size();
    generate_body();
    out_.rewind(start, procedure);
    PerBank spare;
    for (const Bank bank : all_banks) {
        // A goto from an inner procedure lands with empty windows.
        spare[bank] = procedure.is_unwind_target
                          ? 0
                          : registers_[bank] - std::max(deepest_[bank], needed_on_entry);
    }
    out_.begin_procedure(procedure);
    enter(procedure, spare);
    generate_body();
    out_.line(".end");
    out_.end_procedure();
}

void Generator::generate_body() {
    for (const Statement& statement : running_->body) {
        if (statement.kind != Statement::Kind::label && statement.kind != Statement::Kind::jump) {
            out_.source(statement.at);
        }
        generate_statement(statement);
    }
}

void Generator::generate_statement(const Statement& statement) {
    const Expr* left = statement.left;
    const std::string label = Assembly::name_of(statement.label);
    switch (statement.kind) {
    case Statement::Kind::label:
        return void(out_.label(label));
    case Statement::Kind::jump:
        return emit("JMP", ">", label);
    case Statement::Kind::branch:
        return generate_branch(statement);
    case Statement::Kind::store:
        evaluate(*left);
        return store(statement.place, left->bank);
    case Statement::Kind::evaluate:
        evaluate(*left);
        if (left->call == nullptr || left->call->has_result) {
            emit(prefixed(left->bank, "DROP"), fmt::format("{}>", letter_of(left->bank)));
        }
        return;
    case Statement::Kind::fail:
        return fail(statement.failure);
    case Statement::Kind::unwind:
        evaluate(*left);
        return emit("UNWIND", "a>", label_of(*statement.procedure) + "." + label);
    default:
        if (left != nullptr) {
            const auto phase = out_.phase(Phase::arguments);
            evaluate(*left);
        }
        const auto phase = out_.phase(running_->level == 0 ? Phase::none : Phase::linkage);
        emit("RET", ">");
    }
}

void Generator::generate_branch(const Statement& statement) {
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
    for (const Variable* global : program_.globals) {
        out_.label(Assembly::name_of(*global));
        if (global->initial.empty()) {
            out_.instruction(".space", std::to_string(global->bytes));
        } else {
            out_.bytes(".byte", global->initial);
        }
    }
}

std::vector<std::string> conventions() {
    return {"regstack", "save-all"};
}

BackEnd back_end(const Options& options, const callsim::samson::Capacity& capacity) {
    constexpr int largest_need = 127;
    constexpr std::uint64_t largest_image = (1 << 24) - 0x100;
    PerBank registers;
    std::ranges::transform(capacity.registers, registers.counts.begin(), [=](auto count) {
        return std::min(static_cast<int>(count), largest_need);
    });
    // One is kept for the address of a variable, or for a procedure parameter's code.
    const int for_trees = std::ranges::min(registers.counts) - 1;
    return {.target = {.machine = "samson",
                       .word_bytes = 4,
                       .memory_bytes = std::int64_t(std::min(capacity.bytes, largest_image)),
                       .registers = static_cast<unsigned>(for_trees),
                       .has_checks = options.has_checks,
                       .is_stack_machine = true,
                       .has_reals = true,
                       .has_processes = true},
            .generate =
                [registers, saves_all = options.convention == "save-all"](
                    Program& program, const Target& target, Assembly& out) {
                    Generator{program, target, out, registers, saves_all}.generate_program();
                },
            .assemble =
                [capacity](const std::filesystem::path& path, const FileReader& read) {
                    return callsim::samson::assemble(path, capacity, read);
                }};
}

} // namespace callsim::pascal::samson
