#include "callsim/toolchain/samson/needs.hpp"

#include "callsim/cpu/samson/isa/disassembler.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::samson::sam {
namespace {

constexpr Depths return_address = depths_of("a");
constexpr Depths counter_and_limit = depths_of("zz");

Depths plus(Depths left, const Depths& right) {
    std::ranges::transform(left, right, left.begin(), std::plus{});
    return left;
}

struct Mistake {
    const Statement* statement;
    std::string message;
};

/// The routines, and what is known of each so far.
class Program {
public:
    Program(std::span<Routine> routines, const Depths& stack_registers, const ReportError& report)
        : registers{stack_registers}, routines_{routines},
          notes_(routines.size()), report_{report} {}

    Depths registers;

    /// A jump out of procedures arrives with empty windows, so each is a start of paths.
    void find_landings();
    void count(Routine& routine);

    /// The routine that an instruction names; a subroutine has been counted.
    const Routine& callee(const Statement& statement, bool is_subroutine);

private:
    struct Notes {
        enum class Stage { waiting, counting, counted } stage = Stage::waiting;
        std::vector<const Statement*> landings;
    };

    [[nodiscard]] Routine* routine_around(std::uint64_t address) const {
        const auto after = std::ranges::upper_bound(routines_, address, {}, &Routine::address);
        return after == routines_.begin() ? nullptr : &*std::prev(after);
    }
    Notes& notes_on(const Routine& routine) { return notes_[&routine - routines_.data()]; }

    std::span<Routine> routines_;
    std::vector<Notes> notes_;
    const ReportError& report_;
    unsigned nesting_ = 0;
};

/// The paths through one routine. Its functions throw Mistake.
class Paths {
public:
    Paths(Program& program, Routine& routine)
        : program_{program}, routine_{routine}, depths_(routine.statements.size()) {}

    void follow(const std::vector<const Statement*>& landings) {
        at_ = &routine_.statements.front();
        reach(0, plus(routine_.signature.arguments,
                      routine_.is_subroutine ? return_address : Depths{}));
        follow_pending();
        for (const Statement* unwind : landings) {
            at_ = unwind;
            reach(target(), {});
            follow_pending();
        }
    }

private:
    [[noreturn]] void fail(std::string message) const { throw Mistake{at_, std::move(message)}; }

    void follow_pending() {
        while (!pending_.empty()) {
            const std::size_t index = pending_.back();
            pending_.pop_back();
            at_ = &routine_.statements[index];
            visit(index, *depths_[index]);
        }
    }

    [[nodiscard]] std::size_t target() const {
        const auto address = static_cast<std::uint64_t>(at_->instruction.operands[0]);
        const auto& statements = routine_.statements;
        const auto found = std::ranges::lower_bound(statements, address, {}, &Statement::address);
        if (found == statements.end() || found->address != address) {
            fail("the target is not an instruction of " + quote(routine_.name));
        }
        return found - statements.begin();
    }

    void reach(std::size_t index, const Depths& depths) {
        use(depths);
        if (index >= depths_.size()) {
            fail("control runs on past the end of " + quote(routine_.name));
        }
        if (!depths_[index]) {
            depths_[index] = depths;
            pending_.push_back(index);
        } else if (*depths_[index] != depths) {
            fail(fmt::format("the depth differs between two paths to line {}: {} from here, and "
                             "{} on the other",
                             routine_.statements[index].place.line, to_text(depths),
                             to_text(*depths_[index])));
        }
    }

    void use(const Depths& depths) {
        for (const std::size_t stack : all_stacks) {
            const unsigned most = std::min(program_.registers[stack], max_need);
            if (depths[stack] > most) {
                fail(fmt::format("{} needs more than {} {} registers; keep values in its frame{}",
                                 quote(routine_.name), most, stack_names[stack],
                                 most == max_need ? ""
                                                  : fmt::format(", or raise regstack.{}.registers",
                                                                stack_names[stack])));
            }
            routine_.need[stack] = std::max(routine_.need[stack], depths[stack]);
        }
    }

    [[nodiscard]] Depths popped(Depths depths, const Depths& pops) const {
        for (const std::size_t stack : all_stacks) {
            if (pops[stack] > depths[stack]) {
                fail(fmt::format("underflow: this takes {} from the {} stack, which has {} here",
                                 pops[stack], stack_names[stack], depths[stack]));
            }
            depths[stack] -= pops[stack];
        }
        return depths;
    }

    void check_register(Field field, const Depths& depths) const {
        if (field < Field::int_register || field > Field::address_register) {
            return;
        }
        const auto stack =
            static_cast<unsigned>(field) - static_cast<unsigned>(Field::int_register);
        if (const std::int64_t number = at_->instruction.operands[0]; number >= depths[stack]) {
            fail(fmt::format("there is no register {}: the {} stack has {} here, numbered from 0",
                             number, stack_names[stack], depths[stack]));
        }
    }

