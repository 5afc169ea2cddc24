#include "callsim/toolchain/image/formats.hpp"

#include "callsim/toolchain/image/elf_writer.hpp"
#include "callsim/toolchain/image/flatten.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <span>

namespace callsim {
namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr std::pair<std::string_view, ImageFormat> extensions[] = {
    {".elf", ImageFormat::elf},
    {".lda", ImageFormat::absolute_loader},
    {".ptap", ImageFormat::absolute_loader},
    {".bic", ImageFormat::absolute_loader},
    {".bin", ImageFormat::raw},
    {".bk", ImageFormat::bk},
    {".com", ImageFormat::com},
    {".exe", ImageFormat::exe},
    {".hex", ImageFormat::intel_hex},
    {".mem", ImageFormat::readmemh},
    {".memh", ImageFormat::readmemh},
    {".vmem", ImageFormat::readmemh},
};

std::string little_word(std::uint64_t value) {
    return {static_cast<char>(value), static_cast<char>(value >> 8)};
}

std::uint8_t checksum_of(std::string_view bytes) {
    return static_cast<std::uint8_t>(-std::accumulate(bytes.begin(), bytes.end(), 0));
}

/// Visits the image in pieces that do not cross a multiple of `size`.
void for_each_piece(const Image& image, std::size_t size,
                    const std::function<void(std::uint64_t, Bytes)>& visit) {
    for (const Image::Segment& segment : image.segments) {
        for (std::size_t at = 0; at < segment.bytes.size();) {
            const std::uint64_t address = segment.address + at;
            const std::size_t count =
                std::min<std::size_t>(size - address % size, segment.bytes.size() - at);
            visit(address, Bytes{segment.bytes}.subspan(at, count));
            at += count;
        }
    }
}

std::string tape_block(std::uint64_t address, Bytes data) {
    std::string block = little_word(1) + little_word(6 + data.size()) + little_word(address);
    block.append(data.begin(), data.end());
    return block + static_cast<char>(checksum_of(block));
}

std::string encode_tape(const Image& image) {
    std::string tape;
    for_each_piece(image, 256,
                   [&](std::uint64_t address, Bytes data) { tape += tape_block(address, data); });
    return tape + tape_block(image.entry.value_or(1), {});
}

std::string encode_raw(const Image& image) {
    std::string bytes;
    for (const Image::Segment& segment : image.segments) {
        bytes.resize(segment.address - image.segments.front().address);
        bytes.append(segment.bytes.begin(), segment.bytes.end());
    }
    return bytes;
}

std::string hex_record(std::uint8_t type, std::uint64_t address, Bytes data) {
    std::string record{static_cast<char>(data.size()), static_cast<char>(address >> 8),
                       static_cast<char>(address), static_cast<char>(type)};
    record.append(data.begin(), data.end());
    const std::vector<std::uint8_t> bytes{record.begin(), record.end()};
    return fmt::format(":{:02X}{:02X}\n", fmt::join(bytes, ""), checksum_of(record));
}

std::vector<std::uint8_t> big_endian(std::uint64_t value, unsigned size) {
    std::vector<std::uint8_t> bytes;
    while (size-- > 0) {
        bytes.push_back(static_cast<std::uint8_t>(value >> 8 * size));
    }
    return bytes;
}

std::string encode_intel_hex(const Image& image) {
    std::string text;
    std::uint64_t page = 0;
    for_each_piece(image, 16, [&](std::uint64_t address, Bytes data) {
        if (address >> 16 != page) {
            page = address >> 16;
            text += hex_record(4, 0, big_endian(page, 2));
        }
        text += hex_record(0, address, data);
    });
    if (image.entry) {
        text += hex_record(5, 0, big_endian(*image.entry, 4));
    }
    return text + hex_record(1, 0, {});
}

std::string encode_readmemh(const Image& image) {
    const std::size_t width = image.machine == "pdp11" ? 2 : 1;
    std::string text = fmt::format("// {}-bit words; an address counts words\n", 8 * width);
    std::optional<std::uint64_t> next;
    for_each_piece(image, width, [&](std::uint64_t address, Bytes data) {
        if (address / width != next) {
            text += fmt::format("@{:x}\n", address / width);
        }
        next = address / width + 1;
        unsigned word = 0;
        for (std::size_t i = 0; i < data.size(); ++i) {
            word |= data[i] << 8 * (address % width + i);
        }
        text += fmt::format("{:0{}x}\n", word, 2 * width);
    });
    return text;
}

/// Why a format cannot hold a flattened image; empty if it can.
std::string_view obstacle(const Image& image, ImageFormat format) {
    const bool is_empty = image.segments.empty();
    const std::uint64_t start = is_empty ? 0 : image.segments.front().address;
    const std::uint64_t end =
        is_empty ? 0 : image.segments.back().address + image.segments.back().bytes.size();
    const bool suits_pdp11 = (image.machine.empty() || image.machine == "pdp11") && end <= 0x10000;
    if ((format == ImageFormat::absolute_loader || format == ImageFormat::bk) && !suits_pdp11) {
        return "this format holds only PDP-11 programs, within 64 KiB";
    }
    if (format == ImageFormat::exe) {
        return "an .exe file can be run, but not written; use .elf";
    }
    if (format != ImageFormat::elf && std::ranges::any_of(image.notes, [](const Image::Note& note) {
            return note.is_starting_register() || note.kind == "job";
        })) {
        return "this format cannot hold the registers that the program starts with, or its job; "
               "use .elf";
    }
    if (format == ImageFormat::bk && (is_empty || end - start > 0xFFFF)) {
        return "a BK-0010 image holds from 1 to 65,535 bytes";
    }
    if (format == ImageFormat::com &&
        (image.machine != "i8086" || start != com_entry || end - start > largest_com)) {
        return "a .com file holds an i8086 program with \"org 100h\", of up to 65,278 bytes";
    }
    if (format == ImageFormat::raw && end - start > max_input_bytes) {
        return "the program's parts lie too far apart for a raw image; use .elf";
    }
    if (format == ImageFormat::intel_hex && end > std::uint64_t{1} << 32) {
        return "Intel HEX holds only 32-bit addresses; use .elf";
    }
    return {};
}

} // namespace

