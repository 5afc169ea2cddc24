#include "callsim/cpu/i8086/pin_probes.hpp"

#include "callsim/cpu/i8086/bus_unit.hpp"

namespace callsim::i8086 {
namespace {

constexpr unsigned passive_status = 7;
constexpr unsigned data_lines = 0xFFFF;

unsigned status_code(BusCycle::Kind kind) {
    return std::array{4U, 5U, 6U, 1U, 2U, 0U}[static_cast<std::size_t>(kind)];
}

/// S4 and S3.
unsigned segment_code(micro::Operand segment) {
    return std::array{0U, 2U, 1U, 3U}[segment - micro::es];
}

unsigned in_lanes(const BusCycle& cycle) {
    return unsigned{cycle.data} << cycle.address % 2 * 8;
}

Bits with_data(Bits floating, const BusCycle& cycle) {
    const unsigned lanes = cycle.is_word ? data_lines : 0xFFU << cycle.address % 2 * 8;
    return {floating.value | (in_lanes(cycle) & lanes), data_lines & ~lanes};
}

} // namespace

Probe& PinProbes::strobe_of(const BusCycle& cycle) {
    return cycle.writes() ? wr_ : cycle.kind == BusCycle::Kind::acknowledge ? inta_ : rd_;
}

void PinProbes::rest(Cycles now) {
    idle(now);
    show(QueueAction::none, now);
}

void PinProbes::idle(Cycles cycle) {
    state_.schedule(cycle, name_of(TState::ti));
    status_.schedule(cycle, std::string_view{});
    ad_.schedule(cycle, Probe::unknown);
}

/// It shows a cycle that waits for ever, until end() says otherwise.
void PinProbes::begin(const BusCycle& cycle, Cycles t1, bool allows_interrupts) {
    state_.schedule(t1, name_of(TState::t1));
    status_.schedule(t1, name_of(cycle.kind));
    s_.schedule(t1, status_code(cycle.kind));
    ale_.schedule(t1, 1);
    bhe_.schedule(t1, !cycle.uses_high_lane());
    ad_.schedule(t1, cycle.address);
    address_.schedule(t1, cycle.address);
    data_.schedule(t1, Probe::unknown);

    const Cycles t2 = t1 + 1;
    floating_ = {((allows_interrupts ? 4U : 0U) | segment_code(cycle.segment)) << 16, data_lines};
    state_.schedule(t2, name_of(TState::t2));
    ale_.schedule(t2, 0);
    strobe_of(cycle).schedule(t2, 0);
    ad_.schedule(t2, cycle.writes() ? with_data(floating_, cycle) : floating_);
    if (cycle.writes()) {
        data_.schedule(t2, in_lanes(cycle));
        wtc_.schedule(t2 + 1, 0);
    }

    state_.schedule(t2 + 1, name_of(TState::t3));
    ready_.schedule(t2 + 1, 0);
    state_.schedule(t2 + 2, name_of(TState::tw));
}

void PinProbes::end(const BusCycle& cycle, Cycles t4, bool is_answered) {
    ready_.schedule(t4 - 1, 1);
    s_.schedule(t4 - 1, passive_status);
    if (cycle.writes()) {
        wtc_.schedule(t4, 1);
    } else if (is_answered) {
        data_.schedule(t4 - 1, in_lanes(cycle));
        ad_.schedule(t4 - 1, with_data(floating_, cycle));
        ad_.schedule(t4, floating_);
    }
    state_.schedule(t4, name_of(TState::t4));
    strobe_of(cycle).schedule(t4, 1);
    idle(t4 + 1);
}

void PinProbes::report(QueueAction action, Cycles now) {
    if (action != QueueAction::none) {
        show(action, now + 1);
        show(QueueAction::none, now + 2);
    }
}

void PinProbes::show(QueueAction action, Cycles cycle) {
    qs_.schedule(cycle, std::array{0U, 1U, 3U, 2U}[static_cast<std::size_t>(action)]);
    action_.schedule(cycle, name_of(action));
}

} // namespace callsim::i8086
