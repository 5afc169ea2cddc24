#include "callsim/core/clocked_shell.hpp"

#include "callsim/sim/address_sanitizer.hpp"
#include "callsim/sim/settings.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim {
namespace {

Core& core_of(Processor& processor) {
    auto* core = dynamic_cast<Core*>(&processor);
    if (core == nullptr) {
        throw SettingError{
            fmt::format("{} cannot have a shell: it is not a callsim::Core", processor.name())};
    }
    return *core;
}

} // namespace

ClockedShell::ClockedShell(const sc_core::sc_module_name& name, Processor& processor,
                           const std::vector<Pin>& pins)
    : sc_module{name}, interrupts{"interrupts", pins.size()},
      acknowledged{"acknowledged", pins.size()}, core_{core_of(processor)} {
    for (const Pin& pin : pins) {
        Request& request = requests_.emplace_back(fmt::format("request_{}", requests_.size()));
        request.is_level = core_.connect_interrupt(request.line, pin.input, pin.vector).is_level;
    }
    core_.set_reset(true); // until the first edge
    SC_METHOD(on_edge);
    sensitive << clock.pos();
    dont_initialize();
}

void ClockedShell::on_edge() {
    const Timebase& timebase = core_.timebase();
    const Cycles now = timebase.now();
    const bool was_running = std::exchange(is_running_, !reset.read());
    if (is_running_ && !was_running) {
        core_.follow(sampled_, sc_core::sc_time_stamp() - timebase.at(now));
    } else if (is_running_ && !core_.stop()) {
        check_period();
    }
    last_edge_ = sc_core::sc_time_stamp();
    core_.set_reset(!is_running_);
    for (std::size_t pin = 0; pin < requests_.size(); ++pin) {
        sample(pin, now);
    }
    stopped.write(is_running_ && core_.stop().has_value());
    sampled_.notify();
}

void ClockedShell::check_period() const {
    const sc_core::sc_time period = core_.timebase().duration(1);
    if (const sc_core::sc_time passed = sc_core::sc_time_stamp() - last_edge_; passed != period) {
        const std::string message = fmt::format(
            "{} rose {} after its last edge, but {} was made for a period of {}; make its "
            "Timebase from the clock's period, and pause the clock only in reset",
            clock.name(), passed.to_string(), core_.name(), period.to_string());
        restore_sanitizer_stack();
        SC_REPORT_ERROR("callsim/clock", message.c_str());
    }
}

void ClockedShell::sample(std::size_t pin, Cycles now) {
    Request& request = requests_[pin];
    const bool is_high = interrupts[pin].read();
    const bool rose = !std::exchange(request.was_high, is_high) && is_high;
    const bool is_pending = request.line.is_raised();
    acknowledged[pin].write(request.was_raised && !is_pending);
    request.was_raised = is_running_ && (request.is_level ? is_high : rose || is_pending);
    if (request.was_raised != is_pending) {
        request.line.set(request.was_raised, now);
    }
}

} // namespace callsim
