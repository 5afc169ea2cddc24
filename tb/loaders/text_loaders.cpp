#include "callsim/loaders/decoders.hpp"
#include "callsim/toolchain/image/dos_start.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <numeric>

namespace callsim::loaders {
namespace {

constexpr std::string_view blanks = " \t\f\v";

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::uint64_t parse_hex(std::string_view digits, std::size_t line) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, 16);
    if (error != std::errc{} || end != digits.end()) {
        throw BadImage{quote(digits) + " is not a hexadecimal number of up to 64 bits", line};
    }
    return value;
}

std::uint64_t big_endian_value(std::string_view bytes) {
    return std::accumulate(bytes.begin(), bytes.end(), std::uint64_t{0},
                           [](std::uint64_t high, std::uint8_t low) { return high << 8 | low; });
}

enum class RecordType : std::uint8_t { data, end, segment, segment_start, page, linear_start };

struct HexRecord {
    RecordType type;
    std::uint64_t offset;
    std::string data;
};

HexRecord parse_record(std::string_view text, std::size_t line) {
    if (!text.starts_with(':')) {
        throw BadImage{"an Intel HEX record starts with \":\"; a $readmemh file is named .mem",
                       line};
    }
    std::string bytes;
    for (std::size_t at = 1; at + 1 < text.size(); at += 2) {
        bytes += static_cast<char>(parse_hex(text.substr(at, 2), line));
    }
    if (bytes.empty() || text.size() != 11U + 2 * static_cast<std::uint8_t>(bytes[0])) {
        throw BadImage{"the record is truncated, or longer than its count says", line};
    }
    if (std::accumulate(bytes.begin(), bytes.end(), 0) % 256 != 0) {
        throw BadImage{"the record has a wrong checksum", line};
    }
    constexpr std::size_t sizes[] = {0, 0, 2, 4, 2, 4};
    const auto type = static_cast<std::uint8_t>(bytes[3]);
    std::string data = bytes.substr(4, bytes.size() - 5);
    if (type >= std::size(sizes) || (type != 0 && data.size() != sizes[type])) {
        throw BadImage{fmt::format("there is no record of type {} and {} bytes", type, data.size()),
                       line};
    }
    return {static_cast<RecordType>(type), big_endian_value(bytes.substr(1, 2)), std::move(data)};
}

/// As a .com program starts in its own. The 8086 needs no telling if that begins a multiple of 64
/// KiB.
void start_in_segment(Image& image, FarAddress entry) {
    image.entry = entry.physical();
    if (entry.segment % 0x1000 != 0) {
        start_like_exe(image, entry, {entry.segment, 0xFFFE}, entry.segment);
    }
}

/// Splits Verilog text at blanks and comments.
class VerilogWords {
public:
    explicit VerilogWords(std::string_view text) : unread_{text} {}

    [[nodiscard]] std::size_t line() const { return line_; }

    /// Without its underscores; empty at the end of the text.
    std::string next() {
        skip_to_word();
        const std::size_t size = std::min(rest_.find_first_of(" \t\f\v/", 1), rest_.size());
        std::string word{rest_.substr(0, size)};
        rest_.remove_prefix(size);
        if (!word.starts_with('_')) {
            std::erase(word, '_');
        }
        return word;
    }

private:
    bool next_line() {
        if (unread_.empty()) {
            rest_ = {};
            return false;
        }
        rest_ = take_line(unread_);
        ++line_;
        return true;
    }

    void skip_to_word() {
        for (bool has_text = true; has_text;) {
            rest_ = trimmed(rest_);
            if (rest_.starts_with("/*")) {
                skip_block_comment();
            } else {
                has_text = (rest_.empty() || rest_.starts_with("//")) && next_line();
            }
        }
    }

    void skip_block_comment() {
        const std::size_t start = line_;
        rest_.remove_prefix(2);
        while (rest_.find("*/") == std::string_view::npos) {
            if (!next_line()) {
                throw BadImage{"this comment is never closed", start};
            }
        }
        rest_.remove_prefix(rest_.find("*/") + 2);
    }

    std::string_view unread_;
    std::string_view rest_;
    std::size_t line_ = 0;
};

/// The file does not state its word size, so every word must show it.
void check_width(std::string_view word, std::size_t first_digits, std::size_t line) {
    if (word.size() != first_digits || word.size() < 2 || word.size() > 16 ||
        !std::has_single_bit(word.size())) {
        throw BadImage{quote(word) + " leaves the word size in doubt; write every word with the "
                                     "same 2, 4, 8 or 16 digits",
                       line};
    }
}

} // namespace

Image decode_intel_hex(std::string_view text) {
    Image image;
    std::uint64_t base = 0;
    std::size_t line = 0;
    while (!text.empty()) {
        ++line;
        const std::string_view written = trimmed(take_line(text));
        if (written.empty()) {
            continue;
        }
        const HexRecord record = parse_record(written, line);
        const std::uint64_t value = big_endian_value(record.data);
        switch (record.type) {
        case RecordType::data:
            append_bytes(image, base + record.offset, record.data);
            break;
        case RecordType::end:
            if (text.find(':') != std::string_view::npos) {
                throw BadImage{"more records follow this end record", line};
            }
            return image;
        case RecordType::segment:
        case RecordType::page:
            base = value << (record.type == RecordType::page ? 16 : 4);
            break;
        case RecordType::segment_start:
            start_in_segment(image, {static_cast<std::uint16_t>(value >> 16),
                                     static_cast<std::uint16_t>(value)});
            break;
        case RecordType::linear_start:
            image.entry = value;
            break;
        }
    }
    throw BadImage{"the file is truncated: it has no end record", line};
}

Image decode_readmemh(std::string_view text, std::optional<std::uint64_t> load_at) {
    Image image;
    image.entry = load_at;
    VerilogWords words{text};
    std::uint64_t index = 0;
    std::size_t digits = 0;
    for (std::string word = words.next(); !word.empty(); word = words.next()) {
        if (word.starts_with('@')) {
            index = parse_hex(word.substr(1), words.line());
            if (load_at || index >> 60 != 0) {
                throw BadImage{load_at ? "the file carries its own addresses; leave out --load-at"
                                       : "the address is too large",
                               words.line()};
            }
            continue;
        }
        std::string known = word; // memory has no unknown bits, so they load as zeros
        std::ranges::replace_if(
            known,
            [](char digit) {
                return std::string_view{"xXzZ"}.find(digit) != std::string_view::npos;
            },
            '0');
        const std::uint64_t value = parse_hex(known, words.line());
        digits = digits == 0 ? word.size() : digits;
        check_width(word, digits, words.line());
        std::string bytes;
        for (std::size_t i = 0; i < digits / 2; ++i) {
            bytes += static_cast<char>(value >> 8 * i);
        }
        append_bytes(image, load_at.value_or(0) + index++ * bytes.size(), bytes);
    }
    return image;
}

} // namespace callsim::loaders
