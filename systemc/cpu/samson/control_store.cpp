#include "callsim/cpu/samson/microcode.hpp"

#include <utility>

namespace callsim::samson {
namespace micro {
namespace {

template <std::size_t Number>
void run_compiled(Datapath& d);

/// True if the order has chosen the next step.
template <std::size_t Index>
[[gnu::always_inline]] inline bool run_order(Datapath& d, Cause cause, unsigned& chosen) {
    static constexpr Order order = tables.orders[Index];
    if (!holds(d, order.condition)) {
        return false;
    }
    if constexpr (order.kind == Order::Kind::act) {
        act(d, order, cause);
        return false;
    } else if constexpr (order.kind == Order::Kind::call) {
        run_compiled<order.where>(d);
        return false;
    } else {
        chosen = order.kind == Order::Kind::go_to ? order.where : ~0U;
        return true;
    }
}

template <std::size_t Index, std::size_t... Orders>
[[gnu::always_inline]] inline void run_step(Datapath& d, unsigned& chosen,
                                            std::index_sequence<Orders...> /*orders*/) {
    constexpr Step step = tables.steps[Index];
    ++chosen;
    static_cast<void>((run_order<step.first + Orders>(d, step.cause, chosen) || ...));
    if constexpr (step.takes_cycle) {
        d.stacks.spend(1, step.cause);
    }
}

template <std::size_t First, std::size_t... Steps>
[[gnu::always_inline]] inline void run_steps(Datapath& d, std::index_sequence<Steps...> /*steps*/) {
    for (unsigned at = 0; at < sizeof...(Steps);) {
        ((at == Steps ? run_step<First + Steps>(
                            d, at, std::make_index_sequence<tables.steps[First + Steps].size>{})
                      : void()),
         ...);
    }
}

template <std::size_t Number>
void run_compiled(Datapath& d) {
    static_assert(tables.routines[Number].size != 0, "an opcode has no routine");
    run_steps<tables.routines[Number].first>(
        d, std::make_index_sequence<tables.routines[Number].size>{});
}

void add_family(ControlStore& routines, Family family) {
    for (const Encoding& encoding : encodings) {
        if (const auto number = static_cast<std::size_t>(encoding.opcode);
            tables.routines[number].family == family) {
            routines[encoding.opcode] = compiled(number);
        }
    }
}

void run_named(Datapath& d, std::string_view name) {
    compiled(routine_named(name))(d);
}

} // namespace

samson::Routine compiled(std::size_t number) {
    static constexpr auto code = []<std::size_t... Numbers>(std::index_sequence<Numbers...>) {
        return std::array<samson::Routine, sizeof...(Numbers)>{&run_compiled<Numbers>...};
    }
    (std::make_index_sequence<tables.routine_count>{});
    return code.at(number);
}

} // namespace micro

// The routines for a sequencer of someone else's; ours reads the tables.

void add_arithmetic_routines(ControlStore& routines) {
    micro::add_family(routines, micro::Family::arithmetic);
}
void add_memory_routines(ControlStore& routines) {
    micro::add_family(routines, micro::Family::memory);
}
void add_jump_routines(ControlStore& routines) {
    micro::add_family(routines, micro::Family::jumps);
}
void add_call_routines(ControlStore& routines) {
    micro::add_family(routines, micro::Family::calls);
}
void add_process_routines(ControlStore& routines) {
    micro::add_family(routines, micro::Family::processes);
}

void boot(Datapath& d) {
    micro::run_named(d, "start");
}
void end_process(Datapath& d) {
    micro::run_named(d, "end the process");
}
void yield(Datapath& d) {
    micro::run_named(d, "take turns");
}

bool signal_interrupt(Datapath& d) {
    micro::run_named(d, "signal the line's semaphore");
    return d.latches[micro::next_latch] != 0;
}

Word create_context(Datapath& d, State state) {
    micro::run_named(d, state == State::queued ? "create a process" : "create a coroutine");
    return micro::low_word(d.latches[micro::context_latch]);
}

void suspend(Datapath& d, State state) {
    micro::run_named(d, state == State::queued ? "suspend a process" : "suspend a coroutine");
}

void resume(Datapath& d, Word context, State expected) {
    d.latches[micro::next_latch] = context;
    micro::run_named(d, expected == State::queued ? "resume a process" : "resume a coroutine");
}

void enqueue(Datapath& d, Word& queue, Word context) {
    d.latches[micro::next_latch] = context;
    d.latches[micro::other_latch] = Pair{0, queue}.line();
    micro::run_named(d, "queue it on other");
    queue = context;
}

Word dequeue(Datapath& d, Word& queue) {
    d.latches[micro::other_latch] = Pair{0, queue}.line();
    micro::run_named(d, "take the first on other");
    queue = Pair::from(d.latches[micro::other_latch]).high;
    return micro::low_word(d.latches[micro::next_latch]);
}

} // namespace callsim::samson
