// Instructions that work on registers alone.

#include "callsim/cpu/samson/control_store.hpp"
#include "callsim/cpu/samson/fault.hpp"

#include <fmt/format.h>

#include <bit>

namespace callsim::samson {
namespace {

using Function = Alu::Function;
using RealFunction = RealUnit::Function;

template <std::size_t Stack>
void push_constant(Datapath& d) {
    d.stacks[Stack].push(d.instruction.operands[0]);
    d.execute("push the operand");
}

template <std::size_t Stack>
void get_register(Datapath& d) {
    d.stacks[Stack].push(d.stacks[Stack].read(d.operand()));
    d.execute("push the register");
}

template <std::size_t Stack>
void put_register(Datapath& d) {
    d.stacks[Stack].write(d.operand(), d.stacks[Stack].read(0), 1);
    d.execute("register <- pop");
}

template <std::size_t Stack>
void drop_top(Datapath& d) {
    d.stacks[Stack].pop();
    d.execute("pop");
}

template <std::size_t Stack>
void swap_top(Datapath& d) {
    regstack::RegisterStack& stack = d.stacks[Stack];
    const regstack::Word top = stack.read(0);
    stack.write(0, stack.read(1));
    d.execute("latch <- register 0 <- register 1");
    stack.write(1, top);
    d.execute("register 1 <- latch");
}

template <std::size_t From, std::size_t To>
void move_top(Datapath& d) {
    d.stacks[To].push(d.stacks[From].read(0));
    d.stacks[From].pop();
    d.execute("move the top word across");
}

template <Function Operation>
void binary(Datapath& d) {
    const Word right = d.integer(0);
    const Word result = d.alu.operate(Operation, d.integer(1), right);
    d.iterate(Alu::cycles_of(Operation));
    d.integers.replace(2, result);
    d.execute("pop z1, z0; push alu");
}

template <bool OnlyIfNegative>
void negate_top(Datapath& d) {
    const Word value = d.integer();
    const bool keeps = OnlyIfNegative && static_cast<std::int32_t>(value) >= 0;
    d.integers.replace(1, d.alu.operate(keeps ? Function::add : Function::subtract, 0, value));
    d.execute("z0 <- alu");
}

template <std::size_t Stack, Function Operation>
void add_operand(Datapath& d) {
    const auto top = static_cast<Word>(d.stacks[Stack].read(0));
    d.stacks[Stack].replace(1, d.alu.operate(Operation, top, d.operand()));
    d.execute("top <- top + operand");
}

template <RealFunction Operation, unsigned Operands, std::size_t From = real_stack,
          std::size_t To = real_stack>
void real_operation(Datapath& d) {
    const regstack::Word right = Operands == 2 ? d.stacks[From].read(0) : 0;
    const regstack::Word left = d.stacks[From].read(Operands - 1);
    const regstack::Word result = d.reals.operate(Operation, left, right);
    d.iterate(RealUnit::cycles_of(Operation));
    if (From != To) {
        d.stacks[From].pop(Operands);
    }
    d.stacks[To].replace(From == To ? Operands : 0, result);
    d.execute("pop the operands; push the result");
}

/// A shifter in front of the ALU scales by a power of two; any other size takes the multiplier.
void add_scaled(Datapath& d, Word index, Word size, unsigned pops) {
    Word offset = index * size;
    if (!std::has_single_bit(size)) {
        offset = d.alu.operate(Function::multiply_wrapping, index, size);
        d.iterate(Alu::cycles_of(Function::multiply_wrapping));
        d.execute("latch <- index * size");
    }
    d.addresses.replace(1, d.alu.add(d.address(), offset));
    d.integers.pop(pops);
    d.execute("a0 <- a0 + index * size");
}

void index_by_top(Datapath& d) {
    add_scaled(d, d.integer(), d.operand(), 1);
}

void index_by_register(Datapath& d) {
    add_scaled(d, d.integer(d.operand(0)), d.operand(1), 0);
}

void compare_addresses(Datapath& d) {
    const Word right = d.address(0);
    d.integers.push(d.alu.operate(Function::order, d.address(1), right));
    d.addresses.pop(2);
    d.execute("pop a1, a0; push their order");
}

void check_range(Datapath& d, Word value, Word low, Word high) {
    const bool is_below = d.alu.operate(Function::less, value, low) != 0;
    d.execute("compare with the lower bound");
    if (d.alu.operate(Function::greater, value, high) != 0 || is_below) {
        throw Fault{fmt::format("range check: {} is not in {}..{}", static_cast<int>(value),
                                static_cast<int>(low), static_cast<int>(high))};
    }
    d.execute("compare with the upper bound");
}

void check_constant_range(Datapath& d) {
    check_range(d, d.integer(), d.operand(0), d.operand(1));
}

void check_variable_range(Datapath& d) {
    const Word high = d.integer(0);
    const Word low = d.integer(1);
    d.integers.pop(2);
    d.execute("pop the bounds");
    check_range(d, d.integer(), low, high);
}

void check_not_nil(Datapath& d) {
    if (d.alu.operate(Function::equal, d.address(), 0) != 0) {
        throw Fault{"nil pointer"};
    }
    d.execute("compare a0 with nil");
}

void expect_value(Datapath& d) {
    if (const Word value = d.integer(); d.alu.operate(Function::equal, value, d.operand()) == 0) {
        throw Fault{fmt::format("check failed: expected {}, but found {}",
                                d.instruction.operands[0], static_cast<int>(value))};
    }
    d.integers.pop();
    d.execute("compare z0 with the operand; pop");
}

template <std::size_t Stack>
void add_register_routines(ControlStore& routines, Opcode get, Opcode put, Opcode drop,
                           Opcode swap) {
    routines[get] = get_register<Stack>;
    routines[put] = put_register<Stack>;
    routines[drop] = drop_top<Stack>;
    routines[swap] = swap_top<Stack>;
}

void add_integer_routines(ControlStore& routines) {
    using enum Opcode;
    add_register_routines<int_stack>(routines, get, put, drop, swap);
    routines[zero] = routines[constant_byte] = routines[constant] = push_constant<int_stack>;
    routines[add] = binary<Function::add>;
    routines[subtract] = binary<Function::subtract>;
    routines[multiply] = binary<Function::multiply>;
    routines[divide] = binary<Function::divide>;
    routines[modulo] = binary<Function::modulo>;
    routines[negate] = negate_top<false>;
    routines[absolute] = negate_top<true>;
    routines[increment] = add_operand<int_stack, Function::add>;
    routines[add_wrapping] = binary<Function::add_wrapping>;
    routines[subtract_wrapping] = binary<Function::subtract_wrapping>;
    routines[multiply_wrapping] = binary<Function::multiply_wrapping>;
    routines[bit_and] = binary<Function::bit_and>;
    routines[bit_or] = binary<Function::bit_or>;
    routines[bit_xor] = binary<Function::bit_xor>;
    routines[bit_clear] = binary<Function::bit_clear>;
    routines[shift_left] = binary<Function::shift_left>;
    routines[shift_right] = binary<Function::shift_right>;
    routines[equal] = binary<Function::equal>;
    routines[unequal] = binary<Function::unequal>;
    routines[less] = binary<Function::less>;
    routines[less_or_equal] = binary<Function::less_or_equal>;
    routines[greater] = binary<Function::greater>;
    routines[greater_or_equal] = binary<Function::greater_or_equal>;
    routines[check_bytes] = routines[check] = check_constant_range;
    routines[check_bounds] = check_variable_range;
    routines[expect] = expect_value;
}

void add_real_routines(ControlStore& routines) {
    using enum Opcode;
    add_register_routines<real_stack>(routines, real_get, real_put, real_drop, real_swap);
    routines[real_constant] = push_constant<real_stack>;
    routines[real_add] = real_operation<RealFunction::add, 2>;
    routines[real_subtract] = real_operation<RealFunction::subtract, 2>;
    routines[real_multiply] = real_operation<RealFunction::multiply, 2>;
    routines[real_divide] = real_operation<RealFunction::divide, 2>;
    routines[real_negate] = real_operation<RealFunction::negate, 1>;
    routines[real_absolute] = real_operation<RealFunction::absolute, 1>;
    routines[square_root] = real_operation<RealFunction::square_root, 1>;
    routines[real_compare] = real_operation<RealFunction::order, 2, real_stack, int_stack>;
    routines[to_real] = real_operation<RealFunction::from_integer, 1, int_stack, real_stack>;
    routines[truncate] = real_operation<RealFunction::truncate, 1, real_stack, int_stack>;
    routines[round] = real_operation<RealFunction::round, 1, real_stack, int_stack>;
}

void add_address_routines(ControlStore& routines) {
    using enum Opcode;
    add_register_routines<address_stack>(routines, address_get, address_put, address_drop,
                                         address_swap);
    routines[nil] = routines[address_constant] = push_constant<address_stack>;
    routines[advance_byte] = routines[advance] = add_operand<address_stack, Function::add_wrapping>;
    routines[index_byte] = routines[index] = index_by_top;
    routines[index_register_byte] = routines[index_register] = index_by_register;
    routines[address_compare] = compare_addresses;
    routines[to_address] = move_top<int_stack, address_stack>;
    routines[from_address] = move_top<address_stack, int_stack>;
    routines[check_nil] = check_not_nil;
}

} // namespace

void add_arithmetic_routines(ControlStore& routines) {
    add_integer_routines(routines);
    add_real_routines(routines);
    add_address_routines(routines);
}

} // namespace callsim::samson
