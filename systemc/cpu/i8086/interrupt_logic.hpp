#pragma once

#include "callsim/bus/interrupt.hpp"
#include "callsim/cpu/i8086/isa/architecture.hpp"
#include "callsim/sim/counter.hpp"

namespace callsim::i8086 {

/// The NMI and INTR pins, with one device on each.
class InterruptLogic : public sc_core::sc_module {
public:
    enum Input : unsigned { nmi, intr };

    InterruptLogic(const sc_core::sc_module_name& name, const Timebase& timebase)
        : sc_module{name}, requests_{timebase} {}

    void connect_nmi(InterruptLine& line) { connect(line, nmi); }
    /// The device answers the second acknowledge cycle with `vector`.
    void connect_intr(InterruptLine& line, Byte vector) {
        connect(line, intr);
        vector_ = vector;
    }

    [[nodiscard]] bool is_pending(Word flags) const {
        return requests_.raised != 0 && (is_raised(nmi) || (flags & flag::interrupt) != 0);
    }

    /// Lowers the more urgent request, and says which it was.
    Input take(Cycles now) {
        const Input input = is_raised(nmi) ? nmi : intr;
        lines_[input]->set(false, now);
        ++taken_;
        return input;
    }

    [[nodiscard]] Byte vector() const { return vector_; }
    [[nodiscard]] const sc_core::sc_event& wake_up() const { return requests_.wake_up; }

private:
    void connect(InterruptLine& line, Input input) {
        line.connect(requests_, input);
        lines_[input] = &line;
    }
    [[nodiscard]] bool is_raised(Input input) const { return (requests_.raised >> input & 1) != 0; }

    InterruptRequests requests_;
    std::array<InterruptLine*, 2> lines_{};
    Byte vector_ = 0;
    Counter taken_{"taken"};
};

} // namespace callsim::i8086
