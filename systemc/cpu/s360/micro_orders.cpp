#include "callsim/cpu/s360/micro_orders.hpp"

namespace callsim::s360 {

void raise_fault(const Datapath& d, micro::Fault fault) {
    using enum micro::Fault;
    const Word address = d.working[Datapath::Register::h];
    switch (fault) {
    case halfword_boundary:
        raise_boundary(address, 2);
    case word_boundary:
        raise_boundary(address, 4);
    case doubleword_boundary:
        raise_boundary(address, 8);
    case odd_register:
        raise_odd_register(d.working.r1_field());
    case key_address:
        throw ProgramCheck{Exception::specification, "a key's address must end in four zero bits"};
    case decimal_lengths:
        throw ProgramCheck{
            Exception::specification,
            "the second operand of MP or DP must be shorter than the first, and 8 bytes at most"};
    case no_instruction:
        raise_addressing(d.fetch_address);
    case privileged:
        throw ProgramCheck{Exception::privileged_operation};
    case execute:
        throw ProgramCheck{Exception::execute, "the subject of EX is another EX"};
    case digit:
        raise_bad_digit();
    case sign:
        raise_bad_sign();
    case fixed_overflow:
        throw ProgramCheck{Exception::fixed_point_overflow};
    case decimal_overflow:
        throw ProgramCheck{Exception::decimal_overflow};
    case divide:
        throw ProgramCheck{Exception::fixed_point_divide,
                           d.working[Datapath::Register::r] == 0
                               ? "division by zero"
                               : "the quotient does not fit in 32 bits"};
    case conversion:
        break;
    }
    throw ProgramCheck{Exception::fixed_point_divide, "CVB's result does not fit in 32 bits"};
}

} // namespace callsim::s360