    Depths after_call(Flow flow, const Depths& depths) {
        if (flow == Flow::call_indirect) {
            return plus(popped(depths, at_->callee.arguments), at_->callee.results);
        }
        const Routine& callee = program_.callee(*at_, flow == Flow::link);
        const Depths kept = popped(depths, callee.signature.arguments);
        if (flow == Flow::link) {
            use(plus(kept, callee.need));
        }
        return flow == Flow::start ? kept : plus(kept, callee.signature.results);
    }

    void leave(Flow flow, const Depths& depths) const {
        if (routine_.is_subroutine != (flow == Flow::back)) {
            fail("a .proc returns with RET, and a .sub with BACK");
        }
        if (popped(depths, routine_.signature.results) != Depths{} && flow == Flow::back) {
            fail(fmt::format("BACK must leave just the results, {}, but leaves {}",
                             to_text(routine_.signature.results), to_text(depths)));
        }
    }

    void visit(std::size_t index, Depths before) {
        if (at_->instruction.opcode == Opcode::illegal) {
            return reach(index + 1, after_call(Flow::call_indirect, before));
        }
        const Encoding& encoding = encoding_of(at_->instruction.opcode);
        check_register(encoding.fields[0], before);
        const Depths after = plus(popped(before, encoding.pops), encoding.pushes);
        switch (encoding.flow) {
        case Flow::next:
            return reach(index + 1, after);
        case Flow::jump:
            return reach(target(), after);
        case Flow::branch:
        case Flow::loop:
        case Flow::loop_end:
            reach(target(), encoding.flow == Flow::loop_end ? before
                            : encoding.flow == Flow::loop   ? popped(after, counter_and_limit)
                                                            : after);
            return reach(index + 1, after);
        case Flow::table:
            for (std::int64_t entry = 0; entry <= at_->instruction.operands[0]; ++entry) {
                reach(index + 1 + entry, after);
            }
            return;
        case Flow::call:
        case Flow::call_indirect:
        case Flow::start:
        case Flow::link:
            return reach(index + 1, after_call(encoding.flow, after));
        case Flow::ret:
        case Flow::back:
            return leave(encoding.flow, after);
        case Flow::unwind:
        case Flow::stop:
            return;
        }
    }

    Program& program_;
    Routine& routine_;
    std::vector<std::optional<Depths>> depths_; ///< before each statement
    std::vector<std::size_t> pending_;
    const Statement* at_ = nullptr;
};

void Program::find_landings() {
    for (const Routine& routine : routines_) {
        for (const Statement& statement : routine.statements) {
            if (statement.instruction.opcode != Opcode::unwind) {
                continue;
            }
            const Routine* landing = routine_around(statement.instruction.operands[0]);
            if (landing == nullptr || landing->is_subroutine) {
                report_(statement.place, statement.column, "the target is not in a procedure");
            } else {
                notes_on(*landing).landings.push_back(&statement);
            }
        }
    }
}

void Program::count(Routine& routine) {
    Notes& notes = notes_on(routine);
    if (notes.stage != Notes::Stage::waiting) {
        return;
    }
    notes.stage = Notes::Stage::counting;
    ++nesting_;
    try {
        if (routine.statements.empty()) {
            report_(routine.place, 1, quote(routine.name) + " has no instructions");
        } else {
            Paths{*this, routine}.follow(notes.landings);
        }
    } catch (const Mistake& mistake) {
        report_(mistake.statement->place, mistake.statement->column, mistake.message);
    }
    --nesting_;
    notes.stage = Notes::Stage::counted;
}

const Routine& Program::callee(const Statement& statement, bool is_subroutine) {
    const auto address = static_cast<std::uint64_t>(statement.instruction.operands[0]);
    Routine* routine = routine_around(address);
    if (routine == nullptr || routine->address != address ||
        routine->is_subroutine != is_subroutine) {
        throw Mistake{&statement,
                      is_subroutine ? "the target is not a .sub" : "the target is not a .proc"};
    }
    if (is_subroutine) {
        if (notes_on(*routine).stage == Notes::Stage::counting || nesting_ > max_need) {
            throw Mistake{&statement,
                          fmt::format("BAL cannot recurse, nor nest more than {} deep: each return "
                                      "address takes a register; use a .proc",
                                      max_need)};
        }
        count(*routine);
    }
    return *routine;
}

} // namespace

void count_needs(std::span<Routine> routines, const Depths& registers, const ReportError& report) {
    Program program{routines, registers, report};
    program.find_landings();
    for (Routine& routine : routines) {
        program.count(routine);
    }
}

} // namespace callsim::samson::sam
