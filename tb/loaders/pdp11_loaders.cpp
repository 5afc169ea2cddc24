#include "callsim/loaders/decoders.hpp"

#include <fmt/format.h>

#include <numeric>

namespace callsim::loaders {
namespace {

constexpr std::size_t tape_header_size = 6;
constexpr std::size_t bk_header_size = 4;

std::size_t word_at(std::string_view bytes, std::size_t offset) {
    return static_cast<std::uint8_t>(bytes[offset]) | static_cast<std::uint8_t>(bytes[offset + 1])
                                                          << 8;
}

void append_to_pdp11(Image& image, std::size_t address, std::string_view data) {
    if (address + data.size() > 0200000) {
        throw BadImage{
            fmt::format("{} bytes at address {:o} run past 177777", data.size(), address)};
    }
    append_bytes(image, address, data);
}

/// The word 1, a byte count that includes this header, an address and data; then a checksum,
/// which is left off the result.
std::string_view tape_block_at(std::string_view tape, std::size_t offset) {
    const std::string_view rest = tape.substr(offset);
    if (rest[0] != 1 || (rest.size() > 1 && rest[1] != 0)) {
        throw BadImage{fmt::format("no block starts at byte {}", offset)};
    }
    if (rest.size() < tape_header_size || rest.size() <= word_at(rest, 2)) {
        throw BadImage{fmt::format("the tape is truncated in the block at byte {}", offset)};
    }
    const std::size_t size = word_at(rest, 2);
    if (size < tape_header_size) {
        throw BadImage{fmt::format("the block at byte {} is shorter than its header", offset)};
    }
    if (std::accumulate(rest.begin(), rest.begin() + size + 1, 0) % 256 != 0) {
        throw BadImage{fmt::format("the block at byte {} has a wrong checksum", offset)};
    }
    return rest.substr(0, size);
}

} // namespace

Image decode_tape(std::string_view bytes) {
    Image image;
    image.machine = "pdp11";
    // Any leader may come before the first block, blank tape before another, and anything after the
    // last.
    for (std::size_t at = bytes.find('\1');
         (at = bytes.find_first_not_of('\0', at)) != std::string_view::npos;) {
        const std::string_view block = tape_block_at(bytes, at);
        const std::size_t address = word_at(block, 4);
        if (block.size() == tape_header_size) {
            image.entry = address % 2 == 0 ? std::optional{address} : std::nullopt;
            return image;
        }
        append_to_pdp11(image, address, block.substr(tape_header_size));
        at += block.size() + 1;
    }
    throw BadImage{"the tape is truncated: it has no end block"};
}

Image decode_bk(std::string_view bytes) {
    if (bytes.size() < bk_header_size) {
        throw BadImage{"the file is truncated within its header"};
    }
    const std::size_t length = word_at(bytes, 2);
    const std::string_view data = bytes.substr(bk_header_size);
    if (data.size() != length && data.size() != length + length % 2) {
        throw BadImage{
            fmt::format("the header announces {} bytes, but {} follow it", length, data.size())};
    }
    Image image;
    image.machine = "pdp11";
    image.entry = word_at(bytes, 0);
    append_to_pdp11(image, *image.entry, data.substr(0, length));
    return image;
}

} // namespace callsim::loaders
