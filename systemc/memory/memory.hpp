#pragma once

#include "callsim/bus/target.hpp"

#include <cstdlib>
#include <memory>

namespace callsim {

/// Static RAM or ROM with fixed wait states, full of zeros at first. The host commits only the
/// pages that are touched. ROM answers a write with an error, and is filled by debug transport.
class Memory : public Target {
public:
    enum class Kind { ram, rom };

    Memory(const sc_core::sc_module_name& name, Address size, const Timing& timing,
           Kind kind = Kind::ram);

private:
    void read(Address offset, std::span<unsigned char> bytes, Cycles now) override;
    bool write(Address offset, std::span<const unsigned char> bytes, Cycles now) override;
    std::span<unsigned char> storage() override { return {bytes_.get(), size()}; }
    [[nodiscard]] bool is_read_only() const override { return kind_ == Kind::rom; }

    std::unique_ptr<unsigned char, decltype(&std::free)> bytes_;
    Kind kind_;
};

} // namespace callsim