bool is_image_extension(std::string_view extension) {
    return std::ranges::any_of(extensions,
                               [extension](const auto& known) { return known.first == extension; });
}

ImageFormat image_format_of(const std::filesystem::path& path) {
    const std::string extension = path.has_extension() ? extension_of(path) : ".elf";
    std::string known;
    for (const auto& [name, format] : extensions) {
        if (name == extension) {
            return format;
        }
        known += fmt::format(" {}", name);
    }
    throw InputError{fmt::format("{}: error: \"{}\" is not an image format; there are{}",
                                 path.string(), extension, known)};
}

std::string encode_image(const Image& image, const std::filesystem::path& output) {
    const ImageFormat format = image_format_of(output);
    const Image flat = flatten(image);
    if (const std::string_view reason = obstacle(flat, format); !reason.empty()) {
        throw InputError{fmt::format("{}: error: {}", output.string(), reason)};
    }
    switch (format) {
    case ImageFormat::elf:
        return encode_elf(flat, output);
    case ImageFormat::absolute_loader:
        return encode_tape(flat);
    case ImageFormat::raw:
    case ImageFormat::com:
        return encode_raw(flat);
    case ImageFormat::bk: {
        const std::string bytes = encode_raw(flat);
        return little_word(flat.segments.front().address) + little_word(bytes.size()) + bytes;
    }
    case ImageFormat::intel_hex:
        return encode_intel_hex(flat);
    case ImageFormat::readmemh:
        return encode_readmemh(flat);
    case ImageFormat::exe:
        break;
    }
    return {};
}

} // namespace callsim
