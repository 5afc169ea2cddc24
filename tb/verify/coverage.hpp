#pragma once

#include "callsim/cosim/comparison.hpp"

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

    void begin_session(unsigned registers);
    void sample(const regstack::Inputs& inputs, const cosim::Outputs& outputs);

    [[nodiscard]] Counts counts() const;

private:
    std::vector<std::uint64_t> hits_;
    unsigned registers_ = 0;
    unsigned bottom_ = 0;
};

} // namespace callsim::verify
