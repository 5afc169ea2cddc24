// The PSW, interruptions, storage keys, and input and output with no channel to answer.

#include "callsim/cpu/s360/control_store.hpp"
#include "callsim/cpu/s360/supervisor.hpp"

namespace callsim::s360 {
namespace {

Double read_psw(Datapath& d, Word address) {
    const Double left = d.read(address);
    return left << 32 | d.read(address + 4);
}

void install_psw(Datapath& d, Double value) {
    d.psw.load(value);
    d.must_refetch = true;
    d.step("PSW = the doubleword");
    if (d.psw.is_waiting() && !d.is_open_to_external()) {
        d.stop = Stop{Stop::Reason::halt, d.instruction_address};
    }
}

void require_supervisor_state(const Datapath& d) {
    if (d.psw.is_problem_state()) {
        throw ProgramCheck{Exception::privileged_operation};
    }
}

void load_psw(Datapath& d) {
    require_supervisor_state(d);
    Datapath::require_boundary(d.instruction.address, 8);
    d.step("test the state and the boundary");
    install_psw(d, read_psw(d, d.instruction.address));
}

void set_system_mask(Datapath& d) {
    require_supervisor_state(d);
    d.step("test the state");
    const Byte mask = byte_of(d.read(d.instruction.address), d.instruction.address);
    d.steps(2, "select the byte");
    d.psw.control = static_cast<Half>(mask << 8 | (d.psw.control & 0xFF));
    d.step("system mask = the byte");
}

void set_program_mask(Datapath& d) {
    d.alu.left = d.gpr[d.instruction.r1()];
    d.step("L = R1");
    d.step("select its high byte");
    d.psw.set_masks(d.alu.left);
    d.step("CC and program mask = the byte");
}

void supervisor_call(Datapath& d) {
    const unsigned number = d.instruction.byte();
    if (!swap_psws(d, supervisor_call_psws, number)) {
        d.recharge(Cause::supervisor);
        serve(d, number);
    }
}

Byte& addressed_key(Datapath& d) {
    require_supervisor_state(d);
    register_operand(d);
    const Word address = d.alu.right & address_mask;
    if (address % 16 != 0) {
        throw ProgramCheck{Exception::specification, "a key's address must end in four zero bits"};
    }
    d.steps(2, "test the state and the address");
    d.start_read(address, "select the block");
    return d.storage_keys[address / key_block_bytes];
}

void set_storage_key(Datapath& d) {
    Byte& key = addressed_key(d);
    d.start_read(d.alu.right, "select the block again");
    key = d.gpr[d.instruction.r1()] >> 4 & 15;
    d.step("key = R1's bits 24 to 27");
}

void insert_storage_key(Datapath& d) {
    const Byte key = addressed_key(d);
    d.steps(2, "read the key");
    d.gpr.write(d.instruction.r1(), with_byte(d.gpr[d.instruction.r1()], 3, key << 4));
    d.step("R1's low byte = key");
}

void address_channel(Datapath& d) {
    require_supervisor_state(d);
    d.psw.condition = 3;
    d.steps(3, "no channel answers: CC = 3");
}

} // namespace

bool swap_psws(Datapath& d, const PswPair& psws, unsigned code) {
    d.psw.code = static_cast<Half>(code);
    d.steps(5, "assemble the old PSW");
    const Double old_psw = d.psw.value();
    const Half control = std::exchange(d.psw.control, 0); // these stores ignore the key
    d.write({psws.old_psw + 4, 4, static_cast<Word>(old_psw)}, "select the left word");
    d.step("take the interruption code");
    d.write({psws.old_psw, 4, static_cast<Word>(old_psw >> 32)}, "address the new PSW");
    d.psw.control = control;
    const Double new_psw = read_psw(d, psws.new_psw);
    if (new_psw != 0) {
        install_psw(d, new_psw);
    }
    return new_psw != 0;
}

void add_status_routines(ControlStore& store) {
    store.add("LPSW", load_psw, Cause::interruption);
    store.add("SVC", supervisor_call, Cause::interruption);
    store.add("SSM", set_system_mask);
    store.add("SPM", set_program_mask);
    store.add("SSK", set_storage_key);
    store.add("ISK", insert_storage_key);
    for (const std::string_view mnemonic : {"SIO", "TIO", "HIO", "TCH"}) {
        store.add(mnemonic, address_channel).forms_address = false;
    }
}

} // namespace callsim::s360
