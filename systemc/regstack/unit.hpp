#pragma once

#include "callsim/regstack/config.hpp"

#include <systemc>

#include <functional>
#include <memory>

namespace callsim::regstack {

/// A register stack at its ports, cycle by cycle: the model, RTL, or the two compared.
class Unit : public sc_core::sc_module {
public:
    [[nodiscard]] virtual Status status() const = 0;

    /// Changes no state.
    virtual Answer answer(const Inputs& inputs, Cycles now) = 0;

    /// Ends cycle `now` with a clock edge.
    virtual void clock(const Inputs& inputs, Cycles now) = 0;

    /// Empties the stack, as the reset pin does.
    virtual void restart() { throw std::logic_error{std::string{name()} + " cannot be reset"}; }

protected:
    explicit Unit(const sc_core::sc_module_name& name) : sc_module{name} {}
};

/// Makes a unit as a child of the module that is under construction.
using UnitFactory = std::function<std::unique_ptr<Unit>(const Config&)>;

} // namespace callsim::regstack
