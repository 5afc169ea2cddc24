#include "callsim/run/figures.hpp"

#include "callsim/sim/hierarchy.hpp"

namespace callsim {

RunFigures figures_of(const Simulation& simulation) {
    if (simulation.region() != nullptr) {
        return simulation.region()->figures();
    }
    const Processor& cpu = simulation.processor();
    RunFigures figures{
        Readings::now(cpu, find_all<Counter>(simulation.board()), simulation.call_costs()),
        cpu.account(), simulation.calls().profile(cpu.cycles())};
    if (simulation.causes()) {
        figures.accounts = simulation.causes()->accounts();
    }
    return figures;
}

} // namespace callsim
