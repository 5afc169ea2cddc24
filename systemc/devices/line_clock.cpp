#include "callsim/devices/line_clock.hpp"

namespace callsim {
namespace {

constexpr std::uint16_t ticked_bit = 0200;
constexpr std::uint16_t tick_enable_bit = 0100;

} // namespace

LineClock::LineClock(const sc_core::sc_module_name& name, Cycles period, const Timing& timing)
    : RegisterBlock{name, 1, timing}, period_{period} {
    SC_METHOD(tick);
    sensitive << tick_due_;
    dont_initialize();
}

void LineClock::initialise(Cycles now) {
    ticked_from_ = 0;
    enable(false, now);
}

std::uint16_t LineClock::read_register(unsigned /*index*/, Cycles now) {
    return (now >= ticked_from_ ? ticked_bit : 0) | (enabled_ ? tick_enable_bit : 0);
}

void LineClock::write_register(unsigned index, Write write, Cycles now) {
    const std::uint16_t bits = write.over(read_register(index, now));
    if ((bits & ticked_bit) == 0) {
        ticked_from_ = tick_after(now);
    }
    enable((bits & tick_enable_bit) != 0, now);
}

void LineClock::enable(bool enabled, Cycles now) {
    enabled_ = enabled;
    if (enabled) {
        timebase().schedule(tick_due_, tick_after(now));
    } else {
        tick_due_.cancel();
        request.set(false, now);
    }
}

void LineClock::tick() {
    const Cycles now = timebase().now();
    request.set(true, now);
    timebase().schedule(tick_due_, tick_after(now));
}

} // namespace callsim
