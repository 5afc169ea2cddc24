#pragma once

#include "callsim/sim/settings.hpp"
#include "callsim/sim/units.hpp"
#include "callsim/toolchain/image/image.hpp"
#include "callsim/toolchain/support/files.hpp"

#include <memory>
#include <span>

namespace callsim {

class Board;
class Terminal;

/// How a machine's own manuals write addresses and words.
struct Radix {
    bool is_octal;
    unsigned digits;

    [[nodiscard]] std::string operator()(std::uint64_t value) const;
};

struct WordShape {
    unsigned bytes;
    bool is_big_endian = false;
};

/// All that the commands know of a machine.
struct Machine {
    std::string_view name;
    std::string_view models;
    std::string_view accuracy;
    Radix radix;
    WordShape word;
    Address default_entry; ///< for an image that names none
    std::vector<std::string_view> source_extensions;
    std::string_view benchmark;                       ///< an endless program among the examples
    std::vector<std::string_view> benchmark_variants; ///< each line's settings
    std::vector<std::string_view> first_view;         ///< the probes that a waveform opens with

    Settings (*settings)();
    Translation (*translate)(const std::filesystem::path&, const Settings&, const FileReader&);
    /// Throws SettingError for settings that do not fit together.
    std::unique_ptr<Board> (*make_board)(const Settings&, Terminal&);

    /// Null where there is no micro-program. The listing is empty for an unknown name.
    std::string (*list_microcode)(std::string_view) = nullptr;
    std::vector<std::string> (*microcode_names)() = nullptr;
};

std::span<const Machine> machines();

/// Throws InputError, listing the machines, for an unknown name.
const Machine& find_machine(std::string_view name);

} // namespace callsim
