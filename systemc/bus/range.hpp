#pragma once

#include "callsim/sim/units.hpp"

#include <algorithm>
#include <vector>

namespace callsim {

struct Range {
    Address start;
    Address size;

    [[nodiscard]] constexpr Address end() const { return start + size; }
    [[nodiscard]] constexpr bool holds(Address address) const { return address - start < size; }
    [[nodiscard]] constexpr bool holds(const Range& other) const {
        return holds(other.start) && other.size <= end() - other.start;
    }
    [[nodiscard]] constexpr bool overlaps(const Range& other) const {
        return start < other.end() && other.start < end();
    }
};

/// What is left of a range when others are taken out of it, by address.
inline std::vector<Range> free_parts(Range whole, std::vector<Range> taken) {
    std::ranges::sort(taken, {}, &Range::start);
    taken.push_back({whole.end(), 0});
    std::vector<Range> parts;
    Address free = whole.start;
    for (const Range& range : taken) {
        if (const Address end = std::min(range.start, whole.end()); free < end) {
            parts.push_back({free, end - free});
        }
        free = std::max(free, range.end());
    }
    return parts;
}

} // namespace callsim
