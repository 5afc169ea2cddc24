#pragma once

#include "callsim/boards/board.hpp"
#include "callsim/observe/call_stack.hpp"
#include "callsim/observe/stack/stack_view.hpp"

namespace callsim::stack {

/// A run, as the stack view looks at it.
struct Guest {
    const Machine& machine;
    Board& board;
    const Image& image;
    const CallStack& calls;

    [[nodiscard]] std::optional<std::uint64_t> peek(Address address, unsigned bytes) const;
    [[nodiscard]] std::uint64_t read_register(std::string_view name) const;

    /// The frame layout that a compiler gave for the code at an address.
    [[nodiscard]] std::vector<Image::Note> variables_at(Address pc) const;
};

/// What one machine knows of its frames.
class FrameSource {
public:
    virtual ~FrameSource() = default;

    /// Gives the frames their slots. There is at least one, and each has its procedure and PC.
    virtual void fill(StackView& view) const = 0;
};

// These were released here. Each is in its machine's folder under tb/boards.
std::unique_ptr<FrameSource> pdp11_frames(const Guest& guest);
std::unique_ptr<FrameSource> s360_frames(const Guest& guest);
std::unique_ptr<FrameSource> samson_frames(const Guest& guest);
std::unique_ptr<FrameSource> x86_frames(const Guest& guest);

} // namespace callsim::stack
