#include "callsim/observe/save_file.hpp"

#include "callsim/observe/signal_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace callsim {
namespace {

/// GTKWave drops this line when it saves.
constexpr std::string_view signature = "[*] Written by callsim, and replaced by its next run.\n";

// GTKWave's trace flags, each with right justification.
constexpr std::string_view as_hex = "@22";
constexpr std::string_view as_decimal = "@24";
constexpr std::string_view as_binary = "@28";
constexpr std::string_view as_octal = "@30";

constexpr double pixels_a_cycle = 32;

std::filesystem::path save_file_of(std::filesystem::path waveform) {
    return waveform.replace_extension(".gtkw");
}

/// The format has no escapes, so a name with a line end cannot be written in it.
bool fits_on_a_line(const std::filesystem::path& path) {
    return std::filesystem::absolute(path).string().find_first_of("\r\n") == std::string::npos;
}

std::vector<WaveSignal> signals_in(const FirstView& view, const sc_core::sc_object& root) {
    const std::vector<WaveSignal> all = pick_signals(root, {});
    std::vector<WaveSignal> shown;
    const auto is_probe = [](const WaveSignal& signal) { return signal.probe != nullptr; };
    std::ranges::remove_copy_if(all, std::back_inserter(shown), is_probe);
    if (!view.patterns.empty()) {
        std::ranges::copy_if(pick_signals(root, view.patterns), std::back_inserter(shown),
                             is_probe);
        return shown;
    }
    for (const std::string_view probe : view.probes) {
        const std::string name = fmt::format("{}.{}", root.basename(), probe);
        if (const auto found = std::ranges::find(all, name, &WaveSignal::name);
            found != all.end()) {
            shown.push_back(*found);
        }
    }
    return shown;
}

} // namespace

std::optional<std::filesystem::path> free_save_file(const std::filesystem::path& waveform) {
    std::filesystem::path path = save_file_of(waveform);
    // read_file would make it an input.
    std::string head(signature.size(), '\0');
    std::ifstream{path}.read(head.data(), std::ssize(head));
    if (std::filesystem::exists(path) && head != signature) {
        return std::nullopt;
    }
    return path;
}

std::vector<std::string> viewer_words(const std::filesystem::path& waveform) {
    if (fits_on_a_line(waveform)) {
        return {"gtkwave", save_file_of(waveform)};
    }
    return {"gtkwave", waveform, save_file_of(waveform)};
}

std::filesystem::path write_save_file(OutputFiles& outputs, const std::filesystem::path& waveform,
                                      const sc_core::sc_object& root, const Timebase& timebase,
                                      const FirstView& view) {
    std::filesystem::path path = save_file_of(waveform);
    if (!free_save_file(waveform)) {
        return path;
    }
    std::string text{signature};
    if (fits_on_a_line(waveform)) {
        text += fmt::format("[dumpfile] \"{}\"\n[savefile] \"{}\"\n",
                            std::filesystem::absolute(waveform).string(),
                            std::filesystem::absolute(path).string());
    }
    // At zoom z, 200 pixels are 2^-z units of time.
    const double zoom = -std::log2(static_cast<double>(timebase.period()) / pixels_a_cycle * 200);
    text += fmt::format(
        "[timestart] {}\n[size] 1600 600\n*{:.6f} {}\n[sst_expanded] 0\n[signals_width] 220\n",
        view.from * timebase.period(), zoom,
        view.marker ? std::to_string(*view.marker * timebase.period()) : "-1");
    for (const WaveSignal& signal : signals_in(view, root)) {
        const std::string_view radix = signal.width == 1         ? as_binary
                                       : signal.probe == nullptr ? as_decimal
                                       : view.is_octal           ? as_octal
                                                                 : as_hex;
        text += fmt::format("{}\n{}{}\n", radix, signal.name,
                            signal.width > 1 ? fmt::format("[{}:0]", signal.width - 1) : "");
    }
    outputs.open(path).write(text);
    return path;
}

} // namespace callsim
