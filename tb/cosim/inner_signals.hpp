#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace callsim::cosim {

/// A public signal of a Verilated model, or one word of a public array.
struct InnerSignal {
    std::string name; ///< its path below the top module, with _ between the parts
    unsigned width;
    std::function<std::uint64_t()> read; ///< valid while the model lives
};

/// The bytes of a model's variables, by their dotted paths below the top module.
using Members = std::map<std::string, std::span<const std::byte>>;

/// The signals of up to 64 bits in and below a module, which is named by its full path. VPI finds
/// them. It is slow to read them, so those among `members` are read from there.
std::vector<InnerSignal> inner_signals(const std::string& module, const Members& members);

/// The same for a model that has a Verilator of its own.
struct Vpi;
std::vector<InnerSignal> inner_signals(const std::string& module, const Members& members,
                                       const Vpi& vpi);

} // namespace callsim::cosim
