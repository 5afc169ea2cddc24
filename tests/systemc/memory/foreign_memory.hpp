#pragma once

#include <tlm>
#include <tlm_utils/multi_passthrough_target_socket.h>

namespace callsim::testing {

/// A memory as someone else would write it, on a multi-passthrough socket and with only one kind of
/// transport. A transfer takes 25 ns. With four phases, it answers in each way that it may in turn.
template <unsigned Width = 32>
class ForeignMemory : public sc_core::sc_module {
public:
    tlm_utils::multi_passthrough_target_socket<ForeignMemory, Width> socket{"socket"};
    std::vector<unsigned char> bytes;

    ForeignMemory(const sc_core::sc_module_name& name, std::size_t size, bool is_four_phase)
        : sc_module{name}, bytes(size) {
        if (is_four_phase) {
            socket.register_nb_transport_fw(this, &ForeignMemory::nb_transport_fw);
        } else {
            socket.register_b_transport(this, &ForeignMemory::b_transport);
        }
        socket.register_transport_dbg(this, &ForeignMemory::transport_dbg);
        sc_core::sc_spawn([this] { respond(); });
    }

private:
    using Payload = tlm::tlm_generic_payload;

    unsigned transport_dbg(int /*port*/, Payload& payload) {
        unsigned char* place = &bytes.at(payload.get_address());
        if (payload.is_read()) {
            std::copy_n(place, payload.get_data_length(), payload.get_data_ptr());
        } else if (payload.is_write()) {
            std::copy_n(payload.get_data_ptr(), payload.get_data_length(), place);
        }
        return payload.get_data_length();
    }

    void serve(Payload& payload) {
        transport_dbg(0, payload);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    void b_transport(int /*port*/, Payload& payload, sc_core::sc_time& delay) {
        wait(delay + latency_);
        delay = sc_core::SC_ZERO_TIME;
        serve(payload);
    }

    tlm::tlm_sync_enum nb_transport_fw(int /*port*/, Payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) {
        if (phase == tlm::END_RESP) {
            return tlm::TLM_COMPLETED;
        }
        const unsigned way = requests_++ % 4;
        if (way < 2) {
            serve(payload);
            delay += latency_;
            phase = tlm::BEGIN_RESP;
            return way == 0 ? tlm::TLM_COMPLETED : tlm::TLM_UPDATED;
        }
        payload.acquire();
        pending_ = &payload;
        due_.notify(delay + latency_);
        phase = way == 2 ? tlm::END_REQ : tlm::BEGIN_REQ;
        return way == 2 ? tlm::TLM_UPDATED : tlm::TLM_ACCEPTED;
    }

    void respond() {
        while (true) {
            wait(due_);
            serve(*pending_);
            tlm::tlm_phase phase = tlm::BEGIN_RESP;
            sc_core::sc_time delay;
            socket[0]->nb_transport_bw(*pending_, phase, delay);
            pending_->release();
        }
    }

    sc_core::sc_time latency_{25, sc_core::SC_NS};
    unsigned requests_ = 0;
    Payload* pending_ = nullptr;
    sc_core::sc_event due_;
};

} // namespace callsim::testing
