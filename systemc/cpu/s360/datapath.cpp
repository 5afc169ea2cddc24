#include "callsim/cpu/s360/datapath.hpp"

namespace callsim::s360 {

Datapath::Datapath(Processor& cpu, Timeline& timeline, const Config& config)
    : storage{"storage", timeline},
      storage_keys((address_mask + 1) / key_block_bytes), external{cpu.timebase()}, linkage{cpu},
      system_area{config.system_area},
      free_storage{system_area.start / 16 * 8, system_area.start}, timeline_{timeline} {}

void Datapath::start_read(Word address, const char* what) {
    await_free();
    const bool is_there = storage.read(word_address(address), Transfer::Kind::read);
    step(what);
    if (!is_there) [[unlikely]] {
        raise_addressing(address & address_mask);
    }
}

Word Datapath::read(Word address, const char* meanwhile) {
    start_read(address);
    if (meanwhile != nullptr) {
        step(meanwhile);
    }
    alu.right = data();
    step("R = SDR");
    return alu.right;
}

void Datapath::read_source(Word address, const char* meanwhile) {
    start_read(address, "start to read a source word");
    if (meanwhile != nullptr) {
        step(meanwhile);
    }
    mover.load_source(address, data());
    step("source = SDR");
}

void Datapath::prepare_store(Word address) {
    if (psw.key() != 0 && psw.key() != storage_keys[address / key_block_bytes]) [[unlikely]] {
        if (!storage.port.peek(address, 1)) {
            raise_addressing(address);
        }
        raise_protection(address);
    }
    must_refetch = must_refetch || word_address(address) == word_address(psw.address);
    await_free();
}

void Datapath::write(const Mover::Pending& bytes, const char* meanwhile) {
    const Word address = bytes.address & address_mask;
    prepare_store(address);
    const bool is_there = storage.write(address, bytes.size, bytes.word);
    step("start a write");
    if (!is_there) [[unlikely]] {
        raise_addressing(address);
    }
    if (meanwhile != nullptr) {
        step(meanwhile);
    }
    storage.await_data(cause_);
    step("storage takes SDR");
}

Byte Datapath::test_and_set(Word address) {
    prepare_store(address);
    const bool is_there = storage.read_for_update(word_address(address));
    step("start a read");
    step("select the byte");
    alu.right = data();
    storage.rewrite(address, with_byte(alu.right, address, 0xFF));
    step("R = SDR; SDR's byte = ones");
    if (!is_there) {
        raise_addressing(address);
    }
    return byte_of(alu.right, address);
}

void Datapath::overflow(unsigned step_count, Exception exception) {
    psw.condition = 3;
    steps(step_count, "overflow: test the program mask");
    const unsigned mask = exception == Exception::decimal_overflow
                              ? StatusWord::decimal_overflow_mask
                              : StatusWord::fixed_overflow_mask;
    if ((psw.program_mask & mask) != 0) {
        throw ProgramCheck{exception};
    }
}

} // namespace callsim::s360
