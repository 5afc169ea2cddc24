#pragma once

#include "callsim/cpu/s360/datapath.hpp"
#include "callsim/cpu/s360/micro_step.hpp"
#include "callsim/cpu/s360/plan.hpp"

// What the causes, the counters and the profile learn from a step. None of it changes a result or
// a time.

namespace callsim::s360 {

/// An address of only an index is based on that register.
inline unsigned base_or_index(const WorkingRegisters& working) {
    return working.base_field() != 0 ? working.base_field() : working.r2_field();
}

[[gnu::always_inline]] inline void note_address(Datapath& d, unsigned used, bool is_address) {
    const unsigned base = d.working.base_field();
    d.adder.add_base(base, base != 0 ? d.gpr[base] : 0,
                     d.working[Datapath::Register::bd] % base_reach);
    if (is_address && used != 0) {
        d.claim_load(used, Cause::base_load);
    }
}

inline void note_link(Datapath& d) {
    const unsigned r1 = d.working.r1_field();
    if (d.linkage.note_link(r1, d.gpr[r1] & address_mask, d.psw.address, d.now())) {
        d.gpr.origins[r1].is_link = true;
    } else {
        d.recharge(Cause::branch);
    }
}

/// A branch is a return if it goes through a register that holds a link.
inline void note_branch(Datapath& d) {
    const unsigned through =
        length_of(d.working.opcode()) == 2 ? d.working.r2_field() : base_or_index(d.working);
    if (through != 0 &&
        (d.psw.address == d.system_area.exit() ||
         d.linkage.note_branch(d.gpr[through] & address_mask, d.psw.address, d.now()))) {
        d.recharge(Cause::ret);
        d.claim_load(through, Cause::restore);
    }
}

[[gnu::always_inline]] inline void take_note(Datapath& d, micro::Note note) {
    using enum micro::Note;
    const WorkingRegisters& working = d.working;
    switch (note) {
    case opcode_known:
        return d.charge(plan_of(working.opcode()).cause);
    case subject_known:
        return d.recharge(plan_of(working.opcode()).cause);
    case base_added:
        return note_address(d, working.base_field(), plan_of(working.opcode()).forms_address);
    case base_added_before_index:
        return note_address(d, base_or_index(working), plan_of(working.opcode()).forms_address);
    case index_added:
        d.adder.add_index(d.gpr[working.r2_field()]);
        return;
    case second_base_added:
        return note_address(d, working.base_field(), working.opcode() != record_opcode);
    case stored:
        if (d.gpr.origins[working.r1_field()].is_link) {
            d.recharge(Cause::save);
        }
        return;
    case base_set:
        return d.count_as_base_load();
    case loaded:
        d.loaded_register = working.r1_field();
        return;
    case target_loaded:
        if (working.r2_field() != 0) {
            d.claim_load(working.r2_field(), Cause::call);
        }
        return;
    case counted:
        return d.recharge(Cause::execute);
    case linked:
        return note_link(d);
    case branched:
        return note_branch(d);
    }
}

} // namespace callsim::s360
