#pragma once

#include "callsim/toolchain/assembler/source_files.hpp"
#include "callsim/toolchain/image/image.hpp"

#include <deque>
#include <span>

namespace callsim::assembler {

/// How a machine's listings show numbers and code.
struct ListingStyle {
    std::string (*number)(std::uint64_t value); ///< an address or a value, at a fixed width
    std::string (*code)(std::uint64_t address, std::span<const std::uint8_t> bytes);
    std::size_t bytes_per_row;
    std::size_t code_width;
};

/// Source lines beside their addresses and code. An expanded line shows only if it makes code.
class Listing {
public:
    /// Starts the row that the next calls fill.
    void add_line(const SourceLine& line);
    void show_value(std::uint64_t value);
    void show_code(std::uint64_t address, std::span<const std::uint8_t> bytes);

    /// Lines are hidden while there have been more steps down than up.
    void change_level(int step) { level_ += step; }

    [[nodiscard]] std::string format(const ListingStyle& style, const Image& image) const;

private:
    struct Row {
        SourceLine line;
        bool is_hidden;
        std::optional<std::uint64_t> value{};
        std::vector<std::uint8_t> bytes{};

        [[nodiscard]] bool shows() const;
    };

    static std::string format_row(const Row& row, const ListingStyle& style);

    std::deque<Row> rows_;
    int level_ = 0;
};

} // namespace callsim::assembler
