#include "callsim/observe/wave_recorder.hpp"

#include "callsim/observe/signal_names.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <array>
#include <cstring>
#include <utility>

namespace callsim {
namespace {

std::unique_ptr<WaveWriter> make_wave_writer(OutputFile& file) {
    WaveRecorder::check_name(file.path());
    return extension_of(file.path()) == ".fst" ? make_fst_writer(file) : make_vcd_writer(file);
}

constexpr auto digits_of_byte = [] {
    std::array<std::array<char, 8>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        for (unsigned bit = 0; bit < 8; ++bit) {
            table[byte][7 - bit] = (byte >> bit & 1) != 0 ? '1' : '0';
        }
    }
    return table;
}();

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
    : writer_{make_wave_writer(file)}, timebase_{timebase}, window_{window} {
    std::set<const Probe*> picked;
    for (const WaveSignal& signal : pick_signals(root, patterns)) {
        picked.insert(signal.probe);
    }
    writer_->open_scope(root.basename());
    clock_ = declare("clk", 1);
    cycle_count_ = declare("cycle", cycle_number_bits);
    declare_below(root, picked);
    writer_->close_scope();
    turn_probes_on(root);
}

unsigned WaveRecorder::declare(const std::string& name, unsigned width) {
    writer_->declare(name, width);
    signals_.push_back({width});
    return static_cast<unsigned>(signals_.size() - 1);
}

void WaveRecorder::declare_below(const sc_core::sc_object& module,
                                 const std::set<const Probe*>& picked) {
    const auto is_picked = [&picked](const Probe* probe) { return picked.contains(probe); };
    for (sc_core::sc_object* child : module.get_child_objects()) {
        if (auto* probe = dynamic_cast<Probe*>(child); probe != nullptr && is_picked(probe)) {
            probe->connect(*this, declare(probe->basename(), probe->width()));
        } else if (std::ranges::any_of(find_all<Probe>(*child), is_picked)) {
            writer_->open_scope(child->basename());
            declare_below(*child, picked);
            writer_->close_scope();
        }
    }
}

void WaveRecorder::set(unsigned probe, Cycles now, std::uint64_t value) {
    advance_to(now);
    now < window_.from ? change(probe, now, {value}, {}) : assign(probe, {value}, {});
}

void WaveRecorder::set(unsigned probe, Cycles now, std::string_view text) {
    advance_to(now);
    now < window_.from ? change(probe, now, {}, text) : assign(probe, {}, text);
}

void WaveRecorder::schedule(unsigned probe, Cycles later, std::uint64_t value) {
    change(probe, later, {value}, {});
}

void WaveRecorder::schedule(unsigned probe, Cycles later, std::string_view text) {
    change(probe, later, {}, text);
}

void WaveRecorder::schedule_bits(unsigned probe, Cycles later, Bits bits) {
    change(probe, later, bits, {});
}

/// Before the window only the last value matters, so nothing has to wait for its turn.
void WaveRecorder::change(unsigned probe, Cycles cycle, Bits bits, std::string_view text) {
    if (cycle >= window_.from) {
        const auto earlier =
            std::find_if(queue_.rbegin(), queue_.rend(),
                         [cycle](const auto& each) { return each.cycle <= cycle; });
        queue_.insert(earlier.base(), {cycle, probe, bits, std::string{text}});
    } else if (cycle >= signals_[probe].since) {
        signals_[probe].since = cycle;
        assign(probe, bits, text);
    }
}

void WaveRecorder::pause(Cycles now, bool paused) {
    advance_to(std::max(now, now_));
    is_paused_ = paused;
}

void WaveRecorder::assign(unsigned probe, Bits bits, std::string_view text) {
    Signal& signal = signals_[probe];
    if (signal.width == Probe::text ? signal.text == text : signal.bits == bits) {
        return;
    }
    signal.bits = bits;
    if (signal.width == Probe::text) {
        signal.text = text;
    }
    if (!std::exchange(signal.is_changed, true)) {
        changed_.push_back(probe);
    }
}

void WaveRecorder::advance_to(Cycles cycle) {
    if (cycle < now_) {
        // The FST library would accept it, and write a file that shows something else.
        throw std::logic_error{"a probe was set in the past"};
    }
    while (true) {
        for (; !queue_.empty() && queue_.front().cycle <= now_; queue_.pop_front()) {
            assign(queue_.front().probe, queue_.front().bits, queue_.front().text);
        }
        if (now_ == cycle) {
            return;
        }
        if (is_wanted()) {
            write_cycle();
            ++now_;
        } else {
            if (is_recording_) {
                write_unknown();
            }
            now_ = now_ < window_.from ? std::min(cycle, window_.from) : cycle;
        }
    }
}

void WaveRecorder::write_cycle() {
    writer_->set_time(now_ * timebase_.period());
    assign(cycle_count_, {now_}, {});
    assign(clock_, {1}, {});
    if (!std::exchange(is_recording_, true)) {
        has_recorded_ = true;
        for (unsigned number = 0; number < signals_.size(); ++number) {
            write_signal(number);
        }
    } else {
        for (const unsigned number : changed_) {
            write_signal(number);
        }
    }
    changed_.clear();

    writer_->set_time(now_ * timebase_.period() + timebase_.period() / 2);
    signals_[clock_].bits = {};
    write_signal(clock_);
}

void WaveRecorder::write_signal(unsigned number) {
    Signal& signal = signals_[number];
    signal.is_changed = false;
    if (signal.width == Probe::text) {
        return writer_->change_text(number, signal.text);
    }
    std::array<char, 64> digits;
    for (unsigned bit = 0; bit < signal.width; bit += 8) {
        std::memcpy(&digits[56 - bit], digits_of_byte[signal.bits.value >> bit & 0xff].data(), 8);
    }
    for (unsigned bit = 0; signal.bits.unknown != 0 && bit < signal.width; ++bit) {
        if ((signal.bits.unknown >> bit & 1) != 0) {
            digits[63 - bit] = 'x';
        }
    }
    writer_->change_bits(number, {digits.end() - signal.width, digits.end()});
}

void WaveRecorder::write_unknown() {
    is_recording_ = false;
    writer_->set_time(now_ * timebase_.period());
    for (unsigned number = 0; number < signals_.size(); ++number) {
        if (signals_[number].width == Probe::text) {
            writer_->change_text(number, {});
        } else {
            writer_->change_bits(number, std::string(signals_[number].width, 'x'));
        }
    }
}

void WaveRecorder::finish(Cycles end) {
    advance_to(std::max({end, now_ + 1, queue_.empty() ? 0 : queue_.back().cycle + 1}));
    if (is_recording_) {
        writer_->set_time(now_ * timebase_.period());
    } else if (!has_recorded_) {
        write_unknown();
    }
    writer_->finish();
}

} // namespace callsim
