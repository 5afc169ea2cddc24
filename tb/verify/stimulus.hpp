#pragma once

#include "callsim/cosim/variant.hpp"
#include "callsim/regstack/read_stage.hpp"
#include "callsim/verify/plain_stack.hpp"

#include <random>

namespace callsim::verify {

/// Constrained-random inputs. Most commands are legal, some are just past a limit, and the inputs
/// that a command does not use carry noise.
class Stimulus {
public:
    explicit Stimulus(std::uint64_t seed) : random_{seed} {}

    /// Draws a configuration, and how the processor and the memory behave until the next reset.
    regstack::Config begin_session(const cosim::Variant& variant);
    regstack::Config begin_session(unsigned registers) {
        return begin_session(cosim::Variant{registers, false, {}});
    }

    [[nodiscard]] regstack::WordCount capacity() const { return capacity_; }

    regstack::Inputs next(const PlainStack& stack, const regstack::Status& status);

private:
    unsigned up_to(unsigned most) { return static_cast<unsigned>(random_() % (most + 1ULL)); }
    bool chance(unsigned percent) { return up_to(99) < percent; }

    /// Up to the limit, and now and then beyond it.
    unsigned within(unsigned most);
    regstack::WordCount draw_capacity(unsigned registers);
    regstack::Op draw_op(const PlainStack& stack);
    regstack::Command draw_command(const PlainStack& stack);
    regstack::ReadPort draw_read(unsigned live);
    void crowd_a_fill(regstack::Inputs& inputs, const regstack::Status& status);
    void name_ahead(regstack::Inputs& inputs, unsigned live, bool is_ready);

    std::mt19937_64 random_;
    regstack::ReadStage read_stage_{regstack::Design::plain};
    regstack::Word mask_ = ~regstack::Word{0};
    regstack::WordCount capacity_ = 0;
    unsigned memory_ready_percent_ = 0;
    unsigned bus_idle_percent_ = 0;
    unsigned call_percent_ = 0;
    bool is_growing_ = true;
    bool has_filled_ = false; ///< in the background, in the last cycle
};

} // namespace callsim::verify
