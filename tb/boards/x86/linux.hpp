#pragma once

#include "callsim/boards/board.hpp"
#include "callsim/cpu/x86/environment.hpp"
#include "callsim/devices/terminal.hpp"

namespace callsim::x86 {

/// As much of Linux as a console program needs: read, write, brk and exit. Its only files are the
/// three standard ones, and they are all the terminal.
class Linux : public SystemCalls {
public:
    Linux(Board& board, Terminal& terminal) : board_{board}, terminal_{terminal} {}

    /// The break starts at the heap's start, and may move up to its end.
    void place_heap(Range heap);

    Answer serve(const Request& request) override;

private:
    Answer read(Word file, Address buffer, Word count);
    std::int64_t write(Word file, Address buffer, Word count);
    Address move_break(Address wanted);

    bool gather_input(Word count);
    bool edit_line(unsigned char key);

    Board& board_;
    Terminal& terminal_;
    Range heap_{0, 0};
    Address break_ = 0;
    std::vector<unsigned char> input_; ///< taken from the terminal, and not yet read
    bool is_line_complete_ = false;
};

} // namespace callsim::x86
