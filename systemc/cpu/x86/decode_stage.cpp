#include "callsim/cpu/x86/decode_stage.hpp"

#include "callsim/cpu/x86/isa/decoder.hpp"

namespace callsim::x86 {

DecodeStage::DecodeStage(const sc_core::sc_module_name& name, Mode mode, const Prefetcher& queue)
    : sc_module{name}, mode_{mode}, queue_{queue}, cache_(cache_entries) {}

/// Null while the instruction's last bytes are on their way.
const Decoded* DecodeStage::refill(Decoded& entry, unsigned arrived) {
    const std::span bytes{queue_.at(address_), std::min(arrived, longest_instruction)};
    const bool is_known_to_go_on =
        arrived == 0 || (arrived < entry.instruction.length && matches(entry, arrived));
    const auto instruction = is_known_to_go_on ? std::nullopt : decode(mode_, address_, bytes);
    if (!instruction) {
        no_code_.instruction.address = address_;
        return queue_.has_failed() ? &no_code_ : nullptr;
    }
    entry.instruction = *instruction;
    std::memcpy(&entry.bytes, bytes.data(), sizeof entry.bytes);
    entry.known_bytes =
        instruction->length != 0 ? instruction->length : static_cast<unsigned>(bytes.size());
    if (keeps_texts_) {
        entry.text = disassemble(mode_, address_, bytes);
    }
    return &entry;
}

void DecodeStage::keep_texts() {
    if (std::exchange(keeps_texts_, true)) {
        return;
    }
    for (Decoded& entry : cache_) {
        if (entry.known_bytes != 0) {
            const auto bytes = std::bit_cast<std::array<std::uint8_t, line_bytes>>(entry.bytes);
            entry.text = disassemble(mode_, entry.instruction.address,
                                     std::span{bytes}.first(entry.known_bytes));
        }
    }
}

void DecodeStage::show(Cycles now) {
    instruction_probe_.set(now, held_ != nullptr ? held_->text : std::string_view{});
}

} // namespace callsim::x86
