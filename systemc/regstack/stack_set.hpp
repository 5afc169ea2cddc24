#pragma once

#include "callsim/regstack/errors.hpp"
#include "callsim/regstack/register_stack.hpp"
#include "callsim/sim/reset_state.hpp"
#include "callsim/sim/timeline.hpp"

#include <span>

namespace callsim::regstack {

/// What a board hands a processor to build its stacks from.
struct Plan {
    std::vector<Config> stacks;
    UnitFactory make_unit{}; ///< the model, if empty
};

/// A processor's stacks, and the turns that they and the processor take on its bus. The
/// processor's thread steps it, and lets time pass only through it.
///
/// Whatever lets time pass may throw StackFault, or Mismatch where RTL is compared.
class StackSet : public sc_core::sc_module {
public:
    /// What stall cycles are charged to, as values of the processor's own enumeration.
    struct Causes {
        template <typename Cause>
        Causes(Cause on_spill, Cause on_fill, Cause on_bus)
            : Causes{on_spill, on_fill, on_bus, on_bus} {}

        template <typename Cause>
        Causes(Cause on_spill, Cause on_fill, Cause on_bus, Cause on_read)
            : spill{static_cast<std::size_t>(on_spill)}, fill{static_cast<std::size_t>(on_fill)},
              bus{static_cast<std::size_t>(on_bus)}, read{static_cast<std::size_t>(on_read)} {}

        std::size_t spill;
        std::size_t fill;
        std::size_t bus;
        std::size_t read; ///< the wait for a register of the pipelined design
    };

    /// Drops words, resident or not, and leaves a window.
    struct Unwinding {
        WordCount drop = 0;
        Window window{};
    };

    /// A stack at rest in memory.
    struct Context {
        Area area{};
        WordCount words = 0;
        Window window{};
    };

    StackSet(const sc_core::sc_module_name& name, const Plan& plan, Timeline& timeline,
             const Causes& causes);

    [[nodiscard]] std::size_t size() const { return stacks_.size(); }
    RegisterStack& operator[](std::size_t index) { return *stacks_[index]; }
    const RegisterStack& operator[](std::size_t index) const { return *stacks_[index]; }

    /// Lets cycles pass. The first carries the commands given since the last, and any stall that
    /// they cause follows it, on top of `cycles`. Afterwards every stack is ready.
    template <typename Cause>
    [[gnu::always_inline]] void spend(Cycles cycles, Cause cause) {
        if (!stirred_) [[likely]] {
            timeline_.spend(cycles, cause);
        } else {
            run(cycles, static_cast<std::size_t>(cause));
        }
    }

    /// Call before the processor's own transfer: waits for the one in flight.
    void wait_for_bus() {
        while (bus_free_at_ > timeline_.now())
            [[unlikely]] {
                spend(bus_free_at_ - timeline_.now(), causes_.bus);
            }
    }

    [[nodiscard]] bool is_bus_free() const { return bus_free_at_ <= timeline_.now(); }

    /// Keeps the engines off the bus for the processor's transfer, which starts now. Takes no time.
    void occupy_bus(Cycles cycles) { bus_free_at_ = timeline_.now() + cycles; }

    /// Lets the engines finish and stay idle, as they must before time passes in any other way.
    void drain();

    /// Resets the units. The rest of the stacks' state is in ResetState members.
    void restart_units();

    /// These take one cycle for the command and then stall. Each span has an entry a stack.
    template <typename Cause>
    void unwind(std::span<const Unwinding> unwindings, Cause cause) {
        give_unwind(unwindings);
        spend(1, cause);
    }

    /// Stores every resident word, and leaves empty windows.
    template <typename Cause>
    void flush(Cause cause) {
        give_flush();
        spend(1, cause);
    }

    /// Takes on other stacks and fills their windows. Words that were not flushed are forgotten.
    template <typename Cause>
    void adopt(std::span<const Context> contexts, Cause cause) {
        give_adopt(contexts);
        spend(1, cause);
    }

private:
    void give_unwind(std::span<const Unwinding> unwindings);
    void give_flush();
    void give_adopt(std::span<const Context> contexts);

    void run(Cycles cycles, std::size_t cause);
    template <typename Predicate>
    void stall_while(const Predicate& holds_up);
    void grant_bus();
    [[nodiscard]] std::size_t stall_cause() const;
    Cycles step(Cycles most, std::size_t cause, bool may_start);
    [[nodiscard]] Cycles uneventful_cycles(Cycles most) const;

    Timeline& timeline_;
    bool stirred_ = false; ///< some stack needs clock edges
    Cycles bus_free_at_ = 0;
    RegisterStack* bus_owner_ = nullptr;
    std::size_t next_turn_ = 0;
    ResetState state_{stirred_, bus_free_at_, bus_owner_, next_turn_};
    Causes causes_;
    std::vector<std::unique_ptr<RegisterStack>> stacks_;
};

} // namespace callsim::regstack
