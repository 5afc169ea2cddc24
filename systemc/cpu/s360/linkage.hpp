#pragma once

#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/sim/processor.hpp"

#include <vector>

namespace callsim::s360 {

/// Tells calls and returns from other branches. The machine has no stack, so this keeps the links
/// that are outstanding: a branch to one of them is a return. It only observes.
class Linkage {
public:
    explicit Linkage(Processor& cpu) : cpu_{cpu} {}

    /// After BAL or BALR has branched. False if it only jumps over data to get their address.
    bool note_link(unsigned link_register, Word link, Word target, Cycles now);
    /// After a branch through a register that held `through`. False unless it is a return.
    bool note_branch(Word through, Word target, Cycles now);

private:
    Processor& cpu_;
    std::vector<Word> links_;
};

} // namespace callsim::s360
