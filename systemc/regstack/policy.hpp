#pragma once

#include "callsim/regstack/config.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

namespace callsim::regstack {

/// What a policy sees: the new window, and the stack once any word in flight has arrived.
struct View {
    unsigned registers;
    unsigned top;
    unsigned bottom;
    unsigned resident;
    WordCount stored;
    WordCount capacity;
    Window window;

    /// The resident words, and the room that the procedure may still grow into.
    [[nodiscard]] unsigned claimed() const { return resident + window.need - window.live; }

    /// The fewest words that must be spilled, and the most that may be.
    [[nodiscard]] unsigned excess() const { return surplus(claimed(), registers); }
    [[nodiscard]] unsigned spillable() const {
        return std::min(surplus(resident, window.live), surplus(capacity, stored));
    }

    /// The fewest words that must be filled, and the most that may be.
    [[nodiscard]] unsigned lack() const { return surplus(window.live, resident); }
    [[nodiscard]] unsigned fillable() const {
        return std::min(surplus(registers, claimed()), stored);
    }

private:
    static unsigned surplus(unsigned have, unsigned want) { return have > want ? have - want : 0; }
};

/// Words to move while the processor waits. One of the two is 0.
struct Move {
    unsigned spill = 0;
    unsigned fill = 0;
};

/// Decides when words move between registers and memory. The unit rejects a move outside the
/// bounds that the view gives. By default a policy moves as little as it can.
class Policy {
public:
    virtual ~Policy() = default;

    virtual Move on_call(const View& view) { return {view.excess(), view.lack()}; }

    /// `saved` is what the matching call spilled; it is 0 after an unwind or a switch.
    virtual Move on_return(const View& view, unsigned /*saved*/) {
        return {view.excess(), view.lack()};
    }

    /// If so, on_idle_bus is asked in each cycle that leaves the bus idle.
    [[nodiscard]] virtual bool works_in_background() const { return false; }

    /// A word to move while the processor goes on. After `none` it is not asked again until the
    /// window has been set.
    virtual Direction on_idle_bus(const View& /*view*/) { return Direction::none; }
};

using PolicyFactory = std::function<std::unique_ptr<Policy>(const Tuning&)>;

struct NamedPolicy {
    std::string name;
    PolicyFactory make;
};

/// The policies that come with the unit.
std::vector<NamedPolicy> standard_policies();

/// Adds a policy, before settings are declared. Throws SettingError if the name is taken.
void register_policy(const std::string& name, PolicyFactory factory);

std::vector<std::string> policy_names();

/// Throws SettingError for an unknown name.
std::unique_ptr<Policy> make_policy(const std::string& name, const Tuning& tuning);

} // namespace callsim::regstack
