#include "callsim/cpu/s360/free_storage.hpp"

namespace callsim::s360 {
namespace {

Word in_doublewords(Word bytes) {
    return (bytes + 7) & ~Word{7};
}

} // namespace

std::optional<Word> FreeStorage::take(Word bytes) {
    bytes = in_doublewords(bytes);
    // The lowest block is the large one, so the search for a stack's frames ends at once.
    for (auto block = free_.begin(); block != free_.end(); ++block) {
        if (block->second - block->first >= bytes) {
            const Word address = block->second -= bytes;
            if (address == block->first) {
                free_.erase(block);
            }
            return address;
        }
    }
    return std::nullopt;
}

bool FreeStorage::give_back(Word address, Word bytes) {
    Word end = address + in_doublewords(bytes);
    auto above = free_.lower_bound(address);
    const auto below = above == free_.begin() ? free_.end() : std::prev(above);
    if (address % 8 != 0 || address < start_ || end > end_ ||
        (above != free_.end() && above->first < end) ||
        (below != free_.end() && below->second > address)) {
        return false;
    }
    if (above != free_.end() && above->first == end) {
        end = above->second;
        free_.erase(above);
    }
    if (below != free_.end() && below->second == address) {
        below->second = end;
    } else if (end != address) {
        free_.emplace(address, end);
    }
    return true;
}

} // namespace callsim::s360
