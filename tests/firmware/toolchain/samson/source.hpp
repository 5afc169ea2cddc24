#pragma once

#include "callsim/toolchain/samson/assembler.hpp"

#include <algorithm>

namespace callsim::testing {

/// Assembles "t.sam", in which a '|' stands for a new line.
inline Translation assemble_sam(std::string text, const samson::Capacity& capacity = {}) {
    std::ranges::replace(text, '|', '\n');
    return samson::assemble("t.sam", capacity, [&](const std::filesystem::path& path) {
        return path == "t.sam" ? text : read_file("/no-such-folder" / path);
    });
}

/// The statements start on line 2.
inline std::string in_main(const std::string& statements) {
    return ".proc main|" + statements + "|.end|";
}

} // namespace callsim::testing
