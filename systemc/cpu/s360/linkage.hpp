#pragma once

#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/sim/processor.hpp"
#include "callsim/sim/reset_state.hpp"

#include <unordered_map>
#include <utility>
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
    /// Each coroutine has links of its own.
    void note_transfer(std::uint64_t from, std::uint64_t to) {
        waiting_[from] = std::exchange(links_, {});
        links_.swap(waiting_[to]);
    }

private:
    Processor& cpu_;
    std::vector<Word> links_;
    std::unordered_map<std::uint64_t, std::vector<Word>> waiting_;
    ResetState state_{links_, waiting_};
};

} // namespace callsim::s360
