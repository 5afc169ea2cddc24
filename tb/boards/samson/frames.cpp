#include "callsim/boards/samson/board.hpp"
#include "callsim/cpu/samson/caller_windows.hpp"
#include "callsim/cpu/samson/isa/opcodes.hpp"
#include "callsim/observe/stack/frame_map.hpp"
#include "callsim/sim/hierarchy.hpp"

#include <fmt/format.h>

namespace callsim::stack {
namespace {

using samson::CallerWindows;
using samson::Segment;

/// Reads the words of one register stack from its top down, resident or not.
class SamsonWords {
public:
    SamsonWords(const Guest& guest, regstack::RegisterStack& unit, std::size_t index,
                const Segment& segment)
        : guest_{guest}, unit_{unit}, index_{index}, area_{segment.spill_area(index).base} {
        if (const auto models = find_all<regstack::Model>(unit); !models.empty()) {
            file_ = &models.front()->file();
        }
    }

    [[nodiscard]] Ring ring() const {
        return {std::string{samson::stack_names.at(index_)},
                unit_.registers(),
                file_ != nullptr ? std::optional{file_->top()} : std::nullopt,
                unit_.window().live,
                unit_.window().need,
                unit_.stored()};
    }

    [[nodiscard]] bool has_more() const { return number_ < unit_.words(); }

    Slot next() {
        const unsigned number = number_++;
        Slot slot{Role::resident,
                  fmt::format("{}{}", samson::stack_letters[index_], number),
                  {},
                  samson::word_bytes(index_)};
        if (number >= unit_.resident()) {
            slot.role = Role::spilled;
            slot.address = area_ + Address{unit_.words() - 1 - number} * slot.bytes;
            slot.value = guest_.peek(*slot.address, slot.bytes);
        } else {
            slot.value = unit_.resident_word(number);
        }
        if (index_ == samson::real_stack && slot.value) {
            slot.name += fmt::format(" = {}", std::bit_cast<double>(*slot.value));
        }
        return slot;
    }

private:
    const Guest& guest_;
    regstack::RegisterStack& unit_;
    std::size_t index_;
    Address area_;
    const regstack::RegisterFile* file_ = nullptr;
    unsigned number_ = 0;
};

class SamsonFrames final : public FrameSource {
public:
    explicit SamsonFrames(const Guest& guest)
        : guest_{guest}, cpu_{dynamic_cast<samson::SamsonBoard&>(guest.board).cpu} {}

    void fill(StackView& view) const override {
        // The rings may hold words of frames that are not shown.
        constexpr std::size_t most_owners = 1024;
        const Live live = guest_.calls.frames(std::max(view.frames.size(), most_owners));
        for (const std::size_t stack : samson::all_stacks) {
            add_registers(view, live, stack);
        }
        Address top = guest_.read_register("sp");
        for (std::size_t index = 0; index < view.frames.size(); ++index) {
            top = add_memory(view.frames[index], live[index], top);
        }
        point_at(view, guest_.read_register("fp"), "fp");
    }

private:
    using Live = std::vector<CallStack::LiveFrame>;

    [[nodiscard]] Segment segment() const {
        const auto base = static_cast<samson::Word>(guest_.read_register("segment"));
        return {base, static_cast<samson::Word>(guest_.peek(base + Segment::shape, 4).value_or(0))};
    }

    [[nodiscard]] Address frame_pointer(const CallStack::LiveFrame& frame) const {
        return guest_.read_register("segment") + Segment::first_frame + frame.level;
    }

    [[nodiscard]] CallerWindows caller_of(const CallStack::LiveFrame& frame) const {
        const auto line = guest_.peek(frame_pointer(frame) + samson::frame::windows, 8);
        return frame.level != 0 ? CallerWindows::from(line.value_or(0)) : CallerWindows{};
    }

    void add_registers(StackView& view, const Live& live, std::size_t stack) const {
        constexpr std::size_t spilled_shown = 8;
        regstack::RegisterStack& unit = cpu_.stacks()[stack];
        SamsonWords words{guest_, unit, stack, segment()};
        Ring ring = words.ring();
        const auto ring_wants = [&] { return ring.words.size() < unit.resident() + spilled_shown; };
        unsigned owned = ring.live;
        for (std::size_t index = 0;
             index < live.size() && (index < view.frames.size() || ring_wants()); ++index) {
            for (; owned != 0 && words.has_more(); --owned) {
                const Slot slot = words.next();
                if (index < view.frames.size()) {
                    view.frames[index].slots.push_back(slot);
                }
                if (ring_wants()) {
                    ring.words.push_back({slot, guest_.calls.procedure(live[index].procedure).name,
                                          guest_.calls.depth() - index});
                }
            }
            owned = caller_of(live[index]).on_stack(stack);
        }
        view.rings.push_back(std::move(ring));
    }

    [[nodiscard]] bool has_static_link(const CallStack::LiveFrame& frame) const {
        const auto opcode = static_cast<samson::Opcode>(guest_.peek(frame.site, 1).value_or(0));
        return opcode != samson::Opcode::call && opcode != samson::Opcode::save_call;
    }

    void label_linkage(FrameMap& map, const CallStack::LiveFrame& live) const {
        const Address fp = frame_pointer(live);
        const CallerWindows caller = caller_of(live);
        map.label(fp + samson::frame::links, 4, Role::return_address);
        map.label(fp + samson::frame::links + 4, 4, Role::link, "the caller's frame");
        map.label(fp + samson::frame::windows, 8, Role::link, "the caller's windows");
        map.label(fp + samson::frame::static_link, 4, Role::link,
                  has_static_link(live) ? "static link" : "static link (not given)");
        for (std::size_t stack = 0; caller.is_saved && stack < caller.kept.size(); ++stack) {
            const unsigned bytes = samson::word_bytes(stack);
            for (unsigned place = 0; place < caller.kept[stack]; ++place) {
                map.label(fp - caller.saved_bytes() + caller.saved_offset(stack) +
                              Address{place} * bytes,
                          bytes, Role::saved_register,
                          fmt::format("{}{}", samson::stack_letters[stack],
                                      caller.kept[stack] - 1 - place));
            }
        }
    }

    /// Returns where the frame's memory starts. The outermost has no linkage.
    Address add_memory(Frame& frame, const CallStack::LiveFrame& live, Address top) const {
        const Address fp = frame_pointer(live);
        const bool is_called = frame.depth != 0;
        const Address low =
            is_called ? fp - caller_of(live).saved_bytes() : fp + samson::frame::first_local;
        FrameMap map{low, top, 4, Role::local};
        if (is_called) {
            label_linkage(map, live);
        }
        map.label_variables(guest_.variables_at(frame.pc), fp);
        const std::vector<Slot> slots = map.slots(guest_);
        frame.slots.insert(frame.slots.end(), slots.rbegin(), slots.rend());
        return low;
    }

    Guest guest_;
    samson::Cpu& cpu_;
};

} // namespace

std::unique_ptr<FrameSource> samson_frames(const Guest& guest) {
    return std::make_unique<SamsonFrames>(guest);
}

} // namespace callsim::stack
