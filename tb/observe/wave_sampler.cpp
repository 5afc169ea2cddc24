#include "callsim/observe/wave_sampler.hpp"

#include "callsim/observe/signal_names.hpp"

#include <utility>

namespace callsim {
namespace {

using OrderKind = WaveOrder::Kind;

template <typename Value>
constexpr OrderKind kind_to_schedule =
    std::is_same_v<Value, Bits>               ? OrderKind::schedule_bits
    : std::is_same_v<Value, std::string_view> ? OrderKind::schedule_text
                                              : OrderKind::schedule_value;

} // namespace

WaveSampler::WaveSampler(std::unique_ptr<WaveWriter> writer, std::uint64_t period,
                         WaveRecorder::Window window, const std::string& top)
    : writer_{std::move(writer)}, period_{period}, window_{window} {
    writer_->open_scope(top);
    clock_ = declare("clk", 1);
    cycle_count_ = declare("cycle", cycle_number_bits);
}

unsigned WaveSampler::declare(const std::string& name, unsigned width) {
    writer_->declare(name, width);
    signals_.push_back({width});
    return static_cast<unsigned>(signals_.size() - 1);
}

[[gnu::always_inline]] inline void WaveSampler::note_change(unsigned number) {
    if (!std::exchange(signals_[number].is_changed, true)) {
        changed_.push_back(number);
    }
}

[[gnu::always_inline]] inline void WaveSampler::assign(unsigned number, Bits bits) {
    Signal& signal = signals_[number];
    if (signal.width == Probe::text) [[unlikely]] {
        assign(number, std::string_view{});
    } else if (signal.bits != bits) {
        signal.bits = bits;
        note_change(number);
    }
}

void WaveSampler::assign(unsigned number, std::string_view text) {
    Signal& signal = signals_[number];
    if (signal.width != Probe::text) [[unlikely]] {
        if (std::exchange(signal.bits, {}) != Bits{}) {
            note_change(number);
        }
    } else if (signal.text != text) {
        signal.text = text;
        note_change(number);
    }
}

/// Before the window only the last value matters, so nothing has to wait for its turn.
template <typename Value>
void WaveSampler::assign_early(unsigned signal, Cycles cycle, const Value& value) {
    if (cycle >= signals_[signal].since) {
        signals_[signal].since = cycle;
        assign(signal, value);
    }
}

template <typename Value>
[[gnu::always_inline]] inline void WaveSampler::set(unsigned signal, const Value& value) {
    now_ < window_.from ? assign_early(signal, now_, value) : assign(signal, value);
}

template <typename Value>
[[gnu::always_inline]] inline void WaveSampler::schedule(unsigned signal, Records::Reader& order) {
    const auto cycle = order.take<Cycles>();
    const auto value = order.take<Value>();
    if (cycle < window_.from) [[unlikely]] {
        return assign_early(signal, cycle, value);
    }
    const bool is_near = cycle - now_ < ring_cycles;
    Records& changes = is_near ? ring_[cycle % ring_cycles] : outside_ring_[cycle];
    changes.put(WaveOrder{kind_to_schedule<Value>, signal}, value);
    ring_until_ = std::max(ring_until_, is_near ? cycle + 1 : 0);
    known_until_ = std::max(known_until_, cycle + 1);
}

void WaveSampler::assign_all(const Records& changes) {
    for (Records::Reader change = changes.read(); !change.is_done();) {
        const auto order = change.take<WaveOrder>();
        if (order.kind() == OrderKind::schedule_value) {
            assign(order.signal(), change.take<std::uint64_t>());
        } else if (order.kind() == OrderKind::schedule_bits) {
            assign(order.signal(), change.take<Bits>());
        } else {
            assign(order.signal(), change.take<std::string_view>());
        }
    }
}

/// What is outside the ring for a cycle was given before what is in it.
[[gnu::always_inline]] inline void WaveSampler::assign_due() {
    while (!outside_ring_.empty() && outside_ring_.begin()->first <= now_)
        [[unlikely]] {
            assign_all(outside_ring_.extract(outside_ring_.begin()).mapped());
        }
    if (Records& changes = ring_[now_ % ring_cycles]; changes.size() != 0) {
        assign_all(changes);
        changes.clear();
    }
}

void WaveSampler::follow(Records::Reader orders) {
    while (!orders.is_done()) {
        const auto order = orders.take<WaveOrder>();
        switch (order.kind()) {
        case OrderKind::set_value:
            set(order.signal(), orders.take<std::uint64_t>());
            break;
        case OrderKind::set_text:
            set(order.signal(), orders.take<std::string_view>());
            break;
        case OrderKind::schedule_value:
            schedule<std::uint64_t>(order.signal(), orders);
            break;
        case OrderKind::schedule_bits:
            schedule<Bits>(order.signal(), orders);
            break;
        case OrderKind::schedule_text:
            schedule<std::string_view>(order.signal(), orders);
            break;
        case OrderKind::advance:
            advance_to(orders.take<Cycles>());
            break;
        case OrderKind::pause:
        case OrderKind::resume:
            is_paused_ = order.kind() == OrderKind::pause;
            break;
        }
    }
}

void WaveSampler::advance_to(Cycles cycle) {
    for (assign_due(); now_ != cycle; assign_due()) {
        if (is_wanted()) {
            write_cycle();
            ++now_;
            continue;
        }
        if (is_recording_) {
            write_unknown();
        }
        now_ = now_ + 1 < ring_until_ ? now_ + 1
               : now_ < window_.from  ? std::min(cycle, window_.from)
                                      : cycle;
    }
}

[[gnu::always_inline]] inline void WaveSampler::write_signal(unsigned number) {
    Signal& signal = signals_[number];
    signal.is_changed = false;
    signal.width == Probe::text ? writer_->change_text(number, signal.text)
                                : writer_->change_value(number, signal.width, signal.bits);
}

void WaveSampler::write_cycle() {
    writer_->set_time(now_ * period_);
    assign(cycle_count_, now_);
    assign(clock_, 1);
    if (!std::exchange(is_recording_, true)) {
        has_recorded_ = true;
        for (unsigned number = 0; number < signals_.size(); ++number) {
            write_signal(number);
        }
    } else {
        for (const unsigned number : changed_) {
            write_signal(number);
        }
    }
    changed_.clear();

    writer_->set_time(now_ * period_ + period_ / 2);
    signals_[clock_].bits = {};
    write_signal(clock_);
}

void WaveSampler::write_unknown() {
    is_recording_ = false;
    writer_->set_time(now_ * period_);
    for (unsigned number = 0; number < signals_.size(); ++number) {
        if (signals_[number].width == Probe::text) {
            writer_->change_text(number, {});
        } else {
            writer_->change_value(number, signals_[number].width, Probe::unknown);
        }
    }
}

void WaveSampler::finish(Cycles end) {
    advance_to(std::max({end, now_ + 1, known_until_}));
    if (is_recording_) {
        writer_->set_time(now_ * period_);
    } else if (!has_recorded_) {
        write_unknown();
    }
    writer_->finish();
}

} // namespace callsim
