#include "callsim/core/core.hpp"

#include "callsim/bus/router.hpp"
#include "callsim/core/bus_master.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/sim/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace callsim {
namespace {

bool is_bound_to(const Processor& cpu, const Router& router) {
    for (tlm::tlm_initiator_socket<>* socket : find_all<tlm::tlm_initiator_socket<>>(cpu)) {
        for (tlm::tlm_target_socket<>* target : find_all<tlm::tlm_target_socket<>>(router)) {
            if (socket->get_interface() == target->get_interface()) {
                return true;
            }
        }
    }
    return false;
}

/// A router takes no time and keeps no lock, so two processors on one would lose updates unseen.
void warn_of_shared_router(const Processor& cpu) {
    const auto& everything = sc_core::sc_get_top_level_objects();
    for (const Processor* earlier : find_all<Processor>(everything)) {
        if (earlier == &cpu) {
            return;
        }
        for (const Router* router : find_all<Router>(everything)) {
            if (is_bound_to(cpu, *router) && is_bound_to(*earlier, *router)) {
                const std::string message = fmt::format(
                    "{} and {} share {} with no bus between, so their locked instructions are not "
                    "atomic; use MemorySystem::add_processor",
                    earlier->name(), cpu.name(), router->name());
                SC_REPORT_WARNING("callsim/lock", message.c_str());
                return;
            }
        }
    }
}

} // namespace

Core::Core(const sc_core::sc_module_name& name, const RunAhead::Config& clock)
    : Processor{name, clock} {
    timeline().clock().wake_on(reset_asserted_);
    SC_THREAD(live);
}

void Core::set_reset(bool is_asserted) {
    if (std::exchange(is_in_reset_, is_asserted) == is_asserted) {
        return;
    }
    if (is_asserted) {
        timeline().clock().abandon();
    }
    if (sc_core::sc_start_of_simulation_invoked()) {
        (is_asserted ? reset_asserted_ : reset_released_).notify(sc_core::SC_ZERO_TIME);
    }
}

void Core::live() {
    warn_of_shared_router(*this);
    while (true) {
        timeline().open_account(never);
        while (is_in_reset_) {
            wait(reset_released_);
        }
        run_until_reset();
        restore();
    }
}

void Core::run_until_reset() {
    RunAhead& clock = timeline().clock();
    try {
        clock.start_afresh();
        for (ResetState* state : find_all<ResetState>(*this)) {
            state->save();
        }
        timeline().open_account(clock.now());
        run();
        release_bus();
        while (true) {
            clock.sleep_until(reset_asserted_);
        }
    } catch (const RunAhead::Abandoned&) {
        // The caller goes on: the thread must not yield while an exception is live.
    }
}

void Core::run() {
    Stop stop = execute();
    end_run(std::move(stop), closing_account());
}

/// A fault or a reset can come between a locked read and its write.
void Core::release_bus() {
    for (BusMaster* master : find_all<BusMaster>(*this)) {
        master->port.unlock();
    }
}

void Core::restore() {
    release_bus();
    forget_stop();
    for (ResetState* state : find_all<ResetState>(*this)) {
        state->restore();
    }
    for (Counter* counter : find_all<Counter>(*this)) {
        counter->clear();
    }
    on_reset(std::max(timeline().now(), timebase().now()));
}

const InterruptInput& Core::connect_interrupt(InterruptLine& line, std::string_view input,
                                              Address vector) {
    const std::span<const InterruptInput> inputs = interrupt_inputs();
    if (inputs.empty()) {
        throw SettingError{fmt::format("{} has no interrupt inputs", name())};
    }
    const auto found = std::ranges::find(inputs, input, &InterruptInput::name);
    if (found == inputs.end()) {
        std::vector<std::string_view> names(inputs.size());
        std::ranges::transform(inputs, names.begin(), &InterruptInput::name);
        throw SettingError{fmt::format("{} has no interrupt input \"{}\"; it has {}", name(), input,
                                       fmt::join(names, ", "))};
    }
    const auto refuse = [&](const std::string& flaw) {
        throw SettingError{fmt::format("the interrupt input \"{}\" of {} {}", input, name(), flaw)};
    };
    if (vector > found->largest_vector || vector % found->vector_step != 0) {
        refuse(found->largest_vector == 0
                   ? "takes no vector"
                   : fmt::format("takes a multiple of {} up to {} as its vector, not {}",
                                 found->vector_step, found->largest_vector, vector));
    }
    if (!found->takes_many && std::ranges::count(wired_, &*found) != 0) {
        refuse("takes only one line");
    }
    wired_.push_back(&*found);
    wire(line, static_cast<std::size_t>(found - inputs.begin()), vector);
    return *found;
}

bool Core::is_alone() {
    return find_all<Processor>(sc_core::sc_get_top_level_objects()).size() == 1;
}

} // namespace callsim
