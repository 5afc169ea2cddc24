#include "callsim/cpu/s360/interruption.hpp"

#include <fmt/format.h>

namespace callsim::s360 {

std::string ProgramCheck::describe() const {
    constexpr auto names = std::to_array<std::string_view>(
        {"operation", "privileged-operation", "execute", "protection", "addressing",
         "specification", "data", "fixed-point-overflow", "fixed-point-divide", "decimal-overflow",
         "decimal-divide"});
    const auto code = static_cast<unsigned>(exception);
    return fmt::format("{} exception (S0C{:X}){}{}", names.at(code - 1), code,
                       detail.empty() ? "" : ": ", detail);
}

void raise_addressing(Word address) {
    throw ProgramCheck{Exception::addressing,
                       fmt::format("there is no storage at {:06X}", address)};
}

void raise_protection(Word address) {
    throw ProgramCheck{Exception::protection,
                       fmt::format("the key of {:06X} is not the PSW's", address)};
}

void raise_boundary(Word address, unsigned size) {
    const char* unit = size == 2 ? "halfword" : size == 4 ? "word" : "doubleword";
    throw ProgramCheck{
        Exception::specification,
        fmt::format("{:06X} is not on a {} boundary, which System/360 requires", address, unit)};
}

void raise_odd_register(unsigned number) {
    throw ProgramCheck{Exception::specification,
                       fmt::format("a register pair cannot start at r{}, which is odd", number)};
}

void raise_operation(unsigned opcode) {
    const bool is_floating = (opcode & 0xA0) == 0x20;
    throw ProgramCheck{Exception::operation,
                       fmt::format("opcode {:02X} {}", opcode,
                                   is_floating ? "is for floating point, which is not modelled"
                                               : "is no System/360 instruction")};
}

} // namespace callsim::s360
