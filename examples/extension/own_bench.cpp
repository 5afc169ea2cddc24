// The register stack alone, over a memory, driven by a bench that has no processor.
#include <callsim/memory/memory.hpp>
#include <callsim/regstack/stack_set.hpp>

#include <iostream>

class Bench : public sc_core::sc_module {
public:
    SC_CTOR(Bench) {
        stacks_[0].engine.socket().bind(memory_.socket);
        stacks_[0].set_area({0, memory_.size()});
        SC_THREAD(run);
    }

private:
    enum class Cause { work, spill, fill, bus };

    void run() {
        timeline_.clock().advance_to(0);
        for (const unsigned need : {7, 8, 3}) {
            enter(need);
        }
        std::cout << "spilled " << stacks_[0].spilled.value() << " words, stalled "
                  << stacks_[0].stall_cycles.value() << " cycles\n";
    }

    /// Calls a procedure that fills all the registers it needs.
    void enter(unsigned need) {
        stacks_[0].call({.live = 0, .need = need});
        stacks_.spend(1, Cause::work);
        for (unsigned word = 0; word < need; ++word) {
            stacks_[0].push(word);
            stacks_.spend(1, Cause::work);
        }
    }

    static constexpr callsim::Timebase timebase{10'000'000};

    callsim::Timeline timeline_{{timebase}};
    callsim::regstack::StackSet stacks_{
        "stacks", {{{.registers = 16}}}, timeline_, {Cause::spill, Cause::fill, Cause::bus}};
    callsim::Memory memory_{"memory", 4096, {.timebase = timebase, .wait_states = 1}};
};

int sc_main(int /*argc*/, char* /*argv*/[]) {
    Bench bench{"bench"};
    sc_core::sc_start();
    return 0;
}
