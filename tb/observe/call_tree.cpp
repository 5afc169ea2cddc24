#include "callsim/observe/call_tree.hpp"

namespace callsim {
namespace {

constexpr std::size_t most_paths = 10'000;
constexpr std::size_t most_levels = 40;

} // namespace

CallTree::CallTree(CallStack& calls) {
    calls.listen([this](const CallStack::Change& change) { follow(change); });
}

void CallTree::follow(const CallStack::Change& change) {
    nodes_[charged()].own_cycles += change.cycle - std::exchange(since_, change.cycle);
    if (change.is_entry) {
        enter(change.procedure);
    } else if (beyond_.empty()) {
        running_ = nodes_[running_].parent;
        --depth_;
    } else if (--beyond_.back().frames == 0) {
        beyond_.pop_back();
    }
}

void CallTree::enter(CallStack::Index procedure) {
    auto child = children_.find({running_, procedure});
    if (!beyond_.empty() || depth_ == most_levels ||
        (child == children_.end() && children_.size() == most_paths)) {
        if (beyond_.empty() || nodes_[beyond_.back().node].procedure != procedure) {
            beyond_.push_back({folded_node(procedure), 0});
        }
        ++beyond_.back().frames;
        return;
    }
    if (child == children_.end()) {
        child = children_.emplace(std::pair{running_, procedure}, nodes_.size()).first;
        nodes_.push_back({procedure, running_});
    }
    running_ = child->second;
    ++depth_;
}

/// When there are too many of these as well, the new ones hang from the root.
std::size_t CallTree::folded_node(CallStack::Index procedure) {
    const std::size_t parent =
        folded_.size() < most_paths || folded_.contains({running_, procedure}) ? running_ : 0;
    const auto [node, is_new] = folded_.try_emplace({parent, procedure}, nodes_.size());
    if (is_new) {
        nodes_.push_back({procedure, parent, 0, true});
    }
    return node->second;
}

std::vector<CallTree::Node> CallTree::nodes(Cycles end) const {
    std::vector<Node> all = nodes_;
    all[charged()].own_cycles += end - std::min(end, since_);
    return all;
}

} // namespace callsim
