#include "callsim/boards/x86/linux/free_memory.hpp"

namespace callsim::x86::kernel {

void FreeMemory::add_arena(Range arena) {
    if (arena.size != 0) {
        arenas_.push_back(arena);
        insert(arena);
    }
}

bool FreeMemory::is_in_arena(Range range) const {
    return std::ranges::any_of(arenas_, [range](Range arena) {
        return arena.holds(range.start) && range.size <= arena.end() - range.start;
    });
}

bool FreeMemory::is_free(Range range) const {
    const auto after = free_.upper_bound(range.start);
    return after != free_.begin() && range.start < std::prev(after)->second &&
           range.size <= std::prev(after)->second - range.start;
}

std::optional<Address> FreeMemory::find(Address bytes) const {
    for (auto range = free_.rbegin(); range != free_.rend(); ++range) {
        const Address top = range->second / page_bytes * page_bytes;
        if (top >= range->first && top - range->first >= bytes) {
            return top - bytes;
        }
    }
    return std::nullopt;
}

void FreeMemory::take(Range range) {
    auto next = free_.lower_bound(range.end());
    while (next != free_.begin() && std::prev(next)->second > range.start) {
        const auto [start, end] = *std::prev(next);
        free_.erase(start);
        if (end > range.end()) {
            next = free_.emplace(range.end(), end).first;
        }
        if (start < range.start) {
            free_.emplace(start, range.start);
        }
    }
}

void FreeMemory::give_back(Range range) {
    for (const Range arena : arenas_) {
        const Address start = std::max(range.start, arena.start);
        if (const Address end = std::min(range.end(), arena.end()); start < end) {
            memory_.clear({start, end - start});
            insert({start, end - start});
        }
    }
}

void FreeMemory::insert(Range range) {
    take(range);
    const auto added = free_.emplace(range.start, range.end()).first;
    if (const auto next = free_.find(range.end()); next != free_.end()) {
        added->second = next->second;
        free_.erase(next);
    }
    if (added != free_.begin() && std::prev(added)->second == range.start) {
        std::prev(added)->second = added->second;
        free_.erase(added);
    }
}

} // namespace callsim::x86::kernel
