#pragma once

#include <systemc>

#include <string>
#include <vector>

namespace callsim {

/// Every object of a type among some objects and below them, in order of creation.
template <typename Object>
std::vector<Object*> find_all(const std::vector<sc_core::sc_object*>& objects) {
    std::vector<Object*> found;
    for (sc_core::sc_object* each : objects) {
        if (auto* object = dynamic_cast<Object*>(each)) {
            found.push_back(object);
        }
        const std::vector<Object*> below = find_all<Object>(each->get_child_objects());
        found.insert(found.end(), below.begin(), below.end());
    }
    return found;
}

/// Those below a module, such as its counters or probes.
template <typename Object>
std::vector<Object*> find_all(const sc_core::sc_object& root) {
    return find_all<Object>(root.get_child_objects());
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
