// The steps of routines that are written in C++.

#include "callsim/cpu/s360/datapath.hpp"

namespace callsim::s360 {

void Datapath::step(const char* what) {
    if (observer_) {
        observer_(what);
    }
    end_cycle();
}

void Datapath::steps(unsigned count, const char* what) {
    for (; count != 0; --count) {
        step(what);
    }
}

bool Datapath::start_fetch(Word address) {
    sar = address & address_mask;
    begin_fetch();
    step("fetch an instruction word");
    return is_fetched;
}

void Datapath::start_read(Word address, const char* what) {
    sar = address & address_mask;
    begin_read();
    step(what);
    check_access();
}

Word Datapath::data() {
    await_data();
    return storage.data();
}

Word Datapath::read(Word address, const char* meanwhile) {
    start_read(address);
    if (meanwhile != nullptr) {
        step(meanwhile);
    }
    alu.right = data();
    step("take the word");
    return alu.right;
}

void Datapath::read_source(Word address, const char* meanwhile) {
    start_read(address, "start to read a source word");
    if (meanwhile != nullptr) {
        step(meanwhile);
    }
    mover.load_source(address, data());
    step("take the source word");
}

void Datapath::write(const Mover::Pending& bytes, const char* meanwhile) {
    accessed_ = bytes.address & address_mask;
    prepare_store(true);
    is_answered_ = storage.write(accessed_, bytes.size, bytes.word);
    step("start a write");
    check_access();
    if (meanwhile != nullptr) {
        step(meanwhile);
    }
    await_data();
    step("wait while storage takes SDR");
}

Byte Datapath::test_and_set(Word address) {
    sar = address & address_mask;
    begin_locked_read();
    step("start a read");
    alu.right = data();
    outgoing = with_byte(alu.right, address, 0xFF);
    rewrite();
    step("take the word, and set its byte to ones");
    check_access();
    return byte_of(alu.right, address);
}

void Datapath::require_boundary(Word address, unsigned size) {
    if (address % size != 0) {
        raise_boundary(address, size);
    }
}

unsigned Datapath::pair() const {
    if (instruction.r1() % 2 != 0) {
        raise_odd_register(instruction.r1());
    }
    return instruction.r1();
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
