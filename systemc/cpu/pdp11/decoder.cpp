#include "callsim/cpu/pdp11/decoder.hpp"

#include "callsim/cpu/pdp11/microcode.hpp"
#include "callsim/cpu/pdp11/register_file.hpp"

namespace callsim::pdp11 {
namespace {

using Flow = Plan::Flow;
using micro::Routine;

constexpr Word coroutine_swap = 004736;

void append(Plan& plan, const std::same_as<Routine> auto&... routines) {
    const auto& store = micro::control_store;
    ((plan.routine_numbers.at(plan.size++) =
          static_cast<std::uint8_t>(std::ranges::find(store, &routines) - store.begin())),
     ...);
}

Plan sequence(Flow flow, const auto&... routines) {
    Plan plan{};
    plan.flow = flow;
    append(plan, routines...);
    return plan;
}

Plan trap_through(Word vector, const Routine& first = micro::decode,
                  const Routine& save = micro::save_for_trap,
                  const Routine& enter = micro::enter_handler) {
    Plan plan = sequence(Flow::trap, first, save, micro::known_vector, enter);
    plan.vector = vector;
    return plan;
}

const Routine& on_register(Operation operation, bool is_byte, bool is_binary, bool uses_pc) {
    if (is_byte && (operation == Operation::mov || operation == Operation::mfps)) {
        return uses_pc ? micro::byte_pc : micro::byte_register;
    }
    if (operation == Operation::mtps) {
        return micro::mtps_register;
    }
    if (operation == Operation::swab) {
        return uses_pc ? micro::swab_pc : micro::swab_register;
    }
    if (is_binary) {
        return uses_pc ? micro::binary_pc : micro::binary_register;
    }
    return uses_pc ? micro::unary_pc : micro::unary_register;
}

void append_on_memory(Plan& plan, Operation operation, unsigned mode) {
    switch (operation) {
    case Operation::mov:
        return append(plan, micro::write_destinations[mode - 1], micro::store);
    case Operation::cmp:
    case Operation::bit:
    case Operation::tst:
        return append(plan, micro::read_destinations[mode - 1], micro::update);
    case Operation::mtps:
        return append(plan, micro::read_destinations[mode - 1], micro::mtps_memory);
    case Operation::swab:
        return append(plan, micro::modify_destinations[mode - 1], micro::swab_memory);
    default:
        // CLR, SXT and MFPS too read before they write.
        return append(plan, micro::modify_destinations[mode - 1], micro::update);
    }
}

Plan plan_operation(Word opcode, const Instruction& instruction) {
    const Operation operation = instruction.operation;
    const bool has_source_mode = instruction.format == Format::source_destination;
    const bool is_binary = instruction.format != Format::destination;
    const bool from_memory = has_source_mode && source_mode(opcode) != 0;
    const bool to_memory = destination_mode(opcode) != 0;

    Plan plan{};
    plan.source = static_cast<std::uint8_t>(source_register(opcode));
    if (from_memory || to_memory) {
        append(plan, micro::decode);
        plan.source = latch_register;
        if (is_binary) {
            append(plan, has_source_mode ? micro::sources[source_mode(opcode)] : micro::xor_source);
        }
    }
    if (operation == Operation::mfps) {
        plan.source = psw_register;
    }

    const bool from_pc = is_binary && plan.source == pc_register;
    const bool to_pc = destination_register(opcode) == pc_register;
    if (to_memory) {
        append_on_memory(plan, operation, destination_mode(opcode));
    } else if (operation == Operation::mov && instruction.is_byte && from_pc && !to_pc) {
        append(plan, micro::byte_from_pc);
    } else {
        append(plan, on_register(operation, instruction.is_byte, is_binary, from_pc || to_pc));
    }
    return plan;
}

Plan plan_jump(Word opcode, Flow flow, const Routine& routine) {
    const unsigned mode = destination_mode(opcode);
    return mode == 0 ? trap_through(error_vector)
                     : sequence(flow, micro::decode, micro::jump_targets[mode - 1], routine);
}

Plan plan_instruction(Word opcode, const Instruction& instruction) {
    switch (instruction.operation) {
    case Operation::mark:
        return sequence(Flow::ret, micro::mark);
    case Operation::jsr:
        return plan_jump(opcode, opcode == coroutine_swap ? Flow::swap : Flow::call, micro::jsr);
    case Operation::rts:
        return sequence(Flow::ret, micro::decode, micro::rts);
    case Operation::jmp:
        return plan_jump(opcode, Flow::plain, micro::jmp);
    case Operation::branch:
        return sequence(Flow::plain, micro::decode, micro::branch);
    case Operation::sob:
        return sequence(Flow::plain, micro::decode, micro::sob);
    case Operation::clear_flags:
        return sequence(Flow::plain, micro::clear_flags);
    case Operation::set_flags:
        return sequence(Flow::plain, micro::set_flags);
    case Operation::rti:
    case Operation::rtt:
        return sequence(Flow::trap_return, micro::rti);
    case Operation::start:
    case Operation::step:
        return sequence(Flow::ret, micro::decode, micro::leave_console, micro::resume);
    case Operation::wait:
        return sequence(Flow::plain, micro::wait);
    case Operation::reset:
        return sequence(Flow::plain, micro::reset);
    case Operation::halt:
        return trap_through(console_vector, micro::decode, micro::save_for_console,
                            micro::enter_console);
    case Operation::bpt:
        return trap_through(trace_vector);
    case Operation::iot:
        return trap_through(iot_vector);
    case Operation::emt:
        return trap_through(emt_vector);
    case Operation::trap:
        return trap_through(trap_vector);
    default:
        return plan_operation(opcode, instruction);
    }
}

} // namespace

Plan decode(Word opcode) {
    const Instruction* instruction = find_instruction(opcode);
    if (instruction == nullptr) {
        return trap_through(reserved_vector, micro::undefined);
    }
    const auto size_on = [instruction](unsigned index) -> std::uint8_t {
        return instruction->is_byte && index < sp_register ? 1 : 2;
    };
    Plan plan = plan_instruction(opcode, *instruction);
    plan.operation = instruction->operation;
    plan.is_byte = instruction->is_byte;
    plan.rs = static_cast<std::uint8_t>(source_register(opcode));
    plan.rd = static_cast<std::uint8_t>(destination_register(opcode));
    plan.rs_size = size_on(plan.rs);
    plan.rd_size = size_on(plan.rd);
    return plan;
}

const EventPlans& event_plans() {
    using namespace micro;
    static const EventPlans plans{
        .interrupt = sequence(Flow::trap, save_for_interrupt, known_vector, enter_handler),
        .vectored_interrupt =
            sequence(Flow::trap, save_for_interrupt, device_vector, enter_handler),
        .timeout = sequence(Flow::trap, save_for_trap, known_vector, enter_handler),
        .trace_after_return = trap_through(trace_vector),
        .resume = sequence(Flow::ret, resume),
    };
    return plans;
}

} // namespace callsim::pdp11
