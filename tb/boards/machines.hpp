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
struct Conformance;
struct Program;

namespace microcode {
struct Source;
} // namespace microcode

namespace stack {
class FrameSource;
struct Guest;
} // namespace stack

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

/// A kind of image file that only one machine has. Both functions throw InputError.
struct OwnImageFormat {
    std::string_view extension; ///< in lower case, with its dot
    Image (*load)(const std::filesystem::path&);
    std::string (*encode)(const Image&, const std::filesystem::path&);
};

/// An emulator that keeps no time, as the benchmark's ceiling.
struct Peer {
    std::string_view name{};
    /// The instructions a second at which it runs a program, or 0 if it is not installed.
    double (*speed)(const Program&, double seconds) = nullptr;
    bool is_timed_once = false; ///< it cannot be stopped after so few seconds
};

/// All that the commands know of a machine. Its texts must last as long as the program.
struct Machine {
    std::string_view name;
    std::string_view models;
    std::string_view accuracy;
    Radix radix;
    WordShape word;
    Address default_entry; ///< for an image that names none
    std::vector<std::string_view> source_extensions;
    std::string_view benchmark; ///< an endless program: an example, a file, or empty for none
    std::vector<std::string_view> benchmark_variants; ///< each line's settings
    std::vector<std::string_view> first_view;         ///< the probes that a waveform opens with

    Settings (*settings)();
    Translation (*translate)(const std::filesystem::path&, const Settings&, const FileReader&);
    /// Throws SettingError for settings that do not fit together.
    std::unique_ptr<Board> (*make_board)(const Settings&, Terminal&);

    /// Null where there is no micro-program. The listing is empty for an unknown name.
    std::string (*list_microcode)(std::string_view) = nullptr;
    std::vector<std::string> (*microcode_names)() = nullptr;

    /// The e_machine of its ELF files, whose class and byte order follow `word`; 0 if it has none.
    std::uint16_t elf_number = 0;
    std::vector<OwnImageFormat> image_formats{};
    /// Without it, the stack view shows frames but not their words.
    std::unique_ptr<stack::FrameSource> (*read_frames)(const stack::Guest&) = nullptr;
    /// Compares the machine with reference traces, for `callsim conform`.
    Conformance (*conform)(const std::filesystem::path&) = nullptr;
    Peer peer{};
    /// Null unless users can edit its microcode. The source is empty for an unknown name. Loading
    /// is into one of its own boards, before the run, and throws microcode::Error.
    microcode::Source (*microcode_source)(std::string_view) = nullptr;
    void (*load_microcode)(Board&, const microcode::Source&) = nullptr;
    /// The causes under which a jump's target waits for its code, on a machine that fetches ahead.
    /// The split of a run gives that wait to the jump.
    std::vector<std::string_view> refill_causes{};
    /// Tells the phases of calls in an ELF file whose compiler left no notes of them.
    std::vector<Image::Note> (*infer_phases)(const Image&) = nullptr;

    /// Null unless the extension is that of one of its own formats.
    [[nodiscard]] const OwnImageFormat* own_format(std::string_view extension) const;
};

/// Adds a machine to those that every command knows. Throws std::invalid_argument if it is
/// incomplete, or if its name, its ELF number or an image's extension is taken.
void register_machine(Machine machine);

/// The built-in ones, and then the registered ones. A Machine stays where it is.
std::span<const Machine> machines();

/// Throws InputError, listing those that have it, if the machine takes no microcode of a user's.
void require_editable_microcode(const Machine& machine);

/// Throws InputError, listing the machines, for an unknown name.
const Machine& find_machine(std::string_view name);

} // namespace callsim
