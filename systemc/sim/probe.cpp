#include "callsim/sim/probe.hpp"

namespace callsim {

template <typename Tell>
void Probe::tell_sinks(const Tell& tell) {
    if (tracer_) [[unlikely]] {
        tell(*tracer_);
    }
    if (sink_ != nullptr) [[likely]] {
        tell(*sink_);
    }
}

void Probe::tell_now(Cycles now, std::uint64_t value) {
    tell_sinks([&](ProbeSink& sink) { sink.set(number_, now, value); });
}

void Probe::tell_now(Cycles now, std::string_view value) {
    tell_sinks([&](ProbeSink& sink) { sink.set(number_, now, value); });
}

void Probe::tell_later(Cycles later, std::uint64_t value) {
    tell_sinks([&](ProbeSink& sink) { sink.schedule(number_, later, value); });
}

void Probe::tell_later(Cycles later, std::string_view value) {
    tell_sinks([&](ProbeSink& sink) { sink.schedule(number_, later, value); });
}

} // namespace callsim
