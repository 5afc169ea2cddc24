#include "callsim/observe/stack/frame_map.hpp"

#include <fmt/format.h>

namespace callsim::stack {

FrameMap::FrameMap(Address low, Address high, unsigned word_bytes, Role role)
    : low_{low}, high_{std::max(low, high)}, word_bytes_{word_bytes}, runs_{{low, {role, ""}}} {}

void FrameMap::split_at(Address address) {
    runs_.emplace(address, std::prev(runs_.upper_bound(address))->second);
}

void FrameMap::label(Address address, std::uint64_t bytes, Role role, const std::string& name) {
    const Address start = std::max(address, low_);
    const Address end = std::min(address + bytes, high_);
    if (start < end) {
        split_at(end);
        runs_.erase(runs_.lower_bound(start), runs_.find(end));
        runs_[start] = {role, name};
    }
}

void FrameMap::label_variables(const std::vector<Image::Note>& variables, Address frame_pointer) {
    static const std::map<std::string_view, Role> own_cells = {
        {"(caller's frame)", Role::link},
        {"(static link)", Role::link},
        {"(return address)", Role::return_address},
        {"(r12)", Role::saved_register},
        {"(display)", Role::display},
        {"(temporary)", Role::temporary}};
    for (const Image::Note& variable : variables) {
        const Address address = frame_pointer + variable.offset;
        const std::string& text = variable.text;
        if (const auto own = own_cells.find(text); own != own_cells.end()) {
            const bool says_more = own->second == Role::link || own->second == Role::saved_register;
            label(address, variable.bytes, own->second,
                  says_more ? text.substr(1, text.size() - 2) : "");
        } else if (text != "(MARK)") { // which the code has already shown, with its count
            label(address, variable.bytes,
                  variable.kind == "argument" ? Role::argument : Role::local, text);
        }
    }
}

void FrameMap::append(std::vector<Slot>& slots, const Run& run, Address start, Address end) const {
    constexpr std::uint64_t longest_run = 16;
    constexpr std::uint64_t shown_at_an_end = 4;
    const std::uint64_t words = (end - start + word_bytes_ - 1) / word_bytes_;
    for (std::uint64_t word = 0; word < words; ++word) {
        if (words > longest_run && word == shown_at_an_end) {
            slots.push_back({.role = run.role, .omitted = words - 2 * shown_at_an_end});
            word = words - shown_at_an_end;
        }
        const Address offset = word * word_bytes_;
        const bool is_part = words > 1 && !run.name.empty();
        slots.push_back(
            {run.role, is_part ? fmt::format("{}+{}", run.name, offset) : run.name, start + offset,
             static_cast<unsigned>(std::min<Address>(word_bytes_, end - start - offset))});
    }
}

std::vector<Slot> FrameMap::slots(const Guest& guest) const {
    std::vector<Slot> slots;
    for (auto run = runs_.begin(); run != runs_.end(); ++run) {
        const auto next = std::next(run);
        append(slots, run->second, run->first, next != runs_.end() ? next->first : high_);
    }
    for (Slot& slot : slots) {
        slot.value = slot.address ? guest.peek(*slot.address, slot.bytes) : std::nullopt;
    }
    return slots;
}

void point_at(StackView& view, Address address, std::string_view name) {
    for (Frame& frame : view.frames) {
        for (Slot& slot : frame.slots) {
            if (slot.address == address) {
                slot.pointers += fmt::format("{}{}", slot.pointers.empty() ? "" : " ", name);
            }
        }
    }
}

} // namespace callsim::stack
