#pragma once

#include "callsim/observe/stack/frame_source.hpp"

#include <map>

namespace callsim::stack {

/// What is known of a frame's memory. Each fact covers over the vaguer ones before it.
class FrameMap {
public:
    /// The frame is [low, high), and at first all of one role.
    FrameMap(Address low, Address high, unsigned word_bytes, Role role);

    /// What lies outside the frame is ignored.
    void label(Address address, std::uint64_t bytes, Role role, const std::string& name = {});

    /// Names a compiler's variables, and its own cells.
    void label_variables(const std::vector<Image::Note>& variables, Address frame_pointer);

    /// Word by word, from the lowest address, with the middle of each long run left out.
    [[nodiscard]] std::vector<Slot> slots(const Guest& guest) const;

private:
    struct Run {
        Role role;
        std::string name;
    };

    void split_at(Address address);
    void append(std::vector<Slot>& slots, const Run& run, Address start, Address end) const;

    Address low_;
    Address high_;
    unsigned word_bytes_;
    std::map<Address, Run> runs_; ///< each lasts until the next
};

/// Notes on the slot at an address that a register points to it.
void point_at(StackView& view, Address address, std::string_view name);

} // namespace callsim::stack
