#include "callsim/observe/signal_names.hpp"

#include "callsim/sim/hierarchy.hpp"
#include "callsim/sim/spelling.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>

namespace callsim {
namespace {

std::vector<WaveSignal> signals_below(const sc_core::sc_object& root) {
    const std::string top = std::string{root.basename()} + ".";
    std::vector<WaveSignal> signals{
        {top + "clk", 1, "The clock, which rises as each cycle begins", nullptr},
        {top + "cycle", cycle_number_bits, "The cycle's number", nullptr}};
    for (Probe* probe : find_all<Probe>(root)) {
        signals.push_back(
            {top + name_below(root, *probe), probe->width(), probe->description(), probe});
    }
    return signals;
}

/// Without blanks around it, or the "[15:0]" that a viewer puts after a name.
std::string bare_name(std::string name) {
    name.erase(0, name.find_first_not_of(" \t"));
    name.erase(name.find_last_not_of(" \t") + 1);
    return name.ends_with(":0]") ? name.substr(0, name.rfind('[')) : name;
}

bool has_parts(const WaveSignal& signal, const std::string& pattern) {
    return fnmatch(("*." + pattern + ".*").c_str(), ("." + signal.name + ".").c_str(),
                   FNM_CASEFOLD) == 0;
}

[[noreturn]] void refuse_signal(const sc_core::sc_object& root, const std::string& typed) {
    // What was typed may leave out any of the first parts.
    std::vector<std::string> endings;
    for (const WaveSignal& signal : signals_below(root)) {
        for (std::size_t dot = signal.name.size(); dot != std::string::npos;) {
            dot = signal.name.rfind('.', dot - 1);
            endings.push_back(signal.name.substr(dot + 1));
        }
    }
    throw InputError{fmt::format("callsim: error: no signal matches {}; did you mean \"{}\"? "
                                 "\"callsim signals\" lists them",
                                 quote(typed), closest_name(typed.substr(0, 80), endings))};
}

} // namespace

std::vector<WaveSignal> pick_signals(const sc_core::sc_object& root,
                                     const std::vector<std::string>& patterns) {
    std::vector<WaveSignal> signals = signals_below(root);
    std::vector<std::string> bare;
    for (const std::string& pattern : patterns) {
        bare.push_back(bare_name(pattern));
        if (std::ranges::none_of(
                signals, [&bare](const auto& signal) { return has_parts(signal, bare.back()); })) {
            refuse_signal(root, pattern);
        }
    }
    std::erase_if(signals, [&bare](const WaveSignal& signal) {
        return !bare.empty() && std::ranges::none_of(bare, [&signal](const std::string& pattern) {
            return has_parts(signal, pattern);
        });
    });
    return signals;
}

WaveSignal find_signal(const sc_core::sc_object& root, const std::string& name) {
    const std::string ending = upper_case("." + bare_name(name));
    std::vector<WaveSignal> found = signals_below(root);
    std::erase_if(found, [&ending](const WaveSignal& signal) {
        return !upper_case("." + signal.name).ends_with(ending);
    });
    if (found.empty()) {
        refuse_signal(root, name);
    }
    std::vector<std::string_view> names;
    for (const WaveSignal& signal : found) {
        if (found.size() == 1 || upper_case(signal.name) == upper_case(root.basename()) + ending) {
            return signal;
        }
        names.push_back(signal.name);
    }
    throw InputError{fmt::format("callsim: error: {} may be any of {}; give more of its name",
                                 quote(name), fmt::join(names, ", "))};
}

} // namespace callsim
