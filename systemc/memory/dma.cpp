#include "callsim/memory/dma.hpp"

namespace callsim {

Dma::Dma(const sc_core::sc_module_name& name, const RunAhead::Config& clock, const Config& config)
    : sc_module{name}, config_{config}, clock_{clock}, port_{"dma", clock_} {
    SC_THREAD(run);
}

void Dma::run() {
    std::vector<unsigned char> buffer;
    Address offset = 0;
    Cycles start = config_.period;
    for (unsigned number = 1;; ++number) {
        clock_.advance_to(start);
        buffer.assign(std::min<Address>(config_.bytes, config_.range.size - offset),
                      static_cast<unsigned char>(number));
        const Initiator::Reply reply =
            port_.transfer(config_.writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND,
                           config_.range.start + offset, buffer, Traffic::data);
        offset = (offset + buffer.size()) % config_.range.size;
        start = ((start + 1 + reply.waits) / config_.period + 1) * config_.period;
    }
}

} // namespace callsim
