#include "callsim/cpu/x86/decode_stage.hpp"

#include "callsim/cpu/x86/isa/decoder.hpp"

namespace callsim::x86 {
namespace {

Hazards::Set hazards_feared_by(const Instruction& in) {
    return in.address_registers | (in.index != no_register ? Hazards::index : 0) |
           (in.has_displacement && in.has_immediate ? Hazards::displacement_immediate : 0) |
           Hazards::Set{in.words_read} << Hazards::first_partial_register;
}

Hazards::Set hazards_left_by(const Instruction& in) {
    return in.written | Hazards::own |
           Hazards::Set{in.bytes_written} << Hazards::first_partial_register;
}

} // namespace

DecodeStage::DecodeStage(const sc_core::sc_module_name& name, Mode mode, const Prefetcher& queue)
    : sc_module{name}, mode_{mode}, queue_{queue} {
    // The later stages point to entries, so none may move.
    entries_.reserve(cache_entries + 1);
    expected_ = no_code_.successor = entries_.data();
}

void DecodeStage::step(Cycles now) {
    if (!step_if_known(now)) {
        held_ = refill(queue_.bytes_from(address_, now));
        prefixes_left_ = held_ != nullptr ? held_->instruction.prefixes : 0;
    }
}

bool DecodeStage::matches(const Decoded& entry, unsigned count) const {
    return entry.instruction.address == address_ &&
           std::memcmp(queue_.at(address_), &entry.bytes, count) == 0;
}

Decoded& DecodeStage::entry_for(Address address) {
    std::uint16_t& place = places_[address % cache_entries];
    if (place == 0) {
        place = static_cast<std::uint16_t>(entries_.size());
        entries_.emplace_back();
    }
    return entries_[place];
}

/// Null while the instruction's last bytes are on their way.
const Decoded* DecodeStage::refill(unsigned arrived) {
    Decoded& entry = entry_for(address_);
    if (entry.known_bytes - 1 < arrived && matches(entry, entry.known_bytes)) {
        entry.code_version = queue_.code_version();
        return &entry;
    }
    const std::span bytes{queue_.at(address_), std::min(arrived, longest_instruction)};
    const bool is_known_to_go_on =
        arrived == 0 || (arrived < entry.instruction.length && matches(entry, arrived));
    const auto instruction = is_known_to_go_on ? std::nullopt : decode(mode_, address_, bytes);
    if (!instruction) {
        no_code_.instruction.address = address_;
        return queue_.has_failed() ? &no_code_ : nullptr;
    }
    entry.instruction = *instruction;
    entry.copy = find_copy_ ? find_copy_(*instruction) : nullptr;
    entry.fears = hazards_feared_by(*instruction);
    entry.leaves = hazards_left_by(*instruction);
    entry.successor = &entry_for(instruction->next());
    std::memcpy(&entry.bytes, bytes.data(), sizeof entry.bytes);
    entry.code_version = queue_.code_version();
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
    for (Decoded& entry : entries_) {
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
