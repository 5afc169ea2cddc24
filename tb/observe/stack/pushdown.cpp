#include "callsim/observe/stack/pushdown.hpp"

#include <numeric>

namespace callsim::stack {
namespace {

using Pushes = std::vector<Effect::Push>;

std::uint64_t bytes_in(const auto& cells) {
    return std::accumulate(cells.begin(), cells.end(), std::uint64_t{0},
                           [](std::uint64_t sum, const auto& cell) { return sum + cell.bytes; });
}

void take_off(Pushes& pushes, std::uint64_t bytes) {
    while (bytes != 0 && !pushes.empty()) {
        const std::uint64_t taken = std::min(bytes, pushes.back().bytes);
        bytes -= taken;
        if ((pushes.back().bytes -= taken) == 0) {
            pushes.pop_back();
        }
    }
}

} // namespace

/// What a procedure has pushed on its way to an instruction. A callee may take words off, so
/// those before the first call are placed from the frame's start, and those after the last call
/// from its end.
struct PushdownFrames::Body {
    Pushes first;
    Pushes last;
    bool has_called = false;
    std::uint32_t written = 0;
    std::optional<Address> start{};
    std::optional<std::uint64_t> frame_pointer{}; ///< under the start
    std::uint64_t reach = 0;                      ///< under the start

    void follow(const Effect& effect) {
        Pushes& pushes = has_called ? last : first;
        if (effect.loads_sp) {
            *this = {.first = {}, .last = {}, .written = ~0U, .start = effect.loads_sp};
        }
        take_off(pushes, effect.pops + effect.discards);
        for (Effect::Push push : effect.pushes) {
            if ((push.source & written) != 0) {
                push.role = Role::temporary;
            }
            pushes.push_back(push);
        }
        written |= effect.written;
        if (effect.sets_frame_pointer && !has_called && !frame_pointer) {
            frame_pointer = bytes_in(first) - *effect.sets_frame_pointer;
        }
        if (effect.reach_under_sp != 0 && !has_called) {
            reach = std::max(reach, bytes_in(first) + effect.reach_under_sp);
        }
        if (effect.reach_under_frame_pointer != 0 && frame_pointer) {
            reach = std::max(reach, *frame_pointer + effect.reach_under_frame_pointer);
        }
        if (effect.flow == Effect::Flow::call) {
            keep_prologue();
        }
    }

    /// What was pushed after the prologue may have been the call's arguments.
    void keep_prologue() {
        while (!first.empty() && first.back().role == Role::temporary) {
            first.pop_back();
        }
        last.clear();
        has_called = true;
        written = ~0U;
    }

    /// The bytes pushed one by one since space was last taken.
    [[nodiscard]] std::uint64_t pushed_lately() const {
        const Pushes& pushes = has_called ? last : first;
        const auto space = std::find_if(pushes.rbegin(), pushes.rend(),
                                        [](const auto& push) { return push.role == Role::local; });
        return bytes_in(std::span{space.base(), pushes.end()});
    }

    void label(FrameMap& map, Address frame_start, Address frame_end) const {
        const auto label_down_from = [&map](Address address, const Pushes& pushes) {
            for (const Effect::Push& push : pushes) {
                map.label(address -= push.bytes, push.bytes, push.role, std::string{push.name});
            }
        };
        label_down_from(frame_start, first);
        label_down_from(std::min(frame_start, frame_end + bytes_in(last)), last);
    }
};

Decoder PushdownFrames::decoder() const {
    return [this](Address address) { return decode(address); };
}

PushdownFrames::Body PushdownFrames::body_of(Address entry, Address pc) const {
    std::vector<Effect> path =
        find_path(decoder(), entry, [pc](const Effect& effect) { return effect.address == pc; });
    if (path.empty()) {
        // It came through a computed jump, but the prologue still holds.
        path = straight_line(decoder(), entry);
        path.push_back({.flow = Effect::Flow::call});
    } else {
        path.pop_back();
    }
    Body body;
    for (const Effect& effect : path) {
        body.follow(effect);
    }
    return body;
}

/// Arguments are what the callee's return takes off, or what the caller pushes and then discards.
std::uint64_t PushdownFrames::argument_bytes(const CallStack::LiveFrame& callee,
                                             const Body& caller) const {
    const std::vector<Effect> to_return =
        find_path(decoder(), guest_.calls.procedure(callee.procedure).address,
                  [](const Effect& effect) { return effect.flow == Effect::Flow::ret; });
    if (!to_return.empty() && to_return.back().discards != 0) {
        return to_return.back().discards;
    }
    std::uint64_t discarded = 0;
    for (const Effect& effect :
         straight_line(decoder(), callee.site + decode(callee.site).length)) {
        if (effect.pops != 0 || !effect.pushes.empty()) {
            break;
        }
        discarded += effect.discards;
    }
    return std::min(discarded, caller.pushed_lately());
}

std::vector<PushdownFrames::Cell> PushdownFrames::cells_above(const CallStack::LiveFrame& callee,
                                                              const Body& caller) const {
    Linkage known = linkage(callee.site, stack_pointer_at(callee.level));
    if (!known.is_whole) {
        known.cells.push_back({Role::argument, argument_bytes(callee, caller)});
    }
    return known.cells;
}

void PushdownFrames::fill(StackView& view) const {
    const std::vector<CallStack::LiveFrame> live = guest_.calls.frames(view.frames.size() + 1);
    const auto entry_of = [&](std::size_t index) {
        return guest_.calls.procedure(live[index].procedure).address;
    };
    Body body = body_of(entry_of(0), view.frames[0].pc);
    Address end = stack_pointer(); // of what this frame's code has pushed
    Address low = end;             // of what no inner frame has shown
    for (std::size_t index = 0; index < view.frames.size(); ++index) {
        Frame& frame = view.frames[index];
        const bool is_called = frame.depth != 0;
        Body caller = is_called ? body_of(entry_of(index + 1), live[index].site) : Body{};
        const std::vector<Cell> above =
            is_called ? cells_above(live[index], caller) : std::vector<Cell>{};
        const Address start = is_called ? stack_pointer_at(live[index].level)
                                        : body.start.value_or(stack_base() + first_stack_pointer_);
        if (index == 0 && body.reach != 0) {
            low = std::min(low, start - body.reach);
        }

        FrameMap map{low, start + bytes_in(above), word_bytes_, Role::local};
        body.label(map, start, end);
        Address address = start;
        for (const Cell& cell : above) {
            map.label(address, cell.bytes, cell.role, cell.name);
            address += cell.bytes;
        }
        // On entry the frame pointer is not set yet; it will be just under the return address.
        map.label_variables(guest_.variables_at(frame.pc),
                            start - body.frame_pointer.value_or(word_bytes_));
        frame.slots = map.slots(guest_);

        low = std::max(low, address);
        end = start + decode(live[index].site).pushed_by_call;
        body = std::move(caller);
    }
    add_pointers(view);
}

} // namespace callsim::stack
