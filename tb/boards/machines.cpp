#include "callsim/boards/machines.hpp"

#include "callsim/boards/i8086/machine.hpp"
#include "callsim/boards/pdp11/machine.hpp"
#include "callsim/boards/s360/machine.hpp"
#include "callsim/boards/samson/machine.hpp"
#include "callsim/boards/x86/machine.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace callsim {

std::string Radix::operator()(std::uint64_t value) const {
    return is_octal ? fmt::format("{:0{}o}", value, digits) : fmt::format("{:0{}X}", value, digits);
}

std::span<const Machine> machines() {
    static const std::vector<Machine> all = {
        pdp11::machine(), samson::machine(), s360::machine(),
        i8086::machine(), x86::machine_32(), x86::machine_64(),
    };
    return all;
}

const Machine& find_machine(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Machine& machine : machines()) {
        if (machine.name == name) {
            return machine;
        }
        names.push_back(machine.name);
    }
    throw InputError{fmt::format("callsim: error: unknown machine \"{}\"; the machines are {}",
                                 name, fmt::join(names, ", "))};
}

} // namespace callsim
