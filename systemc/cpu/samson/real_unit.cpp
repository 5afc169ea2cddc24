#include "callsim/cpu/samson/real_unit.hpp"

#include "callsim/cpu/samson/fault.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <utility>

namespace callsim::samson {
namespace {

std::uint64_t finite_bits(double value) {
    if (!std::isfinite(value)) {
        throw Fault{"real overflow: the result is not a finite number"};
    }
    return std::bit_cast<std::uint64_t>(value);
}

std::uint64_t integer(double whole) {
    using Limits = std::numeric_limits<std::int32_t>;
    if (std::isnan(whole) || whole < Limits::min() || whole > Limits::max()) {
        throw Fault{fmt::format("integer overflow: {} does not fit in 32 bits", whole)};
    }
    return static_cast<Word>(static_cast<std::int32_t>(whole));
}

std::uint64_t evaluate(RealUnit::Function function, std::uint64_t a, std::uint64_t b) {
    using Function = RealUnit::Function;
    const auto x = std::bit_cast<double>(a);
    const auto y = std::bit_cast<double>(b);
    switch (function) {
    case Function::add:
        return finite_bits(x + y);
    case Function::subtract:
        return finite_bits(x - y);
    case Function::multiply:
        return finite_bits(x * y);
    case Function::divide:
        return y != 0 ? finite_bits(x / y) : throw Fault{"division by zero"};
    case Function::negate:
        return finite_bits(-x);
    case Function::absolute:
        return finite_bits(std::fabs(x));
    case Function::square_root:
        return x < 0 ? throw Fault{fmt::format("square root of {}", x)} : finite_bits(std::sqrt(x));
    case Function::order:
        return static_cast<Word>((x > y) - (x < y));
    case Function::from_integer:
        return finite_bits(static_cast<std::int32_t>(a));
    case Function::truncate:
        return integer(std::trunc(x));
    case Function::round:
        return integer(std::round(x));
    }
    return 0;
}

} // namespace

std::uint64_t RealUnit::operate(Function function, std::uint64_t a, std::uint64_t b) {
    a_ = a;
    b_ = b;
    is_fresh_ = true;
    return result_ = evaluate(function, a, b);
}

bool RealUnit::show_probes(Cycles now) {
    if (!std::exchange(is_fresh_, false)) {
        return false;
    }
    a_probe_.set(now, a_);
    b_probe_.set(now, b_);
    result_probe_.set(now, result_);
    return true;
}

std::string RealUnit::show(Cycles now) {
    return show_probes(now) ? fmt::format("real({:016X}, {:016X})={:016X}", a_, b_, result_) : "";
}

} // namespace callsim::samson
