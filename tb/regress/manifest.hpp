#pragma once

#include "callsim/run/program.hpp"

#include <chrono>

namespace callsim::regress {

/// The values that a figure may have.
struct Budget {
    std::uint64_t least = 0;
    std::uint64_t most = ~std::uint64_t{0};
    std::optional<double> percent{}; ///< if it is a tolerance around the figure's value
};

/// A number that the statistics must hold.
struct Figure {
    std::string name; ///< as the manifest spells it: "cycles", "counters.cpu.bus.reads"
    std::uint64_t value;
    unsigned line; ///< where the number stands, in characters from 1
    unsigned column;
    unsigned end_column;
    std::optional<Budget> budget{}; ///< none if it must be exactly the value
    bool is_default = false;        ///< it stands in [defaults]
};

/// Consecutive values that memory must hold when the run ends.
struct MemoryCheck {
    std::string place; ///< a symbol or an address, and perhaps "+" and an offset
    unsigned size = 0; ///< of each value in bytes, or 0 for the machine's word
    std::vector<std::int64_t> values{};
};

/// One run. A [[test]] with a matrix gives several.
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
    std::optional<std::string> output_pattern{};
    std::vector<MemoryCheck> memory{};
    std::size_t test = 0; ///< which [[test]] it comes from

    /// The arguments of `callsim` that run it, without the program's own.
    [[nodiscard]] std::vector<std::string> arguments() const;
};

/// See docs/regress.md. Throws InputError with the line of a mistake.
std::vector<Entry> read_manifest(const std::filesystem::path& path);

/// A manifest's text with new values for some of its figures, and all else as it was.
std::string with_figures(std::string text, std::vector<Figure> figures);

} // namespace callsim::regress
