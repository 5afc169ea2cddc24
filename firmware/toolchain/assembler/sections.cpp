#include "callsim/toolchain/assembler/sections.hpp"

#include <algorithm>

namespace callsim::assembler {

Sections::Sections(const MemoryLayout& layout, std::vector<std::uint64_t> bases)
    : layout_{layout}, bases_{std::move(bases)}, room_end_{layout.size} {
    add(true);
    ids_[""] = add(false);
}

SectionId Sections::named(const std::string& name, bool is_absolute) {
    const auto known = ids_.find(name);
    return known != ids_.end() ? known->second : ids_[name] = add(is_absolute);
}

void Sections::select(SectionId section) {
    current_ = section;
}

Value Sections::location() const {
    return {.number = static_cast<std::int64_t>(address()), .section = current_};
}

void Sections::advance(std::uint64_t bytes) {
    Section& section = sections_[current_];
    if (section.is_absolute && section.address + bytes > layout_.origin) {
        room_end_ = std::min(room_end_, std::max(section.address, layout_.origin));
    }
    section.address += bytes;
    section.end = std::max(section.end, section.address);
}

bool Sections::move_to(const Value& target) {
    const auto to = static_cast<std::uint64_t>(target.number);
    const SectionId id =
        target.section.value_or(sections_[current_].is_absolute ? current_ : absolute);
    // A forward reference can name a section that this pass has yet to meet.
    if (id >= sections_.size() || to < sections_[id].base) {
        return false;
    }
    current_ = id;
    Section& section = sections_[id];
    section.address = target.section ? std::min(section.address, to) : to;
    advance(to - section.address);
    return true;
}

std::vector<std::uint64_t> Sections::place() const {
    std::uint64_t next = layout_.origin;
    for (const Section& section : sections_) {
        next = section.is_absolute ? std::max(next, section.end) : next;
    }
    std::vector<std::uint64_t> bases;
    for (const Section& section : sections_) {
        const std::uint64_t size = section.end - section.base;
        const bool has_room = bases.size() == unnamed && layout_.origin + size <= room_end_;
        const std::uint64_t aligned =
            (next + layout_.alignment - 1) / layout_.alignment * layout_.alignment;
        bases.push_back(section.is_absolute ? 0 : has_room ? layout_.origin : aligned);
        next = section.is_absolute ? next : std::max(next, bases.back() + size);
    }
    return bases;
}

SectionId Sections::add(bool is_absolute) {
    const std::size_t id = sections_.size();
    const std::uint64_t placed = id < bases_.size() ? bases_[id] : layout_.origin;
    const std::uint64_t base = is_absolute ? 0 : placed;
    sections_.push_back({is_absolute, base, base, base});
    return static_cast<SectionId>(id);
}

} // namespace callsim::assembler
