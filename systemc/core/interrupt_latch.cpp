#include "callsim/core/interrupt_latch.hpp"

#include "callsim/sim/settings.hpp"

#include <bit>

namespace callsim {

void InterruptLatch::connect(InterruptLine& line, Address number) {
    if (lines_.size() == std::numeric_limits<decltype(requests_.raised)>::digits) {
        throw SettingError{"a processor takes at most 32 interrupt lines"};
    }
    line.connect(requests_, static_cast<unsigned>(lines_.size()));
    lines_.emplace_back(&line, number);
}

Address InterruptLatch::take(Cycles now) {
    const auto [line, number] = lines_.at(std::countr_zero(requests_.raised));
    line->set(false, now);
    return number;
}

} // namespace callsim
