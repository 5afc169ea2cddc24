#pragma once

#include "callsim/sim/probe.hpp"

namespace callsim::s360 {

/// A probe that passes on only changes, since most registers keep their values in most cycles.
class HeldProbe {
public:
    HeldProbe(const char* name, unsigned width, std::string_view description)
        : probe_{name, width, description} {}

    void set(Cycles now, std::uint64_t value) {
        if (value != shown_ && probe_.is_on()) {
            shown_ = value;
            probe_.set(now, value);
        }
    }

private:
    std::uint64_t shown_ = ~std::uint64_t{0};
    Probe probe_;
};

} // namespace callsim::s360
