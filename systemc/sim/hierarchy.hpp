#pragma once

#include <systemc>

#include <string>
#include <vector>

namespace callsim {

/// Every object of a type below a module, such as its counters or probes, in order of creation.
template <typename Object>
std::vector<Object*> find_all(const sc_core::sc_object& root) {
    std::vector<Object*> found;
    for (sc_core::sc_object* child : root.get_child_objects()) {
        if (auto* object = dynamic_cast<Object*>(child)) {
            found.push_back(object);
        }
        const std::vector<Object*> below = find_all<Object>(*child);
        found.insert(found.end(), below.begin(), below.end());
    }
    return found;
}

/// While it lives, new objects become children of a module whose constructor has ended.
class Scope {
public:
    explicit Scope(sc_core::sc_module& module);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

#if IEEE_1666_SYSTEMC >= 202301L
private:
    sc_core::sc_hierarchy_scope scope_;
#else
    ~Scope();
#endif
};

/// An object's dotted name below a module.
std::string name_below(const sc_core::sc_object& root, const sc_core::sc_object& object);

} // namespace callsim
