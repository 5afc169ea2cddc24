#pragma once

#include "callsim/bus/interrupt.hpp"
#include "callsim/devices/register_block.hpp"
#include "callsim/devices/terminal.hpp"
#include "callsim/sim/counter.hpp"

namespace callsim {

/// DEC's DL11 serial line: receiver status and buffer, transmitter status and buffer.
///
/// Input comes as from a patient typist, so none is overrun: the first key once the guest has
/// touched the receiver, and each further one after the guest has taken the last. A guest that
/// polls for its keys and enables the interrupt in between, as BASIC does while a program runs, is
/// only listening for a break key then; so the typist waits for it to poll again.
class Dl11 : public RegisterBlock {
public:
    struct Pace {
        Cycles input;    ///< from taking one character to the arrival of the next; at least 1
        Cycles output;   ///< how long the transmitter is busy with one character; at least 1
        Cycles patience; ///< the longest wait for a guest to poll again
    };

    InterruptLine receiver_request{"receiver_request"};
    InterruptLine transmitter_request{"transmitter_request"};

    Dl11(const sc_core::sc_module_name& name, Terminal& terminal, Pace pace, const Timing& timing);

    void initialise(Cycles now) override;

private:
    SC_HAS_PROCESS(Dl11);

    /// One direction's status register. It requests an interrupt when both bits become set.
    struct Status {
        InterruptLine& request;
        bool ready;
        bool enabled = false;

        [[nodiscard]] std::uint16_t bits() const;
        void update(bool is_ready, bool is_enabled, Cycles now);
    };

    std::uint16_t read_register(unsigned index, Cycles now) override;
    void write_register(unsigned index, Write write, Cycles now) override;
    void expect_key(Cycles now);
    void receive();
    void transmit(unsigned char code, Cycles now);
    void finish_transmitting();

    Terminal& terminal_;
    Pace pace_;
    Status receiver_{receiver_request, false};
    Status transmitter_{transmitter_request, true};
    unsigned char received_ = 0;
    bool is_key_expected_ = false;
    bool polls_for_keys_ = false;
    bool has_input_ended_ = false;
    bool is_key_held_ = false;
    sc_core::sc_event key_due_{"key_due"};
    sc_core::sc_event character_sent_{"character_sent"};
    Counter characters_in_{"characters_in"};
    Counter characters_out_{"characters_out"};
    Probe in_probe_{"in", 8, "The latest character from the keyboard"};
    Probe out_probe_{"out", 8, "The latest character printed"};
};

} // namespace callsim
