#pragma once

#include "callsim/observe/call_stack.hpp"

#include <map>

namespace callsim {

/// The cycles of each path of calls, for a flame graph. What lies beyond its limits is charged to
/// the last procedure within them.
class CallTree {
public:
    struct Node {
        CallStack::Index procedure;
        std::size_t parent; ///< always an earlier node; the first is a root above all stacks
        Cycles own_cycles = 0;
    };

    explicit CallTree(CallStack& calls);

    [[nodiscard]] std::vector<Node> nodes(Cycles end) const;

private:
    void follow(const CallStack::Change& change);

    std::vector<Node> nodes_{{0, 0}};
    std::map<std::pair<std::size_t, CallStack::Index>, std::size_t> children_;
    std::size_t running_ = 0;
    std::size_t depth_ = 0;
    std::size_t beyond_ = 0; ///< frames above the running node that have none
    Cycles since_ = 0;
};

} // namespace callsim
