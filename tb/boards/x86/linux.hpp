#pragma once

#include "callsim/boards/board.hpp"
#include "callsim/cpu/x86/environment.hpp"
#include "callsim/devices/terminal.hpp"

namespace callsim::x86 {

namespace kernel {
struct Process;
} // namespace kernel

/// As much of Linux as a static program of one thread needs; see docs/linux.md.
class Linux : public SystemCalls {
public:
    Linux(Board& board, Terminal& terminal);
    ~Linux() override;

    /// The break starts at the heap's start, and mappings at its end.
    void place_heap(Range heap);

    Answer serve(const Request& request) override;

private:
    friend class FlatBoard;

    std::unique_ptr<kernel::Process> process_;
};

} // namespace callsim::x86
