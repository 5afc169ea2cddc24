// A plain TLM-2.0 target, written without callsim's classes, on the PDP-11's bus.
#include <callsim/devices/scripted_terminal.hpp>
#include <callsim/run/simulation.hpp>
#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <iostream>

/// Two factors and their product, a word each. The product takes two microseconds to read.
class Multiplier : public sc_core::sc_module {
public:
    tlm_utils::simple_target_socket<Multiplier> socket{"socket"};

    explicit Multiplier(const sc_core::sc_module_name& name) : sc_module{name} {
        socket.register_b_transport(this, &Multiplier::b_transport);
    }

private:
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
        if (payload.get_data_length() != 2 || payload.get_byte_enable_ptr() != nullptr) {
            return payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
        }
        std::uint16_t& word = words_.at(payload.get_address() / 2);
        if (payload.is_write()) {
            std::memcpy(&word, payload.get_data_ptr(), 2);
            words_[2] = static_cast<std::uint16_t>(unsigned{words_[0]} * words_[1]);
        } else if (payload.is_read()) {
            std::memcpy(payload.get_data_ptr(), &word, 2);
            delay += sc_core::sc_time{&word == &words_[2] ? 2.0 : 0.0, sc_core::SC_US};
        }
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    std::array<std::uint16_t, 3> words_{};
};

int sc_main(int argc, char* argv[]) {
    if (argc < 2) {
        std::cerr << "usage: own_device PROGRAM [KEY=VALUE]...\n";
        return 2;
    }
    const callsim::Program program =
        callsim::prepare_program({.path = argv[1], .assignments = {argv + 2, argv + argc}});
    callsim::ScriptedTerminal terminal;
    callsim::Simulation simulation{program, terminal};
    Multiplier multiplier{"multiplier"};
    simulation.board().attach(multiplier.socket, {0177300, 6});

    const callsim::Stop stop = simulation.run();
    std::cout << "r0 = " << simulation.processor().read_register(0) << " after "
              << simulation.processor().cycles() << " cycles\n";
    return stop.reason == callsim::Stop::Reason::halt ? 0 : 1;
}
