#include "callsim/memory/tag_store.hpp"

#include "callsim/sim/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace callsim {
namespace {

const TagStore::Shape& checked(const TagStore::Shape& shape) {
    if (const std::string flaw = shape.flaw(); !flaw.empty()) {
        throw SettingError{flaw};
    }
    return shape;
}

} // namespace

std::string TagStore::Shape::flaw() const {
    if (!std::has_single_bit(line)) {
        return fmt::format("a line of {} bytes is not a power of two", line);
    }
    const Address set_size = Address{line} * ways;
    if (ways == 0 || size % set_size != 0 || !std::has_single_bit(size / set_size)) {
        return fmt::format(
            "{} bytes are not a power of two of sets, each of {} ways of {} bytes; try {}", size,
            ways, line, set_size * std::bit_ceil(size / std::max<Address>(set_size, 1)));
    }
    return {};
}

TagStore::TagStore(const Shape& shape)
    : shape_{checked(shape)},
      line_bits_{std::countr_zero(shape.line)}, set_mask_{shape.size / shape.line / shape.ways - 1},
      lines_(shape.size / shape.line), bytes_(shape.size), random_{shape.seed} {}

TagStore::Line& TagStore::victim_for(Address address) {
    const std::span<Line> set = set_of(address);
    if (const auto unused = std::ranges::find(set, Line::empty, &Line::address);
        unused != set.end()) {
        return *unused;
    }
    return shape_.replacement == Replacement::random
               ? set[random_() % set.size()]
               : *std::ranges::min_element(set, {}, &Line::stamp);
}

} // namespace callsim
