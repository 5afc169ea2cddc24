#include "callsim/cpu/i8086/bus_unit.hpp"

#include "callsim/cpu/i8086/cause.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace callsim::i8086 {

std::string_view name_of(TState state) {
    return std::array{"Ti", "T1", "T2", "T3", "Tw", "T4"}[static_cast<std::size_t>(state)];
}

std::string_view name_of(QueueAction action) {
    return std::array{"-", "F", "S", "E"}[static_cast<std::size_t>(action)];
}

std::string_view name_of(BusCycle::Kind kind) {
    return std::array{"CODE", "MEMR", "MEMW", "IOR", "IOW", "INTA"}[static_cast<std::size_t>(kind)];
}

BusUnit::BusUnit(const sc_core::sc_module_name& name, Timeline& timeline,
                 const RegisterFile& registers)
    : BusMaster{name,
                timeline,
                {cycle_clocks, cycle_clocks},
                {Cause::wait_states, Cause::bus_wait}},
      registers_{registers} {}

void BusUnit::restart(std::span<const Byte> queued) {
    state_ = TState::ti;
    booked_ = Booking::none;
    is_requested_ = is_suspended_ = false;
    action_ = pins_.queue_action = QueueAction::none;
    queue_ = queued_ = 0;
    for (const Byte byte : queued.first(std::min<std::size_t>(queued.size(), queue_size))) {
        queue_ |= std::uint64_t{byte} << 8 * queued_++;
    }
    fetch_offset_ = static_cast<Word>(registers_[micro::ip] + queued_);
    probes_.rest(now());
}

std::vector<Byte> BusUnit::queue() const {
    std::vector<Byte> bytes(queued_);
    for (unsigned i = 0; i < queued_; ++i) {
        bytes[i] = static_cast<Byte>(queue_ >> 8 * i);
    }
    return bytes;
}

void BusUnit::flush() {
    ++flushes_;
    flushed_bytes_ += queued_;
    action_ = QueueAction::flush;
    queue_ = queued_ = 0;
    is_suspended_ = false;
    failed_fetch_.reset();
    fetch_offset_ = registers_[micro::ip];
}

/// The next clock is its T1.
void BusUnit::begin_cycle() {
    state_ = TState::t1;
    const Booking booking = std::exchange(booked_, Booking::none);
    if (booking == Booking::fetch) {
        cycle_ = {BusCycle::Kind::code, fetch_offset_ % 2 == 0, micro::cs,
                  physical(registers_[micro::cs], fetch_offset_)};
        return;
    }
    // The second half of a word wraps around within the segment.
    is_second_half_ = booking == Booking::second_half;
    const auto offset = static_cast<Word>(request_.offset + (is_second_half_ ? 1 : 0));
    const bool is_whole = request_.is_word && request_.offset % 2 == 0;
    cycle_ = {request_.kind, is_whole, request_.segment, physical(request_.base, offset),
              static_cast<Word>(is_whole ? request_.data
                                         : request_.data >> (is_second_half_ ? 8 : 0) & 0xFF)};
}

/// The whole transfer takes effect in T1; the target's reply tells when T4 comes.
void BusUnit::transfer() {
    const Cycles start = timeline().now();
    const Address address = cycle_.address + (cycle_.is_port() ? port_base : 0);
    const bool is_fetch = cycle_.kind == BusCycle::Kind::code;
    const Traffic traffic = is_fetch                      ? Traffic::code
                            : cycle_.segment == micro::ss ? Traffic::stack
                                                          : Traffic::data;
    const auto kind = is_fetch          ? Transfer::Kind::fetch
                      : cycle_.writes() ? Transfer::Kind::write
                                        : Transfer::Kind::read;
    if (is_locking_ && !is_fetch) [[unlikely]] {
        port.lock(request_.is_word ? 2 : 1);
    }
    const Initiator::Reply reply = carry_out(
        kind, [&]() __attribute__((always_inline)) {
            if (cycle_.writes()) {
                return cycle_.is_word ? port.write(address, 2, cycle_.data, traffic)
                                      : port.write(address, 1, cycle_.data, traffic);
            }
            if (cycle_.kind == BusCycle::Kind::acknowledge) {
                return Initiator::Reply{cycle_.data};
            }
            return cycle_.is_word ? port.read(address, 2, traffic) : port.read(address, 1, traffic);
        });
    state_ = TState::t2;
    t4_ = start + reply.waits + cycle_clocks - 1;
    cycle_.data = static_cast<Word>(reply.data);
    is_fetch ? finish_fetch(reply.ok) : finish_request(reply.ok);

    if (transfers.is_on() && cycle_.kind != BusCycle::Kind::acknowledge) [[unlikely]] {
        transfers.emit({start, t4_ + 1 - start, port.name(), kind, address,
                        cycle_.is_word ? 2U : 1U, cycle_.data});
    }
}

void BusUnit::finish_fetch(bool is_answered) {
    arriving_ = !is_answered ? 0 : cycle_.is_word ? 2 : 1;
    arriving_bytes_ = is_answered ? cycle_.data : 0;
    fetch_offset_ = static_cast<Word>(fetch_offset_ + arriving_);
    if (!is_answered) {
        failed_fetch_ = cycle_;
        is_suspended_ = true;
    }
}

void BusUnit::finish_request(bool is_answered) {
    arriving_ = arriving_bytes_ = 0;
    if (!is_answered && !failed_request_) {
        failed_request_ = cycle_;
    }
    if (!cycle_.writes()) {
        request_.data =
            static_cast<Word>(is_second_half_ ? request_.data | cycle_.data << 8 : cycle_.data);
    }
    if (request_.is_word && !cycle_.is_word && !is_second_half_) {
        ++odd_words_;
        booked_ = Booking::second_half;
        booked_start_ = t4_ + 1;
    } else {
        resume_at_ = cycle_.writes() ? t4_ - 1 : t4_;
    }
}

void BusUnit::end_clock_observed() {
    pins_.state = state_;
    pins_.cycle = cycle_;
    if (queue_probe_.is_awake()) {
        show_queue(now());
    }
    clocks.emit(pins_);
    probes_.report(action_, now());
    pins_.queue_action = std::exchange(action_, QueueAction::none);
    pins_.queue_byte = taken_;
    if (state_ != TState::t1) {
        return step();
    }
    probes_.begin(cycle_, now(), (registers_[micro::flags] & flag::interrupt) != 0);
    transfer();
    probes_.end(cycle_, t4_,
                cycle_.kind == BusCycle::Kind::code ? arriving_ != 0 : !failed_request_);
}

void BusUnit::show_queue(Cycles now) {
    const std::string bytes = fmt::format("{:02X}", fmt::join(queue(), " "));
    queue_probe_.set(now, std::string_view{bytes});
    length_probe_.set(now, queued_);
}

} // namespace callsim::i8086
