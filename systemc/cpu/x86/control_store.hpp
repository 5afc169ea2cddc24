#pragma once

#include "callsim/cpu/x86/datapath.hpp"

#include <map>

namespace callsim::x86 {

/// The execute stage's routine for each operation.
class ControlStore {
public:
    using Routine = x86::Routine;

    struct Entry {
        Routine routine = nullptr;
        Cause cause = Cause::execute;
    };

    void add(Op op, Routine routine, Cause cause = Cause::execute) {
        entries_[static_cast<std::size_t>(op)] = {routine, cause};
    }
    void add(std::initializer_list<Op> ops, Routine routine, Cause cause = Cause::execute) {
        for (const Op op : ops) {
            add(op, routine, cause);
        }
    }

    /// A copy of the operation's routine for one form of operands, as forms.hpp makes them.
    void add_copy(Op op, unsigned form, Routine copy) { copies_[{op, form}] = copy; }
    /// Null if there is none.
    [[nodiscard]] Routine copy_for(Op op, unsigned form) const {
        const auto found = copies_.find({op, form});
        return found != copies_.end() ? found->second : nullptr;
    }

    [[nodiscard]] const Entry& operator[](Op op) const {
        return entries_[static_cast<std::size_t>(op)];
    }

private:
    std::array<Entry, op_count> entries_{};
    std::map<std::pair<Op, unsigned>, Routine> copies_;
};

void add_move_routines(ControlStore& store);
void add_arithmetic_routines(ControlStore& store);
void add_bit_routines(ControlStore& store);
void add_call_routines(ControlStore& store);
void add_system_routines(ControlStore& store);
void add_x87_routines(ControlStore& store);
void add_sse_routines(ControlStore& store);

} // namespace callsim::x86
