#pragma once

#include "callsim/cpu/s360/links.hpp"
#include "callsim/cpu/s360/micro_notes.hpp"
#include "callsim/cpu/s360/micro_orders.hpp"
#include "callsim/cpu/s360/microcode.hpp"

// The micro-program as straight code, for a run that nobody watches. Each place, operand, function
// and order is a template of its own, so the compiler reduces it once, however many steps have it.

namespace callsim::s360::compiled {

template <micro::Place Whole>
[[gnu::always_inline]] inline Word get_place(const Datapath& d) {
    return read_place(d, Whole);
}

template <micro::Place Whole>
[[gnu::always_inline]] inline void put_place(Datapath& d, Word value) {
    write_place(d, Whole, value);
}

template <micro::Operand Source>
[[gnu::always_inline]] inline Word get(const Datapath& d) {
    return part_of(d, Source, get_place<Source.place>(d));
}

template <micro::Function Given>
struct Computes {
    [[gnu::always_inline]] static Word compute(Datapath& d, Word a, Word b) {
        return s360::compute(d, Given, a, b);
    }
};

template <micro::Operand Target>
struct Puts {
    [[gnu::always_inline]] static void put(Datapath& d, Word value) {
        put_place<Target.place>(d, with_part(d, Target, get_place<Target.place>(d), value));
        if constexpr (Target.view == micro::View::marked) {
            mark(d, Target);
        }
    }
};

template <micro::Function Given, micro::Operand Target>
struct Parts : Computes<Given>, Puts<Target> {};

template <micro::Action Given>
[[gnu::always_inline]] inline bool carry_out(Datapath& d) {
    if constexpr (Given.is_transfer()) {
        transfer(d, Given, get<Given.a>(d), get<Given.b>(d), Parts<Given.function, Given.target>{});
        return false;
    } else if constexpr (Given.is_note()) {
        take_note(d, Given.note);
        return false;
    } else {
        constexpr micro::Condition condition = Given.condition;
        return steer(d, Given,
                     passes(condition.first, get<condition.first.of>(d)) &&
                         passes(condition.second, get<condition.second.of>(d)));
    }
}

/// Carries out an order if it belongs to this end of the cycle. True if it branches.
template <bool AtEnd, micro::Action Given>
[[gnu::always_inline]] inline bool carry_out_at(Datapath& d) {
    if constexpr (Given.is_at_end() == AtEnd) {
        return carry_out<Given>(d);
    } else {
        return false;
    }
}

template <std::size_t Number, std::size_t Index, std::size_t... Orders>
[[gnu::always_inline]] inline Link run_step(Datapath& d, std::index_sequence<Orders...> /*all*/) {
    constexpr const micro::Routine& routine = micro::routines[Number];
    constexpr auto orders = routine.steps[Index].orders();
    if constexpr ((orders[Orders].action.needs_data() || ...)) {
        d.await_data();
    }
    (carry_out_at<false, orders[Orders].action>(d), ...);
    d.end_cycle();
    if constexpr ((orders[Orders].action.can_miss_storage() || ...)) {
        d.check_access();
    }
    Link link = Index + 1 < routine.steps.size() ? Index + 1 : micro::link_of(Exit::next);
    static_cast<void>(
        ((carry_out_at<true, orders[Orders].action>(d) &&
          (link = std::integral_constant<Link, micro::link_to(routine, orders[Orders])>::value,
           true)) ||
         ...));
    return link;
}

template <std::size_t Number, std::size_t... Steps>
[[gnu::always_inline]] inline Link run_steps(Datapath& d, std::index_sequence<Steps...> /*all*/) {
    constexpr auto steps = micro::routines[Number].steps;
    static_assert(steps.size() <= first_routine);
    Link link = 0;
    do {
        ((link = link == Steps ? run_step<Number, Steps>(
                                     d, std::make_index_sequence<steps[Steps].orders().size()>{})
                               : link),
         ...);
    } while (link < first_routine);
    return link;
}

template <std::size_t Number>
[[gnu::always_inline]] inline Link run_inline(Datapath& d) {
    return run_steps<Number>(d, std::make_index_sequence<micro::routines[Number].steps.size()>{});
}

template <std::size_t Number>
Link run_routine(Datapath& d) {
    return run_inline<Number>(d);
}

template <std::size_t... Numbers>
constexpr auto all_routines(std::index_sequence<Numbers...> /*all*/) {
    return std::array{&run_routine<Numbers>...};
}

inline constexpr auto routines =
    all_routines(std::make_index_sequence<std::size(micro::routines)>{});

[[gnu::always_inline]] inline Exit run_from(Datapath& d, Link first, const Link* plan = &no_plan) {
    return follow_links(d, first, plan,
                        [&d](Link link) { return routines[link - first_routine](d); });
}

} // namespace callsim::s360::compiled
