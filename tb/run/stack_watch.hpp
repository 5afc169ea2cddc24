#pragma once

#include "callsim/observe/stack/stack_reader.hpp"
#include "callsim/run/procedure_names.hpp"
#include "callsim/run/simulation.hpp"

#include <set>

namespace callsim {

struct StackRequest {
    /// Each is a cycle, or a procedure with an optional ":N" for its Nth entry.
    std::vector<std::string> moments{};
    std::size_t frames = 6;
};

/// Prints the stack view at the moments that a user asked for, and after a fault.
class StackWatch {
public:
    using Printer = std::function<void(const std::string&)>;

    /// Throws InputError for a moment that names nothing.
    StackWatch(Simulation& simulation, const StackRequest& request, Printer print);

    /// Like Simulation::run.
    Stop run(Cycles limit, const Simulation::Heartbeat& heartbeat);

    /// The frames after a fault, and a line for each moment that never came.
    [[nodiscard]] std::string last_words(const Stop& stop) const;

private:
    void add_moment(const std::string& moment);
    void note_cycle(Cycles now, Address next);
    void note_entry(const ControlEvent& event);
    [[nodiscard]] std::string view(const std::string& when, Address pc) const;

    Simulation& simulation_;
    stack::StackReader reader_;
    std::size_t frames_;
    Printer print_;
    std::set<Cycles> cycles_;
    std::vector<ProcedureEntry> entries_;
};

} // namespace callsim
