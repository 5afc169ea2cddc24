#include "callsim/sim/hierarchy.hpp"

#include <cstring>

namespace callsim {

// For SystemC 2.3, Scope is in kernel.cpp.
#if IEEE_1666_SYSTEMC >= 202301L
namespace {

/// The standard gives a module's scope to the classes derived from sc_module.
struct ScopedModule : sc_core::sc_module {
    static sc_core::sc_hierarchy_scope scope_of(sc_module& module) {
        return (module.*&ScopedModule::get_hierarchy_scope)();
    }
};

} // namespace

Scope::Scope(sc_core::sc_module& module) : scope_{ScopedModule::scope_of(module)} {}
#endif

std::string name_below(const sc_core::sc_object& root, const sc_core::sc_object& object) {
    return object.name() + std::strlen(root.name()) + 1;
}

} // namespace callsim
