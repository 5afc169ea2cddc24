#pragma once

#include <stdexcept>

namespace callsim::samson {

/// The guest has done what the machine cannot go on from. It ends the run.
class Fault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace callsim::samson
