#pragma once

#include "callsim/cpu/s360/plan.hpp"
#include "callsim/cpu/s360/supervisor.hpp"

// How one routine of the micro-program leads to the next, and the last to the supervisor.

namespace callsim::s360 {

inline constexpr auto no_plan = static_cast<Link>(Exit::done);

/// `plan` is what is left of one, and `run_routine` returns the link that its routine leaves by.
template <typename RunRoutine>
[[gnu::always_inline]] inline Exit follow_links(const Datapath& d, Link link, const Link* plan,
                                                const RunRoutine& run_routine) {
    for (;; link = run_routine(link)) {
        if (link == static_cast<Link>(Exit::next)) {
            link = *plan++;
        } else if (link == static_cast<Link>(Exit::decode)) {
            plan = plan_of(d.working.opcode()).links.data();
            link = *plan++;
        }
        if (link >= static_cast<Link>(Exit::done)) {
            return Exit{link};
        }
    }
}

/// For an exit that leaves the instruction undone.
inline void call_supervisor(Datapath& d, Exit exit) {
    if (exit == Exit::undefined) {
        raise_operation(d.working.opcode());
    }
    if (exit == Exit::teaching) {
        teach(d);
    } else {
        d.recharge(Cause::supervisor);
        serve(d, d.psw.code);
    }
    d.sar = (d.psw.address + 2) & address_mask;
}

} // namespace callsim::s360
