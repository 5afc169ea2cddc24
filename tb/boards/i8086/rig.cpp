#include "callsim/boards/i8086/rig.hpp"

#include "callsim/core/tracing.hpp"

namespace callsim::i8086 {

const Rig::Outcome& Rig::run(const Snapshot& initial, std::span<const Byte> instruction) {
    const auto rest = instruction.subspan(std::min(instruction.size(), initial.queue.size()));
    cpu_.unfetched.assign(rest.begin(), rest.end());
    cpu_.outcome = {initial, {}, {}};
    cpu_.is_busy = true;
    if (sc_core::sc_start_of_simulation_invoked()) {
        cpu_.go.notify(sc_core::SC_ZERO_TIME);
    }
    run_kernel();
    if (cpu_.is_busy) {
        throw std::runtime_error{"the instruction waits for an interrupt"};
    }
    return cpu_.outcome;
}

Rig::Stepper::Stepper(const sc_core::sc_module_name& name) : Cpu{name, {Timebase{5'000'000}}} {
    memory_.register_b_transport(this, &Stepper::answer);
    bus.port.socket.bind(memory_);
    for (const char* pin :
         {"t_state", "ad", "ale", "bhe_n", "s_n", "rd_n", "wr_n", "wtc_n", "ready", "qs"}) {
        pins_.emplace_back(find_probe(bus, pin));
    }
    bus.clocks.listen([this](const BusClock& clock) {
        outcome.clocks.push_back(clock);
        if (clock.queue_action == QueueAction::flush) {
            unfetched.clear();
        }
    });
}

void Rig::Stepper::run() {
    for (timeline().clock().advance_to(0);; timeline().clock().sleep_until(go)) {
        Snapshot& state = outcome.state;
        for (std::size_t index = 0; index < state.registers.size(); ++index) {
            write_register(index, state.registers[index]);
        }
        bus.restart(state.queue);
        if (const std::optional<Stop> stop = execution.run_one()) {
            outcome.stop = stop->message.empty() ? "halted" : stop->message;
        }
        bus.end_clock();
        state.queue = bus.queue();
        outcome.clocks.erase(outcome.clocks.begin());
        sample_pins();
        // A fetch that is under way has to leave the pins before the next case.
        timeline().clock().advance_to(timeline().now() + 4);
        for (std::size_t index = 0; index < state.registers.size(); ++index) {
            state.registers[index] = static_cast<Word>(read_register(index));
        }
        is_busy = false;
    }
}

void Rig::Stepper::sample_pins() {
    const Cycles last = timeline().now();
    for (Cycles clock = last + 1 - outcome.clocks.size(); clock <= last; ++clock) {
        const auto level = [this, clock](std::size_t pin) {
            return static_cast<unsigned>(pins_[pin].at(clock).bits.value);
        };
        outcome.pins.push_back({pins_[0].at(clock).text, pins_[1].at(clock).bits, level(2),
                                level(3), level(4), level(5), level(6), level(7), level(8),
                                level(9)});
    }
}

void Rig::Stepper::answer(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    constexpr Byte nop = 0x90;
    auto address = static_cast<std::uint32_t>(payload.get_address());
    const bool is_code = payload.get_extension<TrafficExtension>()->traffic == Traffic::code;
    for (Byte& byte : bytes_of(payload)) {
        if (is_code && !unfetched.empty()) {
            byte = unfetched.front();
            unfetched.pop_front();
        } else if (is_code || address >= port_base) {
            byte = payload.is_write() ? byte : is_code ? nop : 0xFF;
        } else if (payload.is_write()) {
            outcome.state.ram[address] = byte;
        } else {
            byte = outcome.state.ram.contains(address) ? outcome.state.ram.at(address) : 0;
        }
        ++address;
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

} // namespace callsim::i8086
