#include "callsim/toolchain/assembler/listing.hpp"

#include <fmt/format.h>

namespace callsim::assembler {

bool Listing::Row::shows() const {
    return !is_hidden && (line.is_expanded ? !bytes.empty() : !line.text.empty());
}

void Listing::add_line(const SourceLine& line) {
    if (!rows_.empty() && !rows_.back().shows()) {
        rows_.pop_back();
    }
    rows_.push_back({line, level_ < 0});
}

void Listing::show_value(std::uint64_t value) {
    rows_.back().value = value;
}

void Listing::show_code(std::uint64_t address, std::span<const std::uint8_t> bytes) {
    Row& row = rows_.back();
    if (row.bytes.empty()) {
        row.value = address;
    }
    row.bytes.insert(row.bytes.end(), bytes.begin(), bytes.end());
}

std::string Listing::format(const ListingStyle& style, const Image& image) const {
    std::string text;
    std::optional<std::uint32_t> file;
    for (const Row& row : rows_) {
        if (!row.shows()) {
            continue;
        }
        if (!row.line.is_expanded && file != row.line.place.file) {
            file = row.line.place.file;
            text += fmt::format("{}{}\n\n", text.empty() ? "" : "\n", image.files.at(*file));
        }
        text += format_row(row, style);
    }
    text += "\nSymbols\n\n";
    for (const Image::Symbol& symbol : image.symbols) {
        text += fmt::format("{} {} {}\n", style.number(symbol.value), symbol.is_label ? ':' : '=',
                            symbol.name);
    }
    return text;
}

std::string Listing::format_row(const Row& row, const ListingStyle& style) {
    const auto code_at = [&](std::size_t offset) {
        const std::size_t count = std::min(style.bytes_per_row, row.bytes.size() - offset);
        return style.code(row.value.value_or(0) + offset,
                          std::span{row.bytes}.subspan(offset, count));
    };
    std::string text = fmt::format(
        "{:>6} {:{}} {:{}}\t{}\n", row.line.is_expanded ? "+" : std::to_string(row.line.place.line),
        row.value ? style.number(*row.value) : "", style.number(0).size(), code_at(0),
        style.code_width, row.line.text);
    for (std::size_t at = style.bytes_per_row; at < row.bytes.size(); at += style.bytes_per_row) {
        text += fmt::format("{:6} {} {}\n", "", style.number(*row.value + at), code_at(at));
    }
    return text;
}

} // namespace callsim::assembler
