#pragma once

#include "callsim/observe/call_stack.hpp"
#include "callsim/observe/stack/stack_view.hpp"

namespace callsim::stack {

class FrameSource;

/// Reads the live frames from the shadow call stack, memory and the code. It keeps nothing up
/// while the program runs, takes no simulated time and changes nothing.
class StackReader {
public:
    /// Make it before the run starts. All these must outlive it.
    StackReader(const Machine& machine, Board& board, const Image& image, const CallStack& calls);
    ~StackReader();

    /// Call with the kernel paused, or from a control event with its target as the PC.
    [[nodiscard]] StackView read(Address pc, std::size_t most_frames) const;

private:
    Board& board_;
    const Image& image_;
    const CallStack& calls_;
    std::unique_ptr<FrameSource> source_;
};

} // namespace callsim::stack
