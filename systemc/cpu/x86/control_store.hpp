#pragma once

#include "callsim/cpu/x86/datapath.hpp"

namespace callsim::x86 {

/// The execute stage's routine for each operation.
class ControlStore {
public:
    using Routine = void (*)(Datapath&, const Instruction&);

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

    [[nodiscard]] const Entry& operator[](Op op) const {
        return entries_[static_cast<std::size_t>(op)];
    }

private:
    std::array<Entry, op_count> entries_{};
};

void add_move_routines(ControlStore& store);
void add_arithmetic_routines(ControlStore& store);
void add_bit_routines(ControlStore& store);
void add_call_routines(ControlStore& store);
void add_system_routines(ControlStore& store);
void add_x87_routines(ControlStore& store);
void add_sse_routines(ControlStore& store);

} // namespace callsim::x86
