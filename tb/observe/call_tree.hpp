#pragma once

#include "callsim/observe/call_stack.hpp"

#include <map>

namespace callsim {

/// The cycles of each path of calls, for a flame graph. Beyond its limits the paths are folded:
/// each cycle is still charged to the procedure that ran, but the calls that led there are left
/// out.
class CallTree {
public:
    struct Node {
        CallStack::Index procedure;
        std::size_t parent; ///< always an earlier node; the first is a root above all stacks
        Cycles own_cycles = 0;
        bool is_folded = false; ///< it ran at any depth below its parent, and has no children
    };

    explicit CallTree(CallStack& calls);

    [[nodiscard]] std::vector<Node> nodes(Cycles end) const;

private:
    /// Frames in a row of one procedure, which have no path of their own.
    struct Beyond {
        std::size_t node;
        std::size_t frames;
    };

    void follow(const CallStack::Change& change);
    void enter(CallStack::Index procedure);
    std::size_t folded_node(CallStack::Index procedure);
    [[nodiscard]] std::size_t charged() const {
        return beyond_.empty() ? running_ : beyond_.back().node;
    }

    std::vector<Node> nodes_{{0, 0}};
    std::map<std::pair<std::size_t, CallStack::Index>, std::size_t> children_;
    std::map<std::pair<std::size_t, CallStack::Index>, std::size_t> folded_;
    std::size_t running_ = 0;
    std::size_t depth_ = 0;
    std::vector<Beyond> beyond_; ///< above the running node
    Cycles since_ = 0;
};

} // namespace callsim
