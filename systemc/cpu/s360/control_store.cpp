#include "callsim/cpu/s360/control_store.hpp"

#include "callsim/cpu/s360/compiled_routines.hpp"

namespace callsim::s360 {
namespace {

/// Leaves the working registers as the routines that form addresses would, and runs the others.
void run_after_addresses(Datapath& d, unsigned opcode) {
    using Register = Datapath::Register;
    const Instruction& given = d.instruction;
    d.working.write(Register::op, opcode << 8 | given.byte());
    d.working.write(Register::bd, given.halves[1]);
    d.working.write(Register::h, given.address);
    d.working.write(Register::l, given.source);
    d.working.write(Register::g, given.byte() + 1);
    d.working.write(Register::mb, given.address % 4);
    d.mover.clear();
    const unsigned addresses = length_of(opcode) / 2 - 1;
    const Exit exit =
        compiled::run_from(d, micro::link_of(Exit::next), &plan_of(opcode).links.at(addresses));
    d.ends_late = exit == Exit::late;
    if (exit > Exit::late) {
        call_supervisor(d, exit);
    }
}

void add_opcode(ControlStore& store, unsigned opcode) {
    static constexpr auto by_opcode =
        []<unsigned... Codes>(std::integer_sequence<unsigned, Codes...>) {
        return std::array<Routine, sizeof...(Codes)>{
            [](Datapath& d) { run_after_addresses(d, Codes); }...};
    }
    (std::make_integer_sequence<unsigned, micro::plans.size()>{});
    const Plan& plan = plan_of(opcode);
    store.add(opcode, by_opcode.at(opcode), plan.cause).forms_address = plan.forms_address;
}

/// The recipes from the one that starts with `first` to the one that starts with `last`.
void add_recipes(ControlStore& store, std::string_view first, std::string_view last) {
    const auto place_of = [](std::string_view mnemonic) {
        return std::ranges::find(micro::recipes, mnemonic, [](micro::Recipe recipe) {
            return micro::take_item(recipe.mnemonics);
        });
    };
    for (const micro::Recipe& recipe : std::span{place_of(first), place_of(last) + 1}) {
        for (std::string_view rest = recipe.mnemonics; !rest.empty();) {
            add_opcode(store, find_encoding(micro::take_item(rest))->opcode);
        }
    }
}

} // namespace

void add_fixed_point_routines(ControlStore& store) {
    add_recipes(store, "L", "TS");
}
void add_branch_routines(ControlStore& store) {
    add_recipes(store, "BAL", "BXLE");
}
void add_shift_routines(ControlStore& store) {
    add_recipes(store, "SRL", "SLDA");
}
void add_multiply_routines(ControlStore& store) {
    add_recipes(store, "MR", "D");
}
void add_conversion_routines(ControlStore& store) {
    add_recipes(store, "CVD", "CVB");
}
void add_field_routines(ControlStore& store) {
    add_recipes(store, "MVC", "TRT");
}
void add_packing_routines(ControlStore& store) {
    add_recipes(store, "PACK", "MVO");
}
void add_decimal_routines(ControlStore& store) {
    add_recipes(store, "ZAP", "ED");
}
void add_status_routines(ControlStore& store) {
    add_recipes(store, "LPSW", "SIO");
}
void add_teaching_routines(ControlStore& store) {
    for (const unsigned opcode : micro::teaching_opcodes) {
        add_opcode(store, opcode);
    }
}

void register_operand(Datapath& d) {
    d.alu.right = d.gpr[d.instruction.r2()];
    d.step("take R2");
}

void halfword_operand(Datapath& d) {
    const Word address = d.instruction.address;
    Datapath::require_boundary(address, 2);
    d.step("test the boundary");
    const Word word = d.read(address);
    d.alu.right = static_cast<Word>(static_cast<std::int16_t>(word >> byte_shift(address + 1)));
}

void word_operand(Datapath& d) {
    Datapath::require_boundary(d.instruction.address, 4);
    d.read(d.instruction.address);
}

bool swap_psws(Datapath& d, const PswPair& psws, unsigned code) {
    d.mover.clear();
    d.psw.code = static_cast<Half>(code);
    d.working.write(Datapath::Register::h, psws.old_psw);
    d.step("address the old PSW");
    return compiled::run_from(d, micro::link_to("exchange psws")) != Exit::no_handler;
}

} // namespace callsim::s360
