#include "callsim/cpu/samson/alu.hpp"

#include "callsim/cpu/samson/fault.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim::samson {

void Alu::overflow(const char* operation) const {
    throw Fault{fmt::format("integer overflow in {} {} {}", static_cast<std::int32_t>(a_),
                            operation, static_cast<std::int32_t>(b_))};
}

std::int64_t Alu::divisor(std::int64_t value, bool must_be_positive) {
    if (value == 0) {
        throw Fault{"division by zero"};
    }
    if (value < 0 && must_be_positive) {
        throw Fault{fmt::format("the modulus {} is negative", value)};
    }
    return value;
}

bool Alu::show_probes(Cycles now) {
    if (!std::exchange(is_fresh_, false)) {
        return false;
    }
    a_probe_.set(now, a_);
    b_probe_.set(now, b_);
    result_probe_.set(now, result_);
    return true;
}

std::string Alu::show(Cycles now) {
    return show_probes(now) ? fmt::format("alu({:08X}, {:08X})={:08X}", a_, b_, result_) : "";
}

} // namespace callsim::samson
