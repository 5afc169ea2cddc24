#include "callsim/run/trigger.hpp"

#include "callsim/core/bus_master.hpp"
#include "callsim/observe/signal_names.hpp"
#include "callsim/regstack/spill_engine.hpp"
#include "callsim/run/recordings.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim {
namespace {

/// The least that has to be on for a probe to be kept up to date.
const sc_core::sc_object& unit_around(const Probe& probe) {
    for (const auto* above = probe.get_parent_object(); above != nullptr;
         above = above->get_parent_object()) {
        if (dynamic_cast<const BusMaster*>(above) != nullptr ||
            dynamic_cast<const Processor*>(above) != nullptr) {
            return *above;
        }
    }
    return *probe.get_parent_object();
}

} // namespace

Trigger::Trigger(Simulation& simulation, const std::string& event)
    : simulation_{simulation}, event_{event} {
    const std::size_t colon = event.find(':');
    const std::string kind = upper_case(event.substr(0, colon));
    const std::string rest = colon == std::string::npos ? "" : event.substr(colon + 1);
    if (const std::size_t equals = event.find('='); equals != std::string::npos) {
        watch_signal(event.substr(0, equals), event.substr(equals + 1));
    } else if (kind == "CALL" && !rest.empty()) {
        watch_calls(rest);
    } else if (kind == "PC" && !rest.empty()) {
        watch_pc(address_of(simulation.program(), rest, "label"));
    } else if (kind == "WRITE" && !rest.empty()) {
        watch_writes(address_of(simulation.program(), rest, "label"));
    } else if (upper_case(event) == "SPILL") {
        watch_spills();
    } else if (upper_case(event) == "FAULT") {
        at_end_ = [this](const Stop& stop) {
            if (stop.reason == Stop::Reason::fault || stop.reason == Stop::Reason::mismatch) {
                fire(simulation_.processor().cycles());
            }
        };
    } else {
        refuse("an event is call:NAME[:COUNT], pc:ADDRESS, write:ADDRESS, spill, fault or "
               "SIGNAL=VALUE");
    }
}

void Trigger::refuse(const std::string& flaw) const {
    throw InputError{fmt::format("callsim: error: --wave-when {}: {}", quote(event_), flaw)};
}

void Trigger::watch_calls(const std::string& entry) {
    ProcedureEntry& counted = entry_.emplace(simulation_.program(), entry, "--wave-when");
    if (counted.has_come()) {
        return fire(0);
    }
    simulation_.processor().control.listen([this, &counted](const ControlEvent& event) {
        if (counted.comes_with(event)) {
            fire(event.cycle);
        }
    });
}

void Trigger::watch_pc(Address address) {
    Processor& cpu = simulation_.processor();
    if (address == simulation_.program().entry()) {
        return fire(0);
    }
    cpu.executed.listen([this, address](const Execution& done) {
        last_retirement_ = done.end;
        if (done.pc == address) {
            fire(done.start);
        }
    });
    // On samson a procedure's address is that of its header, which is no instruction.
    cpu.control.listen([this, address](const ControlEvent& event) {
        if (event.kind == ControlEvent::Kind::call && event.target == address) {
            fire(event.cycle);
        }
    });
    // The instruction in which a run stops may never end.
    at_end_ = [this, address](const Stop& stop) {
        if (stop.pc == address) {
            fire(last_retirement_);
        }
    };
}

void Trigger::watch_writes(Address address) {
    for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(simulation_.board())) {
        tap->listen([this, address](const Transfer& transfer) {
            if (transfer.kind == Transfer::Kind::write &&
                address - transfer.address < transfer.size) {
                fire(transfer.start);
            }
        });
    }
}

void Trigger::watch_spills() {
    const auto engines = find_all<regstack::SpillEngine>(simulation_.board());
    if (engines.empty()) {
        refuse(fmt::format("{} has no register stack", simulation_.program().machine->name));
    }
    for (regstack::SpillEngine* engine : engines) {
        engine->transfers.listen([this](const Transfer& transfer) {
            if (transfer.kind == Transfer::Kind::write) {
                fire(transfer.start);
            }
        });
    }
}

void Trigger::watch_signal(const std::string& name, const std::string& value) {
    Board& board = simulation_.board();
    const WaveSignal signal = find_signal(board, name);
    const std::optional<std::uint64_t> number = parse_number(value);
    if (signal.width == Probe::text) {
        is_sought_ = [wanted = upper_case(value)](const ProbeHistory::Level& level) {
            return level.text.size() == wanted.size() && upper_case(level.text) == wanted;
        };
    } else if (!number || (*number >> (signal.width - 1)) > 1) {
        refuse(fmt::format("{} takes a number of {} bit{}, in decimal, 0x or 0o", signal.name,
                           signal.width, signal.width == 1 ? "" : "s"));
    } else if (signal.probe == nullptr) {
        // The clock has both its values in every cycle.
        at_end_ = [this, cycle = signal.width == 1 ? 0 : *number](const Stop&) {
            if (cycle <= simulation_.processor().cycles()) {
                fire(cycle);
            }
        };
        return;
    } else {
        is_sought_ = [wanted = Bits{*number}](const ProbeHistory::Level& level) {
            return level.bits == wanted;
        };
    }
    history_.emplace(*signal.probe);
    if (signal.probe == &board.procedure || signal.probe == &board.call_depth) {
        show_procedures(simulation_);
    } else {
        turn_probes_on(unit_around(*signal.probe));
    }
    at_end_ = [this](const Stop&) { search_history(never); };
}

void Trigger::search_history(Cycles end) {
    if (history_) {
        history_->take_until(end, [this](Cycles cycle, const ProbeHistory::Level& level) {
            if (!cycle_ && is_sought_(level)) {
                fire(cycle);
            }
        });
    }
}

void Trigger::keep_up(Cycles now) {
    const bool was_waiting = !cycle_;
    search_history(now);
    if (was_waiting && cycle_) {
        set_probes_asleep(simulation_.board(), true);
    }
}

void Trigger::finish(const Stop& stop) {
    if (at_end_) {
        at_end_(stop);
    }
}

std::string Trigger::miss() const {
    return fmt::format("{} never happened{}", event_,
                       entry_ ? fmt::format("; the calls of {} were {}", entry_->name, entry_->seen)
                              : "");
}

} // namespace callsim
