// System/360 has no stack. A procedure has a frame if its code sets r13 to a save area, or stores
// into a cell named SP; any other keeps only its link.

#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/observe/stack/frame_map.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim::stack {
namespace {

class S360Frames final : public FrameSource {
public:
    explicit S360Frames(const Guest& run) : guest_{run} {
        const auto cell = std::ranges::find(run.image.symbols, "SP", &Image::Symbol::name);
        frame_cell_ = cell != run.image.symbols.end() && cell->is_label ? cell->value : 0;
    }

    void fill(StackView& view) const override {
        const std::vector<CallStack::LiveFrame> live = guest_.calls.frames(view.frames.size());
        Address save_area = general(13);
        Address frame = address_at(frame_cell_);
        Address inner_frame = 0;
        for (std::size_t index = 0; index < live.size(); ++index) {
            Frame& shown = view.frames[index];
            const Address link = live[index].site + length_at(live[index].site);
            const Kind kind =
                kind_of(guest_.calls.procedure(live[index].procedure).address, shown.pc);
            if (kind == Kind::save_area) {
                shown.slots = save_area_slots(save_area, shown.pc);
                save_area = address_at(save_area + 4);
            } else if (kind == Kind::display) {
                shown.slots = display_slots(frame, inner_frame, link, shown.pc);
                inner_frame = std::exchange(frame, caller_of(frame, shown.pc));
            } else if (shown.depth != 0) {
                const std::string holder = fmt::format("r{}", byte_at(live[index].site + 1) >> 4);
                shown.slots = {{Role::return_address, "given in " + holder, {}, 4, link}};
            }
            std::ranges::reverse(shown.slots);
        }
        point_at(view, general(13), "r13");
        point_at(view, address_at(frame_cell_), "SP");
    }

private:
    enum class Kind { none, save_area, display };

    static constexpr std::uint64_t deepest_display = 64;

    [[nodiscard]] unsigned byte_at(Address address) const {
        return static_cast<unsigned>(guest_.peek(address, 1).value_or(0));
    }
    [[nodiscard]] unsigned length_at(Address address) const {
        return s360::length_of(byte_at(address));
    }
    [[nodiscard]] Address address_at(Address address) const {
        return guest_.peek(address, 4).value_or(0) & s360::address_mask;
    }
    [[nodiscard]] Address general(std::uint64_t number) const {
        return guest_.read_register(fmt::format("r{}", number)) & s360::address_mask;
    }

    /// What the instruction at an address sets.
    [[nodiscard]] Kind change_at(Address address) const {
        const s360::Encoding* encoding = s360::find_encoding(byte_at(address));
        const std::string_view name = encoding != nullptr ? encoding->mnemonic : "";
        if ((name == "L" || name == "LR" || name == "LA") && byte_at(address + 1) >> 4 == 13) {
            return Kind::save_area;
        }
        const std::uint64_t operand = guest_.peek(address + 2, 2).value_or(0);
        const bool stores = (name == "ST" || name == "MVC") && frame_cell_ != 0;
        return stores && general(operand >> 12) + operand % s360::base_reach == frame_cell_
                   ? Kind::display
                   : Kind::none;
    }

    /// None also before the frame is made, and once it has been given back.
    [[nodiscard]] Kind kind_of(Address entry, Address pc) const {
        constexpr Address prologue_bytes = 256;
        constexpr Address epilogue_bytes = 24;
        for (Address at = pc; at < pc + epilogue_bytes && change_at(at) == Kind::none;
             at += length_at(at)) {
            if (guest_.peek(at, 2).value_or(0) >> 4 == 0x07F && byte_at(at + 1) != 0xFC) {
                return Kind::none; // a BR, other than to the next page of code
            }
            if (byte_at(at) == 0x05 || (byte_at(at) >= 0x45 && byte_at(at) <= 0x47)) {
                break;
            }
        }
        for (Address at = entry; at < std::min(pc, entry + prologue_bytes); at += length_at(at)) {
            if (const Kind kind = change_at(at); kind != Kind::none) {
                return kind;
            }
        }
        return Kind::none;
    }

    static Address end_of(const std::vector<Image::Note>& variables, Address frame,
                          Address otherwise) {
        Address end = variables.empty() ? otherwise : frame;
        for (const Image::Note& variable : variables) {
            end = std::max(end, frame + variable.offset + variable.bytes);
        }
        return end;
    }

    /// It holds its owner's registers, as the last procedure that it called saved them.
    [[nodiscard]] std::vector<Slot> save_area_slots(Address area, Address pc) const {
        const std::vector<Image::Note> variables = guest_.variables_at(pc);
        FrameMap map{area, end_of(variables, area, area + 72), 4, Role::local};
        map.label_variables(variables, area);
        map.label(area, 4, Role::link, "unused");
        map.label(area + 4, 4, Role::link, "the caller's save area");
        map.label(area + 8, 4, Role::link, "the callee's save area");
        map.label(area + 12, 4, Role::return_address, "r14");
        for (Address slot = 1; slot < 15; ++slot) {
            map.label(area + 12 + 4 * slot, 4, Role::saved_register,
                      fmt::format("r{}", (14 + slot) % 16));
        }
        return map.slots(guest_);
    }

    /// A display ends with its own frame's address. 0 if there is none here.
    [[nodiscard]] std::uint64_t display_bytes(Address frame) const {
        for (std::uint64_t level = 0; frame != 0 && level < deepest_display; ++level) {
            if (address_at(frame + 4 * level) == frame) {
                return 4 * (level + 1);
            }
        }
        return 0;
    }

    /// Without a compiler's word, the first frame address after the display.
    [[nodiscard]] Address chain_cell(Address frame, Address pc) const {
        for (const Image::Note& variable : guest_.variables_at(pc)) {
            if (variable.text == "(caller's frame)") {
                return frame + variable.offset;
            }
        }
        for (Address cell = frame + display_bytes(frame); cell < frame + 4 * deepest_display;
             cell += 4) {
            if (address_at(cell) < frame && display_bytes(address_at(cell)) != 0) {
                return cell;
            }
        }
        return 0;
    }
    [[nodiscard]] Address caller_of(Address frame, Address pc) const {
        return address_at(chain_cell(frame, pc));
    }

    [[nodiscard]] std::vector<Slot> display_slots(Address frame, Address inner_frame, Address link,
                                                  Address pc) const {
        constexpr Address unknown_size = 32;
        const std::vector<Image::Note> variables = guest_.variables_at(pc);
        const Address end =
            end_of(variables, frame, inner_frame > frame ? inner_frame : frame + unknown_size);
        FrameMap map{frame, end, 4, Role::local};
        for (Address cell = frame; variables.empty() && cell < frame + 4 * deepest_display;
             cell += 4) {
            map.label(cell, address_at(cell) == link ? 4 : 0, Role::return_address);
        }
        map.label_variables(variables, frame);
        map.label(chain_cell(frame, pc), 4, Role::link, "the caller's frame");
        for (std::uint64_t offset = 0; offset < display_bytes(frame); offset += 4) {
            map.label(frame + offset, 4, Role::display, fmt::format("level {}", offset / 4));
        }
        return map.slots(guest_);
    }

    Guest guest_;
    Address frame_cell_;
};

} // namespace

std::unique_ptr<FrameSource> s360_frames(const Guest& guest) {
    return std::make_unique<S360Frames>(guest);
}

} // namespace callsim::stack
