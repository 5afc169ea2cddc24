#include "callsim/loaders/loaders.hpp"

#include "callsim/loaders/decoders.hpp"
#include "callsim/toolchain/image/formats.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim {
namespace loaders {
namespace {

/// Tapes and BK-0010 programs are both called .bin; each has enough structure to be told apart.
Image decode_headed_binary(std::string_view bytes) {
    std::string as_tape;
    try {
        return decode_tape(bytes);
    } catch (const BadImage& error) {
        as_tape = error.what();
    }
    try {
        return decode_bk(bytes);
    } catch (const BadImage& error) {
        throw BadImage{fmt::format("if this is a raw image, give its address with --load-at; it is "
                                   "neither an absolute-loader tape ({}) nor a BK-0010 image ({})",
                                   as_tape, error.what())};
    }
}

Image decode_raw(std::string_view bytes, std::uint64_t address) {
    Image image;
    image.entry = address;
    append_bytes(image, address, bytes);
    return image;
}

Image decode_com(std::string_view bytes) {
    if (bytes.starts_with("MZ")) {
        return decode_exe(bytes); // as DOS does
    }
    if (bytes.size() > largest_com) {
        throw BadImage{fmt::format("a .com program holds at most {} bytes", largest_com)};
    }
    Image image = decode_raw(bytes, com_entry);
    image.machine = "i8086";
    return image;
}

Image decode(const std::filesystem::path& path, std::optional<std::uint64_t> load_at) {
    std::string bytes = read_file(path);
    const ImageFormat format =
        bytes.starts_with("\177ELF") ? ImageFormat::elf : image_format_of(path);
    if (bytes.empty()) {
        throw BadImage{"the file is empty"};
    }
    if (load_at && format != ImageFormat::raw && format != ImageFormat::readmemh) {
        throw BadImage{"this format carries its own addresses; --load-at is for a raw .bin"};
    }
    switch (format) {
    case ImageFormat::elf:
        return decode_elf(std::move(bytes));
    case ImageFormat::absolute_loader:
        return decode_tape(bytes);
    case ImageFormat::raw:
        return load_at ? decode_raw(bytes, *load_at) : decode_headed_binary(bytes);
    case ImageFormat::bk:
        return decode_bk(bytes);
    case ImageFormat::com:
        return decode_com(bytes);
    case ImageFormat::exe:
        return decode_exe(bytes);
    case ImageFormat::intel_hex:
        return decode_intel_hex(plain_text(bytes, path));
    case ImageFormat::readmemh:
        return decode_readmemh(plain_text(bytes, path), load_at);
    }
    return {};
}

} // namespace

void append_bytes(Image& image, std::uint64_t address, std::string_view bytes) {
    if (address + bytes.size() < address) {
        throw BadImage{"the image runs past the largest address"};
    }
    if (bytes.empty()) {
        return;
    }
    std::vector<Image::Segment>& segments = image.segments;
    if (segments.empty() || segments.back().address + segments.back().bytes.size() != address) {
        segments.push_back({address, {}});
    }
    segments.back().bytes.insert(segments.back().bytes.end(), bytes.begin(), bytes.end());
}

} // namespace loaders

Image load_image(const std::filesystem::path& path, std::optional<std::uint64_t> load_at) {
    try {
        Image image = loaders::decode(path, load_at);
        if (image.segments.empty()) {
            throw loaders::BadImage{"the image has nothing to load"};
        }
        return image;
    } catch (const loaders::BadImage& error) {
        throw InputError{fmt::format("{}{}: error: {}", path.string(),
                                     error.line > 0 ? fmt::format(":{}", error.line) : "",
                                     error.what())};
    }
}

} // namespace callsim
