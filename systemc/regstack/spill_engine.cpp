#include "callsim/regstack/spill_engine.hpp"

#include "callsim/regstack/errors.hpp"
#include "callsim/sim/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::regstack {

SpillEngine::SpillEngine(const sc_core::sc_module_name& name, const Config& config, RunAhead& clock)
    : sc_module{name}, clock_{clock}, initiator_{config.name + "_spill",
                                                 clock,
                                                 {config.word_cycles, config.word_cycles}},
      stack_{config.name}, word_bytes_{std::bit_ceil((config.width + 7) / 8)},
      word_cycles_{config.word_cycles}, probes_{32, config.width, "transfer"} {
    if (config.width == 0 || config.width > 64 || config.word_cycles == 0) {
        throw SettingError{"a word has 1 to 64 bits, and takes at least one cycle on the bus"};
    }
}

WordCount SpillEngine::set_area(const Area& area) {
    // With the registers on top of it, a full area must still be countable.
    constexpr Address most = std::numeric_limits<WordCount>::max() - max_registers;
    base_ = area.base;
    const Address bytes = std::max(area.limit, area.base) - area.base;
    return static_cast<WordCount>(std::min(bytes / word_bytes_, most));
}

Cycles SpillEngine::start(const Status& request) {
    const Cycles now = clock_.now();
    const Address address = base_ + Address{request.mem_index} * word_bytes_;
    const auto kind = request.mem_write ? Transfer::Kind::write : Transfer::Kind::read;
    if (probes_.are_awake()) {
        probes_.begin({now, 0, {}, kind, address, word_bytes_, request.mem_wdata});
    }

    const Initiator::Reply reply =
        request.mem_write
            ? initiator_.write(address, word_bytes_, request.mem_wdata, Traffic::spill)
            : initiator_.read(address, word_bytes_, Traffic::spill);
    if (!reply.ok) {
        throw StackFault{StackFault::Kind::bus_error,
                         fmt::format("{} stack: bus error in a {} at address {:#x}", stack_,
                                     request.mem_write ? "spill" : "fill", address)};
    }
    // A target that waited has moved local time, and the transfer's last cycle cannot be past.
    const Cycles end = std::max(now + word_cycles_ + reply.waits, clock_.now() + 1);
    transfer_ = {now, end - now, initiator_.name(), kind, address, word_bytes_, reply.data};
    if (probes_.are_awake()) {
        probes_.end(transfer_, true);
    }
    return end;
}

Word SpillEngine::finish() {
    transfers.emit(transfer_);
    return transfer_.data;
}

} // namespace callsim::regstack
