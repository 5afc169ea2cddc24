#pragma once

#include "callsim/bus/target.hpp"

namespace callsim {

/// A device made of 16-bit little-endian registers, which may also be written a byte at a time.
class RegisterBlock : public Target {
public:
    /// The bus's reset line.
    virtual void initialise(Cycles /*now*/) {}

protected:
    struct Write {
        std::uint16_t bits;
        std::uint16_t lanes; ///< the bits that the write covers

        [[nodiscard]] std::uint16_t over(std::uint16_t old) const { return (old & ~lanes) | bits; }
    };

    RegisterBlock(const sc_core::sc_module_name& name, unsigned registers, const Timing& timing)
        : Target{name, Address{2} * registers, timing} {}

    virtual std::uint16_t read_register(unsigned index, Cycles now) = 0;
    virtual void write_register(unsigned index, Write write, Cycles now) = 0;

private:
    void read(Address offset, std::span<unsigned char> bytes, Cycles now) override;
    bool write(Address offset, std::span<const unsigned char> bytes, Cycles now) override;
};

} // namespace callsim
