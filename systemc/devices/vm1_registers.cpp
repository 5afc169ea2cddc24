#include "callsim/devices/vm1_registers.hpp"

#include <utility>

namespace callsim {
namespace {

enum Vm1Register : unsigned { mode, start_vector, errors, reload, count, control, port, system };

enum TimerControl : std::uint16_t {
    external_clock = 0001,
    wrap_around = 0002,
    report_expiry = 0004,
    one_shot = 0010,
    running = 0020,
    divide_by_16 = 0040,
    divide_by_4 = 0100,
    expired = 0200,
};

} // namespace

void Vm1Registers::initialise(Cycles now) {
    run_timer_until(now);
    control_ = 0;
}

// The timer is worked out when it is looked at, so it costs no events.
void Vm1Registers::run_timer_until(Cycles now) {
    const auto has = [this](TimerControl bit) { return (control_ & bit) != 0; };
    const Cycles tick = Cycles{128} * (has(divide_by_16) ? 16 : 1) * (has(divide_by_4) ? 4 : 1);
    const Cycles ticks = now / tick - std::exchange(counted_until_, now) / tick;
    if (!has(running) || has(external_clock)) {
        return;
    }
    const auto ticks_to_zero = [](std::uint16_t from) { return from == 0 ? 0x10000U : from; };
    if (has(wrap_around) || ticks < ticks_to_zero(count_)) {
        count_ = static_cast<std::uint16_t>(count_ - ticks);
        return;
    }
    const Cycles beyond = has(one_shot) ? 0 : ticks - ticks_to_zero(count_);
    count_ = static_cast<std::uint16_t>(reload_ - beyond % ticks_to_zero(reload_));
    control_ = static_cast<std::uint16_t>((control_ & ~(has(one_shot) ? running : 0)) |
                                          (has(report_expiry) ? expired : 0));
}

std::uint16_t Vm1Registers::read_register(unsigned index, Cycles now) {
    run_timer_until(now);
    switch (index) {
    case mode:
        return 0177740;
    case errors:
        return 0177440;
    case reload:
        return reload_;
    case count:
        return count_;
    case control:
        return 0177400 | control_;
    case port:
        return port_;
    case system:
        return system_;
    case start_vector:
    default:
        return 0177777;
    }
}

void Vm1Registers::write_register(unsigned index, Write write, Cycles now) {
    run_timer_until(now);
    if (index == reload) {
        reload_ = write.over(reload_);
    } else if (index == control) {
        control_ = write.over(control_) & 0377;
        count_ = reload_;
    } else if (index == port) {
        port_ = write.over(port_);
    } else if (index == system) {
        system_ = write.over(system_);
    }
}

} // namespace callsim
