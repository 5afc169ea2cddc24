#pragma once

#include "callsim/cpu/s360/held_probe.hpp"
#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/sim/counter.hpp"

namespace callsim::s360 {

/// Counts the addresses that are formed, and keeps the parts of the latest for the waves. Base and
/// displacement are added in one step, and an index in a second.
class AddressAdder : public sc_core::sc_module {
public:
    explicit AddressAdder(const sc_core::sc_module_name& name) : sc_module{name} {}

    Word add_base(unsigned number, Word base, Word displacement) {
        base_register_ = number;
        base_ = base;
        displacement_ = displacement;
        index_ = 0;
        ++addresses_;
        return sum();
    }

    Word add_index(Word index) {
        index_ = index;
        ++indexed_;
        return sum();
    }

    void show(Cycles now) {
        base_register_probe_.set(now, base_register_);
        base_probe_.set(now, base_);
        index_probe_.set(now, index_);
        displacement_probe_.set(now, displacement_);
        sum_probe_.set(now, sum());
    }

private:
    [[nodiscard]] Word sum() const { return (base_ + displacement_ + index_) & address_mask; }

    unsigned base_register_ = 0;
    Word base_ = 0;
    Word index_ = 0;
    Word displacement_ = 0;

    Counter addresses_{"addresses"};
    Counter indexed_{"indexed"};
    HeldProbe base_register_probe_{"base_register", 4, "The number of the base register"};
    HeldProbe base_probe_{"base", 32, "The base address"};
    HeldProbe index_probe_{"index", 32, "The index"};
    HeldProbe displacement_probe_{"displacement", 12, "The displacement"};
    HeldProbe sum_probe_{"address", 24, "Their sum"};
};

} // namespace callsim::s360
