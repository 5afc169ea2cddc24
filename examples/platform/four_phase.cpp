// A memory that has only nb_transport, written without callsim's classes, as cached main memory.
#include <callsim/bus/bind_all.hpp>
#include <callsim/bus/bridge.hpp>
#include <callsim/cpu/pdp11/cpu.hpp>
#include <callsim/memory/memory_system.hpp>
#include <callsim/toolchain/pdp11/assembler.hpp>
#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/peq_with_cb_and_phase.h>

#include <iostream>

/// It accepts a request after 100 ns, and responds 900 ns later.
class SlowMemory : public sc_core::sc_module {
public:
    tlm_utils::multi_passthrough_target_socket<SlowMemory> socket{"socket"};
    std::vector<unsigned char> bytes = std::vector<unsigned char>(0x10000);
    unsigned requests = 0;

    explicit SlowMemory(const sc_core::sc_module_name& name) : sc_module{name} {
        socket.register_nb_transport_fw(this, &SlowMemory::nb_transport_fw);
    }

private:
    tlm::tlm_sync_enum nb_transport_fw(int /*port*/, tlm::tlm_generic_payload& payload,
                                       tlm::tlm_phase& phase, sc_core::sc_time& delay) {
        if (phase == tlm::END_RESP) {
            payload.release();
            return tlm::TLM_COMPLETED;
        }
        ++requests;
        payload.acquire();
        due_.notify(payload, tlm::END_REQ, delay + sc_core::sc_time{100, sc_core::SC_NS});
        due_.notify(payload, tlm::BEGIN_RESP, delay + sc_core::sc_time{1, sc_core::SC_US});
        return tlm::TLM_ACCEPTED;
    }

    void answer(tlm::tlm_generic_payload& payload, const tlm::tlm_phase& due) {
        if (due == tlm::BEGIN_RESP) {
            unsigned char* place = &bytes.at(payload.get_address());
            if (payload.is_read()) {
                std::copy_n(place, payload.get_data_length(), payload.get_data_ptr());
            } else if (payload.is_write()) {
                std::copy_n(payload.get_data_ptr(), payload.get_data_length(), place);
            }
            payload.set_response_status(tlm::TLM_OK_RESPONSE);
        }
        tlm::tlm_phase phase = due;
        sc_core::sc_time delay;
        socket[0]->nb_transport_bw(payload, phase, delay);
    }

    tlm_utils::peq_with_cb_and_phase<SlowMemory> due_{this, &SlowMemory::answer};
};

int sc_main(int argc, char* argv[]) {
    if (argc != 2) {
        std::cerr << "usage: four_phase PROGRAM.mac\n";
        return 2;
    }
    const callsim::Timebase timebase{4'000'000};
    SlowMemory ram{"ram"};
    callsim::Bridge<> bridge{"bridge", {.timebase = timebase, .is_four_phase = true}};
    bridge.down.bind(ram.socket);

    callsim::MemorySystem memory{"memory",
                                 {.clock = {timebase},
                                  .ram = {{0, ram.bytes.size()}},
                                  .cache = callsim::Cache::Config{.shape = {.size = 128}},
                                  .external_ram = &bridge.up}};
    callsim::pdp11::Cpu cpu{"cpu", {{timebase}}};
    callsim::bind_all(cpu, memory);
    memory.complete();

    // This memory has no debug transport, which poke() would need.
    const callsim::Image image = callsim::pdp11::assemble(argv[1]).image;
    for (const callsim::Image::Segment& segment : image.segments) {
        std::ranges::copy(segment.bytes, &ram.bytes.at(segment.address));
    }
    cpu.start_at(image.entry.value_or(01000));

    sc_core::sc_start();
    std::cout << "r0 = " << cpu.read_register(0) << " after " << cpu.cycles() << " cycles and "
              << ram.requests << " requests\n";
    return 0;
}
