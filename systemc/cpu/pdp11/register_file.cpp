#include "callsim/cpu/pdp11/register_file.hpp"

#include <utility>

namespace callsim::pdp11 {

RegisterFile::RegisterFile(const sc_core::sc_module_name& name) : sc_module{name} {
    for (unsigned index = 0; index < names.size(); ++index) {
        probes_.emplace_back(names[index].data(), 16,
                             index <= psw_register ? "A register" : "A latch of the micro-program");
    }
    shown_.fill(-1);
    // As the start-up code of a VM1 board leaves it: interrupts masked, after a move of zero.
    values_[psw_register] = 0340 | zero_bit;
}

void RegisterFile::show(Cycles now) {
    if (!probes_.front().is_on()) {
        return;
    }
    for (unsigned index = 0; index < values_.size(); ++index) {
        if (std::exchange(shown_[index], values_[index]) != values_[index]) {
            probes_[index].set(now, values_[index]);
        }
    }
}

} // namespace callsim::pdp11
