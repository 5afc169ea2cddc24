#include "callsim/cpu/s360/datapath.hpp"

#include <bit>

namespace callsim::s360 {

Datapath::Datapath(Processor& cpu, Timeline& timeline, const Config& config)
    : storage{"storage", timeline},
      storage_keys((address_mask + 1) / key_block_bytes), external{cpu.timebase()}, linkage{cpu},
      system_area{config.system_area},
      free_storage{system_area.start / 16 * 8, system_area.start}, timeline_{timeline} {}

void Datapath::begin_fetch() {
    await_free();
    fetch_address = word_address(sar);
    is_fetched = storage.read(fetch_address, Transfer::Kind::fetch);
}

void Datapath::begin_read() {
    await_free();
    accessed_ = sar;
    is_answered_ = storage.read(word_address(sar), Transfer::Kind::read);
}

void Datapath::prepare_store(bool heeds_key) {
    if (heeds_key && psw.key() != 0 && psw.key() != storage_keys[accessed_ / key_block_bytes])
        [[unlikely]] {
        if (!storage.port.peek(accessed_, 1)) {
            raise_addressing(accessed_);
        }
        raise_protection(accessed_);
    }
    must_refetch = must_refetch || word_address(accessed_) == word_address(psw.address);
    await_free();
}

void Datapath::begin_write(bool heeds_key) {
    const Word marks = std::exchange(mover.marks, 0);
    accessed_ = word_address(sar) + (marks == 0 ? 0 : std::countl_zero(marks) / 8U);
    prepare_store(heeds_key);
    is_answered_ = storage.write(accessed_, marks == 0 ? 4 : std::popcount(marks) / 8U, outgoing);
}

void Datapath::begin_locked_read() {
    accessed_ = sar;
    prepare_store(true);
    is_answered_ = storage.read_for_update(word_address(sar));
}

void Datapath::rewrite() {
    storage.rewrite(sar, outgoing);
}

} // namespace callsim::s360
