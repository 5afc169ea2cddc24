#include "callsim/core/tracing.hpp"

#include "callsim/sim/hierarchy.hpp"
#include "callsim/sim/settings.hpp"
#include "callsim/sim/spelling.hpp"

#include <fmt/format.h>

#include <map>

namespace callsim {
namespace {

/// A trace file samples variables as the kernel's time passes, so this holds each change back until
/// the kernel has reached its cycle.
class Tracer : public ProbeSink {
public:
    static constexpr int characters = 32;

    sc_dt::uint64 number = 0;
    sc_dt::sc_bv<8 * characters> letters;

    explicit Tracer(const Timebase& timebase) : timebase_{timebase} {
        sc_core::sc_spawn_options options;
        options.spawn_method();
        options.dont_initialize();
        options.set_sensitivity(&due_);
        sc_core::sc_spawn([this] { apply_due(); }, sc_core::sc_gen_unique_name("tracer"), &options);
    }

    void set(unsigned probe, Cycles now, std::uint64_t value) override {
        schedule(probe, now, value);
    }
    void set(unsigned probe, Cycles now, std::string_view text) override {
        schedule(probe, now, text);
    }
    void schedule(unsigned /*probe*/, Cycles later, std::uint64_t value) override {
        changes_[later] = {value, {}};
        apply_due();
    }
    void schedule(unsigned /*probe*/, Cycles later, std::string_view text) override {
        changes_[later] = {0, std::string{text.substr(0, characters)}};
        apply_due();
    }

private:
    void apply_due() {
        for (const Cycles now = timebase_.now(); !changes_.empty();
             changes_.erase(changes_.begin())) {
            const auto& [cycle, change] = *changes_.begin();
            if (cycle > now) {
                return timebase_.schedule(due_, cycle);
            }
            number = change.first;
            spell(change.second);
        }
    }

    void spell(const std::string& text) {
        if (text == spelled_) {
            return;
        }
        spelled_ = text;
        letters = 0;
        int low = 8 * static_cast<int>(text.size());
        for (const unsigned char letter : text) {
            low -= 8;
            letters.range(low + 7, low) = unsigned{letter};
        }
    }

    Timebase timebase_;
    std::map<Cycles, std::pair<std::uint64_t, std::string>> changes_;
    std::string spelled_;
    sc_core::sc_event due_;
};

/// The clocks of the nearest modules that have one: above the probe, or else beside it.
const Timebase& timebase_of(const Probe& probe) {
    std::vector<Timed*> near;
    for (const auto* above = probe.get_parent_object(); above != nullptr && near.empty();
         above = above->get_parent_object()) {
        if (const auto* timed = dynamic_cast<const Timed*>(above)) {
            return timed->cycle_length();
        }
        near = find_all<Timed>(*above);
    }
    if (near.empty()) {
        near = find_all<Timed>(sc_core::sc_get_top_level_objects());
    }
    const auto differs = [&near](const Timed* timed) {
        return timed->cycle_length().period() != near.front()->cycle_length().period();
    };
    if (near.empty() || std::ranges::any_of(near, differs)) {
        throw SettingError{
            fmt::format("the clock of {} is not known; give sc_trace its Timebase", probe.name())};
    }
    return near.front()->cycle_length();
}

} // namespace

Probe& find_probe(const sc_core::sc_object& module, std::string_view name) {
    std::vector<std::string> names;
    for (Probe* probe : find_all<Probe>(module)) {
        if (names.emplace_back(name_below(module, *probe)) == name) {
            return *probe;
        }
    }
    throw SettingError{fmt::format("{} has no probe \"{}\"; did you mean \"{}\"?", module.name(),
                                   name, closest_name(name, names))};
}

void sc_trace(sc_core::sc_trace_file* file, Probe& probe, const std::string& name) {
    sc_trace(file, probe, name, timebase_of(probe));
}

void sc_trace(sc_core::sc_trace_file* file, Probe& probe, const std::string& name,
              const Timebase& timebase) {
    if (sc_core::sc_start_of_simulation_invoked()) {
        throw std::logic_error{name + " must be traced before the simulation starts"};
    }
    const sc_core::sc_object* top = &probe;
    while (top->get_parent_object() != nullptr) {
        top = top->get_parent_object();
    }
    if (!probe.is_on()) {
        turn_probes_on(*top);
    }
    if (probe.tracer() == nullptr) {
        probe.set_tracer(std::make_shared<Tracer>(timebase));
    }
    const auto& tracer = dynamic_cast<const Tracer&>(*probe.tracer());
    if (probe.width() == Probe::text) {
        sc_core::sc_trace(file, tracer.letters, name);
    } else {
        sc_core::sc_trace(file, tracer.number, name, static_cast<int>(probe.width()));
    }
}

void trace_probes(sc_core::sc_trace_file* file, const sc_core::sc_object& module) {
    for (Probe* probe : find_all<Probe>(module)) {
        sc_trace(file, *probe, probe->name());
    }
}

} // namespace callsim
