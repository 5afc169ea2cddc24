#pragma once

#include "callsim/run/program.hpp"

#include <chrono>

namespace callsim::regress {

/// A number that the statistics must hold.
struct Figure {
    std::string name; ///< as the manifest spells it: "cycles", "counters.cpu.bus.reads"
    std::uint64_t value;
    unsigned line; ///< where the number stands, in characters from 1
    unsigned column;
    unsigned end_column;
};

struct Entry {
    std::string name;
    ProgramRequest program;
    std::vector<std::string> tags{};
    std::string input{};
    Cycles max_cycles = 1'000'000'000;
    std::chrono::seconds timeout{60};

    int status = 0;
    std::optional<std::string> output{};
    std::vector<Figure> figures{};

    /// The arguments of `callsim` that run it.
    [[nodiscard]] std::vector<std::string> arguments() const;
};

/// See docs/regress.md. Throws InputError with the line of a mistake.
std::vector<Entry> read_manifest(const std::filesystem::path& path);

/// A manifest's text with new values for some of its figures, and all else as it was.
std::string with_figures(std::string text, std::vector<Figure> figures);

} // namespace callsim::regress
