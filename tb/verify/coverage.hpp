#pragma once

#include "callsim/cosim/comparison.hpp"
#include "callsim/regstack/config.hpp"

#include <map>
#include <string>
#include <vector>

namespace callsim::verify {

/// How often each point was reached, by name.
using Counts = std::map<std::string, std::uint64_t>;

/// Counts the situations that the contract singles out, as they show at the ports.
class FunctionalCoverage {
public:
    FunctionalCoverage();

    void begin_session(unsigned registers, regstack::Design design = regstack::Design::plain);

    /// The inputs have the numbers of the registers that this cycle reads.
    void sample(const regstack::Inputs& inputs, const cosim::Outputs& outputs);

    /// The points of the pipeline are listed only if that design has had a session.
    [[nodiscard]] Counts counts() const;

private:
    std::vector<std::uint64_t> hits_;
    unsigned registers_ = 0;
    unsigned bottom_ = 0;
    bool is_pipelined_ = false;
    bool lists_pipeline_ = false;
    regstack::Inputs last_inputs_;
    cosim::Outputs last_outputs_;
};

} // namespace callsim::verify
