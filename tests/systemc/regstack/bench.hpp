#pragma once

#include "callsim/bus/router.hpp"
#include "callsim/memory/memory.hpp"
#include "callsim/regstack/stack_set.hpp"
#include "callsim/sim/kernel.hpp"

#include <exception>

namespace callsim::testing {

enum class Cause { work, spill, fill, bus };

/// Stacks over one RAM, driven by a script in place of a processor.
class StackBench {
public:
    static constexpr Timebase timebase{10'000'000};
    static constexpr Address area_bytes = 0x10000;

    explicit StackBench(const regstack::Plan& plan, Cycles wait_states = 0, bool run_ahead = true)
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

    static regstack::Area area(std::size_t index) {
        return {index * area_bytes, (index + 1) * area_bytes};
    }

    /// Runs the script in a thread, at most up to a cycle, and passes on what it throws.
    void run(const std::function<void()>& script, Cycles limit = 1'000'000'000) {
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

    regstack::RegisterStack& stack() { return stacks[0]; }
    void tick(Cycles cycles = 1) { stacks.spend(cycles, Cause::work); }

    /// Calls a procedure without arguments, which fills its need with copies of a word.
    void call(regstack::Word word, unsigned need) {
        stack().call({0, need});
        tick();
        for (unsigned pushed = 0; pushed < need; ++pushed) {
            stack().push(word);
            tick();
        }
    }

    /// Returns without a result, to a procedure that has filled its need.
    void ret(unsigned need) {
        stack().pop(stack().window().live);
        tick();
        stack().ret({need, need});
        tick();
    }

    [[nodiscard]] Cycles cycles(Cause cause) const {
        return timeline.account_at(timeline.now())[static_cast<std::size_t>(cause)];
    }

private:
    struct Board : sc_core::sc_module {
        Board(const sc_core::sc_module_name& name, regstack::StackSet& masters, Cycles wait_states)
            : sc_module{name}, ram{"ram", 8 * area_bytes, {timebase, wait_states}} {
            router.map(ram.socket, {0, ram.size()});
            for (std::size_t index = 0; index < masters.size(); ++index) {
                regstack::SpillEngine& engine = masters[index].engine;
                engine.socket().bind(router.add_initiator(engine.initiator_name()));
            }
        }

        Router router{"router"};
        Memory ram;
    };

    Kernel kernel_;

public:
    Timeline timeline;
    regstack::StackSet stacks;
    std::vector<Transfer> transfers;

private:
    Board board_;
};

} // namespace callsim::testing
