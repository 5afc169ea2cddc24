#include "callsim/sim/hierarchy.hpp"

#include <cstring>

namespace callsim {

std::string name_below(const sc_core::sc_object& root, const sc_core::sc_object& object) {
    return object.name() + std::strlen(root.name()) + 1;
}

} // namespace callsim
