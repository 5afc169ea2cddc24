// A branch only sets the PSW's address; the fetch that ends every instruction then goes there.

#include "callsim/cpu/s360/control_store.hpp"

namespace callsim::s360 {
namespace {

/// The target of an RR branch is read before anything is written. R2 = 0 means no branch.
std::optional<Word> register_target(Datapath& d) {
    register_operand(d);
    return d.instruction.r2() == 0 ? std::nullopt : std::optional{d.alu.right & address_mask};
}

void branch_if(Datapath& d, bool is_taken, Word target) {
    if (is_taken) {
        d.jump(target);
    }
    d.step(is_taken ? "PSW's address = target" : "do not branch");
}

/// `through` is the register that holds a link, if the branch is a return.
void branch_on_condition(Datapath& d, std::optional<Word> target, unsigned through) {
    const bool is_taken = target && (d.instruction.r1() << d.psw.condition & 8) != 0;
    d.step("test CC under the mask");
    branch_if(d, is_taken, target.value_or(0));
    if (is_taken && through != 0 &&
        (*target == d.system_area.exit() ||
         d.linkage.note_branch(d.gpr[through] & address_mask, *target, d.now()))) {
        d.recharge(Cause::ret);
        d.claim_load(through, Cause::restore);
    }
}

void set_link(Datapath& d) {
    d.alu.left = d.psw.right();
    d.step("L = ILC, CC, mask and address");
    d.gpr.write(d.instruction.r1(), d.alu.left);
    d.step("R1 = L");
}

void branch_and_link(Datapath& d, Word target) {
    const Word link = d.psw.address;
    set_link(d);
    branch_if(d, true, target);
    if (d.linkage.note_link(d.instruction.r1(), link, target, d.now())) {
        d.gpr.origins[d.instruction.r1()].is_link = true;
    } else {
        d.recharge(Cause::branch);
    }
}

void branch_and_link_register(Datapath& d) {
    if (const std::optional<Word> target = register_target(d)) {
        d.claim_load(d.instruction.r2(), Cause::call);
        return branch_and_link(d, *target);
    }
    d.count_as_base_load();
    set_link(d);
    d.ends_late = true;
}

bool count_down(Datapath& d) {
    d.alu.left = d.gpr[d.instruction.r1()];
    d.step("L = R1");
    d.gpr.write(d.instruction.r1(), d.alu.subtract(d.alu.left, 1));
    d.step("R1 = L - 1");
    return d.alu.result() != 0;
}

void branch_on_count_register(Datapath& d) {
    const std::optional<Word> target = register_target(d);
    const bool goes_on = count_down(d);
    d.step("test the R2 field");
    if (target) {
        branch_if(d, goes_on, *target);
    } else {
        d.recharge(Cause::execute);
    }
}

template <bool on_high>
void branch_on_index(Datapath& d) {
    const unsigned r1 = d.instruction.r1();
    const unsigned r3 = d.instruction.r2();
    d.alu.right = d.gpr[r3];
    d.step("R = R3");
    const Word limit = d.gpr[r3 | 1];
    d.step("read the limit");
    d.gpr.write(r1, d.alu.add(d.gpr[r1], d.alu.right));
    d.step("R1 = R1 + R");
    d.alu.subtract(d.gpr[r1], limit);
    d.step("R1 - limit");
    const bool is_high = static_cast<std::int32_t>(d.gpr[r1]) > static_cast<std::int32_t>(limit);
    branch_if(d, is_high == on_high, d.instruction.address);
}

} // namespace

void add_branch_routines(ControlStore& store) {
    store.add(
        "BC",
        [](Datapath& d) {
            branch_on_condition(d, d.instruction.address, d.instruction.base_or_index());
        },
        Cause::branch);
    store.add(
        "BCR", [](Datapath& d) { branch_on_condition(d, register_target(d), d.instruction.r2()); },
        Cause::branch);
    store.add(
        "BAL", [](Datapath& d) { branch_and_link(d, d.instruction.address); }, Cause::call);
    store.add("BALR", branch_and_link_register, Cause::call);
    store.add(
        "BCT", [](Datapath& d) { branch_if(d, count_down(d), d.instruction.address); },
        Cause::branch);
    store.add("BCTR", branch_on_count_register, Cause::branch);
    store.add("BXH", branch_on_index<true>, Cause::branch);
    store.add("BXLE", branch_on_index<false>, Cause::branch);
}

} // namespace callsim::s360
