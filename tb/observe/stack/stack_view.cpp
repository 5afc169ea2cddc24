#include "callsim/observe/stack/stack_view.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::stack {
namespace {

using Cells = std::array<std::string, 5>;

std::string value_text(const Slot& slot, Radix radix) {
    if (slot.omitted != 0) {
        return "...";
    }
    radix.digits = radix.is_octal ? 3 * slot.bytes : 2 * slot.bytes;
    return slot.value ? radix(*slot.value) : "?";
}

std::string frame_text(const Frame& frame, Radix radix, const std::array<std::size_t, 5>& widths) {
    std::string text =
        fmt::format("  #{} {}, at {}\n", frame.depth, frame.procedure, place_of(frame, radix));
    for (const Slot& slot : frame.slots) {
        const auto [place, value, role, name, pointers] = cells_of(slot, radix);
        text += fmt::format("    {:>{}} {} {:<{}}  {:>{}}  {:<{}}  {}", pointers, widths[4],
                            pointers.empty() ? "  " : "->", place, widths[0], value, widths[1],
                            role, widths[2], name);
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

} // namespace

std::string_view name_of(Role role) {
    constexpr auto names = std::to_array<std::string_view>(
        {"argument", "return address", "saved register", "local", "temporary", "MARK word",
         "display", "link", "resident", "spilled"});
    return names.at(static_cast<std::size_t>(role));
}

Cells cells_of(const Slot& slot, Radix radix) {
    const std::string more = fmt::format("{} more words", slot.omitted);
    const std::string offset = slot.segmented.empty() ? "" : slot.segmented + " = ";
    return {slot.omitted != 0 ? "..."
            : slot.address    ? offset + radix(*slot.address)
                              : "register",
            value_text(slot, radix), std::string{name_of(slot.role)},
            slot.omitted != 0 ? more : slot.name, slot.pointers};
}

std::string place_of(const Frame& frame, Radix radix) {
    return fmt::format("{}: {}{}", radix(frame.pc), frame.instruction,
                       frame.source.empty() ? "" : "  (" + frame.source + ")");
}

std::string to_text(const StackView& view, Radix radix) {
    std::array<std::size_t, 5> widths{};
    for (const Frame& frame : view.frames) {
        for (const Slot& slot : frame.slots) {
            std::ranges::transform(cells_of(slot, radix), widths, widths.begin(),
                                   [](const std::string& cell, std::size_t width) {
                                       return std::max(cell.size(), width);
                                   });
        }
    }
    std::string text;
    for (const Frame& frame : view.frames) {
        text += frame_text(frame, radix, widths);
    }
    if (!view.frames.empty() && view.frames.back().depth != 0) {
        text += fmt::format("  ... and {} more\n", view.frames.back().depth);
    }
    if (!view.segments.empty()) {
        text += fmt::format("  {}\n", view.segments);
    }
    for (const Ring& ring : view.rings) {
        if (!ring.words.empty()) {
            const auto resident = std::ranges::count_if(ring.words, [](const Ring::Word& word) {
                return word.slot.role == Role::resident;
            });
            text += fmt::format("  {} stack: {} of {} registers in use, {} spilled\n", ring.name,
                                resident, ring.registers, ring.stored);
        }
    }
    return text;
}

} // namespace callsim::stack
