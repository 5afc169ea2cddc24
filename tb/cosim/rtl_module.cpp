#include "callsim/cosim/rtl_module.hpp"

#include "callsim/cosim/harness/rtl_stop.hpp"
#include "callsim/cosim/loaded_model.hpp"
#include "callsim/sim/address_sanitizer.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <fmt/format.h>
#include <verilated.h>
#include <verilated_cov.h>

#include <cstring>
#include <filesystem>
#include <sstream>
#include <utility>

namespace callsim::cosim {
namespace {

VerilatedContext& context() {
    // Never destroyed, since modules may outlive other statics.
    static VerilatedContext& shared = *[] {
        auto* made = new VerilatedContext;
        made->threads(1);
        // What VPI cannot show is left out of the waves.
        made->fatalOnVpiError(false);
        return made;
    }();
    return shared;
}

/// Verilator writes a point's fields as \1 key \2 value.
std::string field_of(const std::string& point, const std::string& key) {
    const std::size_t start = point.find('\1' + key + '\2') + key.size() + 2;
    return point.substr(start, point.find_first_of("\1'", start) - start);
}

/// A wire's type is the next that C++ has, so it tells only of ports of 1, 32 and 64 bits.
unsigned port_width(std::string_view port, unsigned wire_bits) {
    static const std::map<std::string_view, unsigned> narrow = {
        {"policy_i", 2},   {"moving_o", 2},   {"refusal_o", 3}, {"op_i", 4},     {"block_i", 9},
        {"low_i", 9},      {"high_i", 9},     {"pops_i", 9},    {"number_i", 9}, {"number_a_i", 9},
        {"number_b_i", 9}, {"resident_o", 9}, {"live_i", 9},    {"live_o", 9},   {"need_i", 9}};
    return narrow.contains(port) ? narrow.at(port) : wire_bits;
}

} // namespace

Variant variant_for(const regstack::Config& config, const RtlChoice& choice) {
    const bool may_be_lean = config.policy == "lazy" && !config.skip_unchanged;
    std::optional<Variant> found;
    for (const Variant& variant : variants()) {
        if (choice.is_default() && !variant.counts_lines && variant.design == config.design &&
            variant.depth == config.registers && variant.width >= config.width &&
            (variant.is_lean ? may_be_lean : !found)) {
            found = variant;
        }
    }
    return found ? *found : loaded_variant(choice, config.design, config.registers, false);
}

Variant variant_for(unsigned depth, const RtlChoice& choice) {
    return variant_for({.registers = depth, .width = 64, .skip_unchanged = true}, choice);
}

std::map<std::string, std::uint64_t> line_coverage() {
    // Verilator gives its counts only as a file.
    const ScratchFolder folder;
    context().coveragep()->write((folder / "coverage.dat").c_str());
    std::istringstream file{read_file(folder / "coverage.dat") + loaded_line_counts()};

    std::map<std::string, std::uint64_t> counts;
    for (std::string point; std::getline(file, point);) {
        if (point.starts_with("C '")) {
            const std::filesystem::path source = field_of(point, "f");
            counts[fmt::format("{}:{} {}", source.filename().string(), field_of(point, "l"),
                               field_of(point, "o"))] +=
                std::stoull(point.substr(point.rfind(' ')));
        }
    }
    return counts;
}

RtlModule::RtlModule(const sc_core::sc_module_name& name, const Variant& variant)
    : sc_module{name}, counts_lines_{variant.counts_lines} {
    Verilated::threadContextp(&context());
    context().time(0); // Verilator takes a new model only then; each evaluation sets the time
    const std::string model = fmt::format("{}.verilated", this->name());
    instance_ = variant.make(model.c_str(), wires);
    if (variant.shows_all_state) {
        find_state();
    }
    show_ports();
    show_inner_signals(fmt::format("{}.{}", model, module_name(variant.design)));

    SC_METHOD(follow_inputs);
    wires.for_each([this](const auto& wire) {
        if (!std::string_view{wire.basename()}.ends_with("_o")) {
            sensitive << wire;
        }
    });
}

RtlModule::~RtlModule() {
    if (counts_lines_) {
        // The points refer to counters inside the instance.
        context().coveragep()->clear();
    }
}

[[gnu::always_inline]] inline void RtlModule::evaluate_by(void (Instance::*evaluation)()) {
    try {
        if (!stop_) {
            (*instance_.*evaluation)();
        }
    } catch (const RtlStop& stop) {
        stop_ = std::make_unique<RtlStop>(stop);
    }
}

void RtlModule::follow_inputs() {
    restore_sanitizer_stack();
    evaluate();
}

void RtlModule::evaluate() {
    evaluate_by(&Instance::evaluate);
}

void RtlModule::evaluate_edge() {
    evaluate_by(&Instance::evaluate_edge);
}

void RtlModule::find_state() {
    std::map<const std::byte*, std::uint64_t> masks;
    for (const auto& [path, bytes] : instance_->members()) {
        for (const std::byte& byte : path.ends_with("_q") ? bytes : bytes.first(0)) {
            const auto place = reinterpret_cast<std::uintptr_t>(&byte) % sizeof(std::uint64_t);
            masks[&byte - place] |= std::uint64_t{0xFF} << 8 * place;
        }
    }
    for (const auto& [start, mask] : masks) {
        state_.push_back({start, mask});
    }
}

bool RtlModule::has_kept_state() {
    std::uint64_t changes = 0;
    for (StateWord& word : state_) {
        std::uint64_t value = 0;
        std::memcpy(&value, word.start, sizeof value);
        changes |= (std::exchange(word.kept, value) ^ value) & word.mask;
    }
    return changes == 0 && !state_.empty();
}

void RtlModule::fail(Cycles now) const {
    // An assertion's message starts with its scope, and that with our own modules.
    std::string_view detail = stop_->detail;
    if (const std::string ours = fmt::format("{}.verilated.", name()); detail.starts_with(ours)) {
        detail.remove_prefix(ours.size());
    }
    throw AssertionFailure{
        now,
        fmt::format("{}{} in cycle {} of {}{}{}",
                    stop_->file.empty() ? "" : fmt::format("{}:{}: ", stop_->file, stop_->line),
                    stop_->what, now, name(), detail.empty() ? "" : ": ", detail)};
}

void RtlModule::show_ports() {
    wires.for_each([this]<typename Value>(Wire<Value>& wire) {
        // A wire has taken the bare name, and the waveform has its own clock.
        if (static_cast<const void*>(&wire) != &wires.clk_i) {
            shown_.emplace_back(fmt::format("port_{}", wire.basename()),
                                port_width(wire.basename(), std::numeric_limits<Value>::digits),
                                "A port of the RTL; see docs/regstack-ports.md",
                                [&wire] { return wire.read(); });
        }
    });
}

void RtlModule::show_inner_signals(const std::string& top) {
    for (InnerSignal& signal : instance_->signals_in(top)) {
        shown_.emplace_back(signal.name, signal.width, "A signal inside the RTL",
                            std::move(signal.read));
    }
}

void RtlModule::set_probes(Cycles now) {
    for (Shown& shown : shown_) {
        shown.probe.set(now, shown.read());
    }
}

} // namespace callsim::cosim
