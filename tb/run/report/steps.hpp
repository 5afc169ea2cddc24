#pragma once

#include "callsim/observe/stack/stack_reader.hpp"
#include "callsim/run/simulation.hpp"

#include <map>
#include <unordered_set>

namespace callsim::report {

/// A procedure's name, as a page has it.
std::string brief_name(const std::string& name);

/// The stack after each of some steps in a row. It is kept as JSON text, since a tree of it all is
/// slow to build and to free.
class Passage {
public:
    /// With room for so many steps and bytes.
    Passage(std::string_view purpose, Cycles from, std::size_t steps, std::size_t bytes)
        : purpose_{purpose}, from_{from}, most_steps_{steps}, most_bytes_{bytes} {}

    [[nodiscard]] bool is_full() const { return is_full_; }
    [[nodiscard]] bool wants(Cycles cycle) const { return !is_full_ && cycle >= from_; }
    /// Whether it has every step from one cycle to another.
    [[nodiscard]] bool covers(Cycles from, Cycles to) const {
        return from >= from_ && (!is_full_ || to <= last_);
    }

    /// The number counts the run's steps from 1.
    void add(std::uint64_t number, Cycles cycle, std::string_view kind,
             const stack::StackView& view, Radix radix);

    [[nodiscard]] std::string json() const;

private:
    std::string_view purpose_;
    Cycles from_;
    std::size_t most_steps_;
    std::size_t most_bytes_;
    std::map<std::string, std::size_t> frame_places_; ///< the outer frames seldom change
    std::string frames_;
    std::string steps_;
    std::size_t count_ = 0;
    Cycles last_ = 0;
    bool is_full_ = false;
};

/// Follows a run's steps: the calls and returns between its own procedures, and its switches.
class Steps {
public:
    using Listener = std::function<void(const ControlEvent&)>;

    /// Make it before the run starts.
    Steps(Simulation& simulation, std::vector<Passage> passages, Listener listener = {});

    /// A passage that starts wherever the reader is sent, with less room than a run's first.
    static Passage later_passage(std::string_view purpose, Cycles from);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    [[nodiscard]] const std::vector<Passage>& passages() const { return passages_; }

    /// One step, of the stack as the run left it.
    [[nodiscard]] Passage at_fault(const Stop& stop) const;

private:
    void note(const ControlEvent& event);
    bool is_own(CallStack::Index procedure);

    Simulation& simulation_;
    stack::StackReader reader_;
    std::vector<Passage> passages_;
    Listener listener_;
    std::unordered_set<Address> library_; ///< a compiler's own routines, which are stepped over
    std::vector<bool> are_own_;           ///< by procedure
    CallStack::Index last_running_;
    std::size_t last_depth_ = 0;
    std::uint64_t count_ = 0;
};

} // namespace callsim::report
