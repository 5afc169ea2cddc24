#include "callsim/sim/probe.hpp"

#include "callsim/sim/hierarchy.hpp"

namespace callsim {

void ProbeSink::schedule_bits(unsigned probe, Cycles later, Bits bits) {
    if (bits != Probe::unknown) {
        schedule(probe, later, bits.value);
    }
}

void Probe::connect(ProbeSink& sink, unsigned number) {
    sink_ = &sink;
    number_ = number;
    is_on_ = true;
    sparing_ = nullptr;
    if (first_ != Bits{}) {
        sink.schedule_bits(number, 0, first_);
    }
}

template <typename Tell>
void Probe::tell_sinks(const Tell& tell) {
    if (tracer_) [[unlikely]] {
        tell(*tracer_);
    }
    if (sink_ != nullptr) [[likely]] {
        tell(*sink_);
    }
}

template <typename Tell>
void Probe::tell_sinks_of_future(const Tell& tell) {
    is_scheduled_ = true;
    sparing_ = nullptr;
    tell_sinks(tell);
}

void Probe::tell_now(Cycles now, std::uint64_t value) {
    last_ = value;
    sparing_ = is_scheduled_ || tracer_ ? nullptr : sink_;
    tell_sinks([&](ProbeSink& sink) { sink.set(number_, now, value); });
}

void Probe::tell_now(Cycles now, std::string_view value) {
    sparing_ = nullptr;
    tell_sinks([&](ProbeSink& sink) { sink.set(number_, now, value); });
}

void Probe::tell_later(Cycles later, std::uint64_t value) {
    tell_sinks_of_future([&](ProbeSink& sink) { sink.schedule(number_, later, value); });
}

void Probe::tell_later(Cycles later, std::string_view value) {
    tell_sinks_of_future([&](ProbeSink& sink) { sink.schedule(number_, later, value); });
}

void Probe::tell_later(Cycles later, Bits bits) {
    tell_sinks_of_future([&](ProbeSink& sink) { sink.schedule_bits(number_, later, bits); });
}

void set_probes_asleep(const sc_core::sc_object& root, bool are_asleep) {
    for (Probe* probe : find_all<Probe>(root)) {
        probe->is_asleep_ = are_asleep;
    }
    call_wake_hooks(root);
}

void call_wake_hooks(const sc_core::sc_object& root) {
    for (const WakeHook* hook : find_all<WakeHook>(root)) {
        hook->call();
    }
}

void turn_probes_on(const sc_core::sc_object& root) {
    for (Probe* probe : find_all<Probe>(root)) {
        if (!probe->is_on()) {
            probe->set_tracer(nullptr);
        }
    }
}

} // namespace callsim
