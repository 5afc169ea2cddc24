#include "callsim/observe/wave_recorder.hpp"

#include "callsim/observe/signal_names.hpp"
#include "callsim/observe/wave_sampler.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"

namespace callsim {
namespace {

std::unique_ptr<WaveWriter> make_wave_writer(OutputFile& file) {
    WaveRecorder::check_name(file.path());
    return extension_of(file.path()) == ".fst" ? make_fst_writer(file) : make_vcd_writer(file);
}

} // namespace

void WaveRecorder::check_name(const std::filesystem::path& path) {
    if (const std::string extension = extension_of(path);
        extension != ".fst" && extension != ".vcd") {
        throw InputError{path.string() + ": error: a waveform's name ends in .fst or .vcd"};
    }
}

WaveRecorder::WaveRecorder(OutputFile& file, const sc_core::sc_object& root,
                           const Timebase& timebase, Window window,
                           const std::vector<std::string>& patterns)
    : sampler_{std::make_shared<WaveSampler>(make_wave_writer(file), timebase.period(), window,
                                             root.basename())},
      orders_{std::make_unique<Conveyor>(
          [sampler = sampler_](Records::Reader orders) { sampler->follow(orders); })} {
    std::set<const Probe*> picked;
    for (const WaveSignal& signal : pick_signals(root, patterns)) {
        picked.insert(signal.probe);
    }
    Connections connections;
    declare_below(root, picked, connections);
    sampler_->writer().close_scope();
    for (const auto& [probe, number] : connections) {
        probe->connect(*this, number);
    }
    turn_probes_on(root);
}

WaveRecorder::~WaveRecorder() = default;
WaveRecorder::WaveRecorder(WaveRecorder&&) noexcept = default;
WaveRecorder& WaveRecorder::operator=(WaveRecorder&&) noexcept = default;

void WaveRecorder::declare_below(const sc_core::sc_object& module,
                                 const std::set<const Probe*>& picked, Connections& connections) {
    const auto is_picked = [&picked](const Probe* probe) { return picked.contains(probe); };
    for (sc_core::sc_object* child : module.get_child_objects()) {
        if (auto* probe = dynamic_cast<Probe*>(child); probe != nullptr && is_picked(probe)) {
            connections.emplace_back(probe, sampler_->declare(probe->basename(), probe->width()));
        } else if (std::ranges::any_of(find_all<Probe>(*child), is_picked)) {
            sampler_->writer().open_scope(child->basename());
            declare_below(*child, picked, connections);
            sampler_->writer().close_scope();
        }
    }
}

void WaveRecorder::set(unsigned probe, Cycles now, std::uint64_t value) {
    reach(now);
    orders_->put(WaveOrder{WaveOrder::Kind::set_value, probe}, value);
}

void WaveRecorder::set(unsigned probe, Cycles now, std::string_view text) {
    reach(now);
    orders_->put(WaveOrder{WaveOrder::Kind::set_text, probe}, text);
}

void WaveRecorder::schedule(unsigned probe, Cycles later, std::uint64_t value) {
    note_scheduled(later);
    orders_->put(WaveOrder{WaveOrder::Kind::schedule_value, probe}, later, value);
}

void WaveRecorder::schedule(unsigned probe, Cycles later, std::string_view text) {
    note_scheduled(later);
    orders_->put(WaveOrder{WaveOrder::Kind::schedule_text, probe}, later, text);
}

void WaveRecorder::schedule_bits(unsigned probe, Cycles later, Bits bits) {
    note_scheduled(later);
    orders_->put(WaveOrder{WaveOrder::Kind::schedule_bits, probe}, later, bits);
}

void WaveRecorder::pause(Cycles now, bool paused) {
    advance_to(std::max(now, now_));
    orders_->put(WaveOrder{paused ? WaveOrder::Kind::pause : WaveOrder::Kind::resume});
}

void WaveRecorder::advance_to(Cycles cycle) {
    if (cycle < now_) {
        throw std::logic_error{"a probe was set in the past"};
    }
    spares_repeats_in_ = now_ = cycle;
    orders_->put(WaveOrder{WaveOrder::Kind::advance}, cycle);
}

void WaveRecorder::finish(Cycles end) {
    orders_->drain();
    orders_->check();
    sampler_->finish(end);
}

} // namespace callsim
