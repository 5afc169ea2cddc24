#include "callsim/observe/call_tree.hpp"

namespace callsim {

CallTree::CallTree(CallStack& calls) {
    calls.listen([this](const CallStack::Change& change) { follow(change); });
}

void CallTree::follow(const CallStack::Change& change) {
    constexpr std::size_t most_nodes = 10'000;
    constexpr std::size_t most_levels = 40;
    nodes_[running_].own_cycles += change.cycle - std::exchange(since_, change.cycle);
    if (!change.is_entry) {
        if (beyond_ != 0) {
            --beyond_;
        } else {
            running_ = nodes_[running_].parent;
            --depth_;
        }
        return;
    }
    auto child = children_.find({running_, change.procedure});
    if (beyond_ != 0 || depth_ == most_levels ||
        (child == children_.end() && nodes_.size() == most_nodes)) {
        ++beyond_;
        return;
    }
    if (child == children_.end()) {
        child = children_.emplace(std::pair{running_, change.procedure}, nodes_.size()).first;
        nodes_.push_back({change.procedure, running_});
    }
    running_ = child->second;
    ++depth_;
}

std::vector<CallTree::Node> CallTree::nodes(Cycles end) const {
    std::vector<Node> all = nodes_;
    all[running_].own_cycles += end - std::min(end, since_);
    return all;
}

} // namespace callsim
