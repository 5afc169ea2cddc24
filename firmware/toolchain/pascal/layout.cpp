// Where code and data lie: the alignment, and the random order and gaps of a layout's seed.

#include "callsim/toolchain/pascal/assembly.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace callsim::pascal {
namespace {

enum class Choice : std::uint32_t { order, code, area, global };

/// Small gaps move things within a line of a cache, and large ones among its sets.
constexpr std::int64_t small_gap = 64;
constexpr std::int64_t large_gap = 4096;
constexpr std::int64_t data_unit = 8;

/// Each choice is a function of the seed, so two conventions get the same order and the same gaps.
/// The standard fixes what seed_seq gives, so every host does too.
std::uint64_t draw(const Layout& layout, Choice choice, std::uint64_t key) {
    if (layout.seed == 0) {
        return 0;
    }
    std::seed_seq sequence{layout.seed, layout.seed >> 32, std::uint64_t(choice), key, key >> 32};
    std::array<std::uint32_t, 4> numbers{};
    sequence.generate(numbers.begin(), numbers.end());
    return numbers.back();
}

/// A multiple of the unit below the bound.
std::int64_t draw_gap(const Layout& layout, Choice choice, std::uint64_t key, std::int64_t bound,
                      std::int64_t unit) {
    return bound < unit ? 0 : std::int64_t(draw(layout, choice, key) % (bound / unit)) * unit;
}

} // namespace

std::uint64_t Assembly::rank_of(const Procedure& procedure) const {
    return draw(layout_, Choice::order, procedure.id);
}

void Assembly::pad_code(std::uint64_t key, std::int64_t most) {
    const std::int64_t gap =
        draw_gap(layout_, Choice::code, key, std::min(most, small_gap), syntax_.code_unit);
    if (gap != 0) {
        line(fmt::format(fmt::runtime(syntax_.gap), gap));
    }
    if (const std::int64_t align = std::min(layout_.align, most); align > syntax_.code_unit) {
        line(fmt::format(fmt::runtime(syntax_.align), align, align - 1));
    }
}

std::int64_t Assembly::gap_before(Area area, const Target& target) const {
    return draw_gap(layout_, Choice::area, static_cast<std::uint64_t>(area),
                    std::min(large_gap, target.memory_bytes / 64), data_unit);
}

std::int64_t Assembly::gap_before(const Variable& global) const {
    return draw_gap(layout_, Choice::global, global.id, std::min(small_gap, global.bytes),
                    data_unit);
}

std::int64_t Assembly::data_gaps(const Target& target) const {
    std::int64_t bytes = gap_before(Area::data, target) + gap_before(Area::heap, target) +
                         gap_before(Area::stack, target);
    for (const Variable* global : program_.globals) {
        bytes += gap_before(*global);
    }
    return bytes;
}

/// The procedures follow one another, with no other row between them.
std::vector<std::size_t> Assembly::order_of_rows() const {
    std::vector<Block> blocks = blocks_;
    std::ranges::stable_sort(blocks, {}, &Block::rank);
    std::vector<std::size_t> order(rows_.size());
    std::iota(order.begin(), order.end(), 0);
    std::size_t next = blocks_.empty() ? 0 : blocks_.front().start;
    for (std::size_t i = 0; layout_.seed != 0 && i < blocks.size(); ++i) {
        for (std::size_t row = blocks[i].start; row < blocks[i].end; ++row) {
            order[next++] = row;
        }
    }
    return order;
}

} // namespace callsim::pascal
