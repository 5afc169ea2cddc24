#pragma once

#include "callsim/testing/catch.hpp"
#include "callsim/toolchain/image/flatten.hpp"
#include "callsim/toolchain/pdp11/assembler.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <map>

namespace callsim::testing {

using Words = std::vector<unsigned>;
using Files = std::map<std::string, std::string>;

/// Assembles "t.mac", which may include the other files.
inline Translation assemble_text(const std::string& text, Files files = {}) {
    files["t.mac"] = text;
    return pdp11::assemble("t.mac", [&](const std::filesystem::path& path) {
        return files.contains(path) ? files.at(path) : read_file("/no-such-folder" / path);
    });
}

/// In order of address, with the gaps left out.
inline Words words_in(const Image& image) {
    Words words;
    for (Image::Segment& segment : flatten(image).segments) {
        segment.bytes.push_back(0);
        for (std::size_t i = 0; i + 1 < segment.bytes.size(); i += 2) {
            words.push_back(segment.bytes[i] | segment.bytes[i + 1] << 8);
        }
    }
    return words;
}

inline Words words_of(const std::string& text) {
    return words_in(assemble_text(text).image);
}

inline std::uint64_t value_of(const Image& image, const std::string& name) {
    const auto symbol = std::ranges::find(image.symbols, name, &Image::Symbol::name);
    REQUIRE(symbol != image.symbols.end());
    return symbol->value;
}

inline std::string error_of(const std::string& text, const Files& files = {}) {
    try {
        assemble_text(text, files);
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

} // namespace callsim::testing
