#include "callsim/observe/save_file.hpp"

#include "callsim/sim/hierarchy.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/toolchain/support/files.hpp"

#include <fmt/format.h>

#include <cmath>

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

} // namespace

std::filesystem::path write_save_file(OutputFiles& outputs, const std::filesystem::path& waveform,
                                      const sc_core::sc_object& root, const Timebase& timebase,
                                      const FirstView& view) {
    std::filesystem::path path = std::filesystem::path{waveform}.replace_extension(".gtkw");
    if (std::filesystem::exists(path) && !read_file(path).starts_with(signature)) {
        return path;
    }

    // At zoom z, 200 pixels are 2^-z units of time.
    const double zoom = -std::log2(static_cast<double>(timebase.period()) / pixels_a_cycle * 200);
    std::string text =
        fmt::format("{}[dumpfile] \"{}\"\n[savefile] \"{}\"\n[timestart] {}\n[size] 1600 600\n"
                    "*{:.6f} -1\n[sst_expanded] 0\n[signals_width] 220\n",
                    signature, std::filesystem::absolute(waveform).string(),
                    std::filesystem::absolute(path).string(), view.from * timebase.period(), zoom);
    const auto show = [&](std::string_view name, unsigned width, std::string_view radix) {
        text += fmt::format("{}\n{}.{}{}\n", width == 1 ? as_binary : radix, root.name(), name,
                            width > 1 ? fmt::format("[{}:0]", width - 1) : "");
    };
    show("clk", 1, as_binary);
    show("cycle", 48, as_decimal);
    const std::vector<Probe*> probes = find_all<Probe>(root);
    for (const std::string_view name : view.probes) {
        for (const Probe* probe : probes) {
            if (name_below(root, *probe) == name) {
                show(name, probe->width(), view.is_octal ? as_octal : as_hex);
            }
        }
    }
    outputs.open(path).write(text);
    return path;
}

} // namespace callsim
