#pragma once

#include "callsim/toolchain/image/image.hpp"

#include <map>
#include <string_view>

/// Reads what nasm writes beside a flat binary.
namespace callsim::nasm {

struct Map {
    struct Section {
        std::uint64_t start = 0;
        std::uint64_t length = 0;
    };

    std::uint64_t origin = 0;
    std::map<std::string, Section> sections;
    std::vector<Image::Symbol> symbols;
};

/// Reads `[map sections symbols]`, moving every address up by `base`.
Map read_map(std::string_view text, std::uint64_t base);

/// Reads a listing made with -Lef. What a macro makes belongs to the line that calls it.
void add_source_lines(Image& image, std::string_view listing, const Map& map);

/// A listing without its %line directives.
std::string tidy_listing(std::string_view listing);

} // namespace callsim::nasm
