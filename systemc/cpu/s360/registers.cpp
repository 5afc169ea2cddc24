#include "callsim/cpu/s360/registers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <span>

namespace callsim::s360 {
namespace {

void show_each(std::deque<HeldProbe>& probes, Cycles now, const Word* values) {
    for (HeldProbe& probe : probes) {
        probe.set(now, *values++);
    }
}

} // namespace

GeneralRegisters::GeneralRegisters(const sc_core::sc_module_name& name) : sc_module{name} {
    for (unsigned number = 0; number < count; ++number) {
        probes_.emplace_back(fmt::format("r{}", number).c_str(), 32, "A general register");
    }
}

void GeneralRegisters::show(Cycles now) {
    for (; unshown_ != 0; unshown_ &= unshown_ - 1) {
        const int number = std::countr_zero(unshown_);
        probes_[number].set(now, values_[number]);
    }
}

std::string GeneralRegisters::as_text() const {
    std::string text;
    for (unsigned first = 0; first < count; first += 4) {
        text += fmt::format("{}{:<8}{:08X}", first == 0 ? "" : "\n",
                            fmt::format("r{}-r{}", first, first + 3),
                            fmt::join(std::span{values_}.subspan(first, 4), " "));
    }
    return text;
}

WorkArea::WorkArea(const sc_core::sc_module_name& name) : sc_module{name} {
    for (unsigned number = 0; number < words.size(); ++number) {
        probes_.emplace_back(fmt::format("w{}", number).c_str(), 32,
                             "A word of local store that no program sees");
    }
}

void WorkArea::show(Cycles now) {
    show_each(probes_, now, words.data());
}

WorkingRegisters::WorkingRegisters(const sc_core::sc_module_name& name) : sc_module{name} {
    for (const Shape& shape : shapes) {
        probes_.emplace_back(shape.name, shape.bits, shape.description);
    }
}

void WorkingRegisters::show(Cycles now) {
    show_each(probes_, now, values_.data());
}

void StatusWord::show(Cycles now) {
    value_probe_.set(now, value());
    address_probe_.set(now, address);
    condition_probe_.set(now, condition);
}

} // namespace callsim::s360
