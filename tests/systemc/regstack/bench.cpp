#include "callsim/stack_bench/bench.hpp"

#include "callsim/sim/hierarchy.hpp"

#include <exception>

namespace callsim::testing {

StackBench::Board::Board(const sc_core::sc_module_name& name, regstack::StackSet& masters,
                         Cycles wait_states)
    : sc_module{name}, ram{"ram", 8 * area_bytes, {timebase, wait_states}} {
    router.map(ram.socket, {0, ram.size()});
    for (std::size_t index = 0; index < masters.size(); ++index) {
        regstack::SpillEngine& engine = masters[index].engine;
        engine.socket().bind(router.add_initiator(engine.initiator_name()));
    }
}

StackBench::StackBench(const regstack::Plan& plan, Cycles wait_states, bool run_ahead)
    : timeline{{timebase, run_ahead}}, stacks{"stacks",
                                              plan,
                                              timeline,
                                              {Cause::spill, Cause::fill, Cause::bus}},
      board_{"board", stacks, wait_states} {
    for (std::size_t index = 0; index < stacks.size(); ++index) {
        stacks[index].engine.transfers.listen(
            [this](const Transfer& done) { transfers.push_back(done); });
        stacks[index].set_area(area(index));
    }
}

void StackBench::run(const std::function<void()>& script, Cycles limit) {
    std::exception_ptr failure;
    sc_core::sc_spawn([&] {
        try {
            timeline.clock().advance_to(0);
            script();
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
    });
    run_kernel_until(timebase.at(limit));
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void StackBench::call(regstack::Word word, unsigned need) {
    stack().call({0, need});
    tick();
    for (unsigned pushed = 0; pushed < need; ++pushed) {
        stack().push(word);
        tick();
    }
}

void StackBench::ret(unsigned need) {
    stack().pop(stack().window().live);
    tick();
    stack().ret({need, need});
    tick();
}

ProbeLog::ProbeLog(const sc_core::sc_object& root) {
    for (Probe* probe : find_all<Probe>(root)) {
        const auto number = static_cast<unsigned>(changes_.size());
        changes_.emplace_back();
        numbers_[name_below(root, *probe)] = number;
        probe->connect(*this, number);
    }
}

void ProbeLog::set(unsigned probe, Cycles now, std::uint64_t value) {
    if (changes_[probe].empty() || changes_[probe].back().second != value) {
        changes_[probe].emplace_back(now, value);
    }
}

} // namespace callsim::testing
