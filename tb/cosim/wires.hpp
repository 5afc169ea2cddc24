#pragma once

#include "callsim/regstack/pins.hpp"

#include <algorithm>

namespace callsim::cosim {

/// A signal that can be taken out of the kernel's hands: it then changes at once, and wakes nobody.
template <typename Value>
class Wire final : public sc_core::sc_signal<Value, sc_core::SC_UNCHECKED_WRITERS> {
public:
    using Signal = sc_core::sc_signal<Value, sc_core::SC_UNCHECKED_WRITERS>;
    using Signal::Signal;

    void bypass_kernel() { bypasses_kernel_ = true; }

    const Value& read() const override { return value_; }

    void write(const Value& value) override {
        if (bypasses_kernel_) [[likely]] {
            value_ = value;
        } else {
            write_through_kernel(value);
        }
    }

private:
    [[gnu::noinline]] void write_through_kernel(Value value) { Signal::write(value); }

    void update() override {
        Signal::update();
        value_ = Signal::read();
    }

    bool bypasses_kernel_ = false;
    Value value_{Signal::read()};
};

/// The signals around one unit.
struct Wires : regstack::Pins<Wire, Wire> {
    template <typename Action>
    void for_each(const Action& action) {
        std::apply([&](auto&... wire) { (action(wire), ...); }, regstack::pins_of(*this));
    }

    /// Sets the inputs that change only during reset. The policy is one of pin_policies.
    void configure(const regstack::Config& config) {
        const auto& policies = regstack::pin_policies;
        policy_i.write(
            static_cast<Number>(std::ranges::find(policies, config.policy) - policies.begin()));
        block_i.write(config.tuning.block);
        low_i.write(config.tuning.low_watermark);
        high_i.write(config.tuning.high_watermark);
        skip_i.write(config.skip_unchanged);
    }

    void drive(const regstack::Inputs& inputs) {
        // A count that the port cannot carry must not wrap to one that is accepted.
        const auto fit = [](unsigned count) { return std::min(count, regstack::max_port_count); };
        const regstack::Command& command = inputs.command;
        op_i.write(static_cast<Number>(command.op));
        pops_i.write(fit(command.pops));
        number_i.write(fit(command.number));
        data_i.write(command.data);
        live_i.write(fit(command.window.live));
        need_i.write(fit(command.window.need));
        amount_i.write(command.amount);
        read_a_i.write(inputs.a.enabled);
        number_a_i.write(fit(inputs.a.number));
        read_b_i.write(inputs.b.enabled);
        number_b_i.write(fit(inputs.b.number));
        capacity_i.write(inputs.capacity);
        bus_idle_i.write(inputs.bus_idle);
        mem_ready_i.write(inputs.mem_ready);
        mem_rdata_i.write(inputs.mem_rdata);
    }

    [[nodiscard]] regstack::Status status() const {
        return {ready_o.read(),     static_cast<regstack::Direction>(moving_o.read()),
                mem_valid_o.read(), mem_write_o.read(),
                mem_index_o.read(), mem_wdata_o.read(),
                live_o.read(),      resident_o.read(),
                stored_o.read()};
    }

    [[nodiscard]] regstack::Answer answer() const {
        return {static_cast<regstack::Refusal>(refusal_o.read()), data_a_o.read(), data_b_o.read()};
    }
};

} // namespace callsim::cosim
