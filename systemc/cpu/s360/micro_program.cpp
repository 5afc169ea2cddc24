#include "callsim/cpu/s360/micro_program.hpp"

#include "callsim/cpu/s360/microcode.hpp"
#include "callsim/cpu/s360/order_text.hpp"

#include <fmt/format.h>

namespace callsim::s360 {
namespace {

MicroProgram::Step listed_step(const micro::Routine& routine, const micro::Step& step,
                               unsigned address) {
    MicroProgram::Step listed{
        address, step.label(), {}, fmt::format("{:03X} {:<21}", address, routine.name), {}};
    for (const micro::Order& order : step.orders()) {
        listed.orders.push_back({order.action, micro::link_to(routine, order), text_of(order)});
        if (order.action.unit <= micro::Unit::padding) {
            listed.transfers += (listed.transfers.empty() ? "" : "; ") + listed.orders.back().text;
        }
    }
    return listed;
}

} // namespace

const Plan& plan_of(unsigned opcode) {
    return micro::plans[opcode];
}

const MicroProgram& micro_program() {
    static const MicroProgram program = [] {
        MicroProgram made;
        unsigned address = 0;
        for (const micro::Routine& routine : micro::routines) {
            made.routines.push_back({routine.name, {}});
            for (const micro::Step& step : routine.steps) {
                made.routines.back().steps.push_back(listed_step(routine, step, address++));
            }
        }
        return made;
    }();
    return program;
}

} // namespace callsim::s360
