#include "callsim/devices/dl11.hpp"

namespace callsim {
namespace {

enum Dl11Register : unsigned {
    receiver_status,
    receiver_buffer,
    transmitter_status,
    transmitter_buffer
};

/// As when a modem hangs up: it tells a guest that polls that no more input will come.
constexpr std::uint16_t data_set_bit = 0100000;
constexpr std::uint16_t ready_bit = 0200;
constexpr std::uint16_t interrupt_enable_bit = 0100;

} // namespace

std::uint16_t Dl11::Status::bits() const {
    return (ready ? ready_bit : 0) | (enabled ? interrupt_enable_bit : 0);
}

void Dl11::Status::update(bool is_ready, bool is_enabled, Cycles now) {
    if ((is_ready && is_enabled) != (ready && enabled)) {
        request.set(is_ready && is_enabled, now);
    }
    ready = is_ready;
    enabled = is_enabled;
}

Dl11::Dl11(const sc_core::sc_module_name& name, Terminal& terminal, Pace pace, const Timing& timing)
    : RegisterBlock{name, 4, timing}, terminal_{terminal}, pace_{pace} {
    SC_METHOD(receive);
    sensitive << key_due_;
    dont_initialize();
    SC_METHOD(finish_transmitting);
    sensitive << character_sent_;
    dont_initialize();
}

void Dl11::initialise(Cycles now) {
    // A character that has arrived is kept, since piped input cannot be typed again.
    receiver_.update(receiver_.ready, false, now);
    character_sent_.cancel();
    transmitter_.update(true, false, now);
}

std::uint16_t Dl11::read_register(unsigned index, Cycles now) {
    switch (index) {
    case receiver_status:
        expect_key(now);
        return receiver_.bits() | (has_input_ended_ && !receiver_.enabled ? data_set_bit : 0);
    case receiver_buffer:
        polls_for_keys_ = receiver_.ready ? !receiver_.enabled : polls_for_keys_;
        receiver_.update(false, receiver_.enabled, now);
        expect_key(now);
        return received_;
    case transmitter_status:
        return transmitter_.bits();
    default:
        return 0;
    }
}

void Dl11::write_register(unsigned index, Write write, Cycles now) {
    const auto enable = [&](Status& status) {
        status.update(status.ready, (write.over(status.bits()) & interrupt_enable_bit) != 0, now);
    };
    if (index == receiver_status) {
        enable(receiver_);
        expect_key(now);
    } else if (index == transmitter_status) {
        enable(transmitter_);
    } else if (index == transmitter_buffer && (write.lanes & 1) != 0) {
        transmit(static_cast<unsigned char>(write.bits), now);
    }
}

void Dl11::expect_key(Cycles now) {
    if ((!is_key_expected_ && !receiver_.ready) || (is_key_held_ && !receiver_.enabled)) {
        is_key_expected_ = true;
        is_key_held_ = false;
        timebase().schedule(key_due_, now + pace_.input);
    }
}

void Dl11::receive() {
    const Cycles now = timebase().now();
    if (polls_for_keys_ && receiver_.enabled && !is_key_held_ && !terminal_.is_keyboard()) {
        is_key_held_ = true;
        return timebase().schedule(key_due_, now + pace_.patience);
    }
    is_key_held_ = false;
    const Terminal::Key key = terminal_.read();
    has_input_ended_ = key.state == Terminal::Key::State::ended;
    if (key.state == Terminal::Key::State::not_yet) {
        timebase().schedule(key_due_, now + pace_.input);
    } else if (key.state == Terminal::Key::State::typed) {
        is_key_expected_ = false;
        received_ = key.code;
        ++characters_in_;
        in_probe_.set(now, received_);
        receiver_.update(true, receiver_.enabled, now);
    }
}

void Dl11::transmit(unsigned char code, Cycles now) {
    terminal_.write(code);
    ++characters_out_;
    out_probe_.set(now, code);
    transmitter_.update(false, transmitter_.enabled, now);
    character_sent_.cancel();
    timebase().schedule(character_sent_, now + pace_.output);
}

void Dl11::finish_transmitting() {
    transmitter_.update(true, transmitter_.enabled, timebase().now());
}

} // namespace callsim
