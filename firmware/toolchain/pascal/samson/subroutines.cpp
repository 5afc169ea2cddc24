#include "callsim/toolchain/pascal/samson/subroutines.hpp"

namespace callsim::pascal::samson {
namespace {

/// The null procedure stands for a procedure parameter, and calls all that are passed.
using Graph = std::unordered_map<const Procedure*, std::vector<const Procedure*>>;
using Order = std::vector<const Procedure*>;

Graph call_graph(const Program& program, const Demands& demands) {
    Graph graph{{nullptr, {}}};
    for (const Procedure* procedure : program.procedures) {
        const Demand& demand = demands.at(procedure);
        graph[nullptr].insert(graph[nullptr].end(), demand.passed.begin(), demand.passed.end());
        std::vector<const Procedure*>& callees = graph[procedure];
        for (const Demand::Site& site : demand.calls) {
            callees.push_back(site.callee);
        }
    }
    return graph;
}

/// Adds what `start` reaches and nothing has reached before, each after all that it leads to. A
/// chain of calls may be longer than the host's stack allows for a recursion.
void add_in_postorder(const Graph& graph, const Procedure* start, Subroutines& seen, Order& order) {
    std::vector<std::pair<const Procedure*, std::size_t>> path;
    if (seen.insert(start).second) {
        path.emplace_back(start, 0);
    }
    while (!path.empty()) {
        const std::vector<const Procedure*>& edges = graph.at(path.back().first);
        if (path.back().second == edges.size()) {
            order.push_back(path.back().first);
            path.pop_back();
        } else if (const Procedure* next = edges[path.back().second++]; seen.insert(next).second) {
            path.emplace_back(next, 0);
        }
    }
}

Order callees_first(const Program& program, const Graph& graph) {
    Subroutines seen;
    Order order;
    for (const Procedure* procedure : program.procedures) {
        add_in_postorder(graph, procedure, seen, order);
    }
    return order;
}

/// Kosaraju's algorithm: against the calls, each search finds one strongly connected component.
Subroutines not_recursive(const Graph& graph, const Order& order) {
    Graph callers;
    for (const auto& [caller, callees] : graph) {
        callers.try_emplace(caller);
        for (const Procedure* callee : callees) {
            callers[callee].push_back(caller);
        }
    }
    Subroutines seen{};
    if (std::ranges::count(order, nullptr) == 0) {
        seen.insert(nullptr); // no procedure parameter is ever called
    }
    Subroutines plain;
    for (auto each = order.rbegin(); each != order.rend(); ++each) {
        Order component;
        add_in_postorder(callers, *each, seen, component);
        if (component.size() == 1 && std::ranges::count(graph.at(*each), *each) == 0) {
            plain.insert(*each);
        }
    }
    return plain;
}

PerBank sum_of(PerBank first, const PerBank& second) {
    for (const Bank bank : all_banks) {
        first[bank] += second[bank];
    }
    return first;
}

bool fits(const PerBank& need, const PerBank& registers) {
    return std::ranges::all_of(all_banks, [&](Bank bank) { return need[bank] <= registers[bank]; });
}

void widen(PerBank& need, const PerBank& wanted) {
    for (const Bank bank : all_banks) {
        need[bank] = std::max(need[bank], wanted[bank]);
    }
}

/// From the leaves up, since those are called most and need least.
void keep_those_that_fit(Subroutines& chosen, const Order& order, const Demands& demands,
                         const PerBank& registers) {
    std::unordered_map<const Procedure*, PerBank> needs;
    for (const Procedure* procedure : order) {
        if (procedure == nullptr) {
            continue;
        }
        const Demand& demand = demands.at(procedure);
        PerBank& need = needs[procedure] = demand.need;
        for (const auto& [callee, under] : demand.calls) {
            if (chosen.contains(callee) && fits(sum_of(under, needs.at(callee)), registers)) {
                widen(need, sum_of(under, needs.at(callee)));
            } else {
                chosen.erase(callee);
            }
        }
        need[Bank::address] += demand.for_return_address.value_or(0);
        if (!demand.for_return_address || !fits(need, registers)) {
            chosen.erase(procedure);
        }
    }
}

/// Returns whether it has dropped any, which gives others a new frame to run in.
bool keep_those_with_their_frame(Subroutines& chosen, const Order& order, const Graph& graph) {
    const auto host_of = [&chosen](const Procedure* procedure) {
        while (chosen.contains(procedure)) {
            procedure = procedure->parent;
        }
        return procedure;
    };
    const std::size_t before = chosen.size();
    for (auto caller = order.rbegin(); caller != order.rend(); ++caller) {
        for (const Procedure* callee : graph.at(*caller)) {
            if (chosen.contains(callee) && host_of(callee)->level != 0 &&
                host_of(callee) != host_of(*caller)) {
                chosen.erase(callee);
            }
        }
    }
    return chosen.size() != before;
}

} // namespace

Subroutines choose_subroutines(const Program& program, const Demands& demands,
                               const PerBank& registers) {
    const Graph graph = call_graph(program, demands);
    const Order order = callees_first(program, graph);
    Subroutines chosen = not_recursive(graph, order);
    chosen.erase(nullptr);
    for (const Procedure* passed : graph.at(nullptr)) {
        chosen.erase(passed);
    }
    keep_those_that_fit(chosen, order, demands, registers);
    while (keep_those_with_their_frame(chosen, order, graph)) {
    }
    return chosen;
}

Demands with_subroutines(const Program& program, Demands demands, const Subroutines& subroutines) {
    for (const Procedure* procedure : callees_first(program, call_graph(program, demands))) {
        if (procedure != nullptr) {
            Demand& demand = demands.at(procedure);
            for (const auto& [callee, under] : demand.calls) {
                if (subroutines.contains(callee)) {
                    widen(demand.need, sum_of(under, demands.at(callee).need));
                }
            }
        }
    }
    return demands;
}

} // namespace callsim::pascal::samson
