#include "callsim/observe/call_stack.hpp"

namespace callsim {

CallStack::CallStack(const Image& image, Radix radix, Address entry)
    : radix_{radix}, stack_{&stacks_[0]} {
    for (const Image::Symbol& symbol : image.symbols) {
        if (symbol.is_label) {
            labels_.emplace(symbol.value, symbol.name);
        }
    }
    const Index outermost = procedure_at(entry);
    push({0, outermost, outermost});
}

CallStack::Index CallStack::procedure_at(Address address) {
    const auto [found, is_new] =
        indices_.try_emplace(address, static_cast<Index>(procedures_.size()));
    if (is_new) {
        const auto label = labels_.find(address);
        procedures_.push_back({label != labels_.end() ? label->second : radix_(address), address});
    }
    return found->second;
}

void CallStack::listen(std::function<void(const Change&)> listener) {
    for (const Frame& frame : stack_->frames) {
        for (unsigned count = 0; count <= frame.repeats; ++count) {
            listener({now_, frame.procedure, true, frame.partner, frame.site});
        }
    }
    listeners_.push_back(std::move(listener));
}

void CallStack::apply(const ControlEvent& event, Address site) {
    procedures_[running()].own_cycles += event.cycle - now_;
    stack_->elapsed += event.cycle - now_;
    now_ = event.cycle;

    switch (event.kind) {
    case ControlEvent::Kind::call:
        return call(event, site);
    case ControlEvent::Kind::ret:
    case ControlEvent::Kind::unwind:
        return pop_above(event.level);
    case ControlEvent::Kind::swap:
        pop_above(event.level);
        if (const Frame top = stack_->frames.back(); depth() > 0 && top.level == event.level) {
            pop();
            return push({top.level, top.partner, top.procedure, site});
        }
        return call(event, site);
    case ControlEvent::Kind::context_switch:
        return switch_to(event);
    }
}

void CallStack::name_stack(std::uint64_t identity) {
    if (const auto first = stacks_.find(0);
        first != stacks_.end() && &first->second == stack_ && !stacks_.contains(identity)) {
        auto node = stacks_.extract(first);
        node.key() = identity;
        stack_ = &stacks_.insert(std::move(node)).position->second;
    }
}

void CallStack::call(const ControlEvent& event, Address site) {
    if (event.is_tail) {
        pop_above(event.level);
        // With a frame still on the stack, it is a jump to a part of the same procedure.
        if (depth() == 0 || stack_->frames.back().level != event.level) {
            return;
        }
        site = stack_->frames.back().site;
        pop(true);
    }
    // A frame at this level or above was left by a jump. This also bounds the shadow stack.
    pop_above(event.level == 0 ? 0 : event.level - 1);
    const Index callee = procedure_at(event.target);
    ++procedures_[callee].calls;
    procedures_[callee].need = event.need;
    push({static_cast<std::uint32_t>(std::max<std::uint64_t>(event.level, 1)), callee, running(),
          site});
}

bool CallStack::Frame::absorb(const Frame& above) {
    constexpr std::uint32_t most = std::numeric_limits<std::uint16_t>::max();
    const std::uint32_t rise = above.level - level;
    if (above.procedure != procedure || above.partner != partner || above.site != site ||
        repeats == most || (repeats == 0 ? rise > most : rise != step)) {
        return false;
    }
    level = above.level;
    step = static_cast<std::uint16_t>(rise);
    ++repeats;
    return true;
}

void CallStack::push(Frame frame) {
    if (stack_->size++ == 0 || !stack_->frames.back().absorb(frame)) {
        stack_->frames.push_back(frame);
    }
    if (frame.procedure >= stack_->activity.size()) {
        stack_->activity.resize(frame.procedure + 1);
    }
    if (Activity& activity = stack_->activity[frame.procedure]; activity.frames++ == 0) {
        activity.since = stack_->elapsed;
    }
    if (!listeners_.empty()) {
        announce({now_, frame.procedure, true, frame.partner, frame.site});
    }
}

void CallStack::pop(bool is_replaced) {
    const Index left = running();
    if (Activity& activity = stack_->activity[left]; --activity.frames == 0) {
        procedures_[left].total_cycles += stack_->elapsed - activity.since;
    }
    --stack_->size;
    if (Frame& top = stack_->frames.back(); top.repeats != 0) {
        --top.repeats;
        top.level -= top.step;
    } else {
        stack_->frames.pop_back();
    }
    if (!listeners_.empty()) {
        announce({.cycle = now_, .procedure = left, .is_entry = false, .is_replaced = is_replaced});
    }
}

void CallStack::pop_above(std::uint64_t level) {
    while (stack_->frames.back().level > level) {
        pop();
    }
}

void CallStack::switch_to(const ControlEvent& event) {
    const bool is_heard = !listeners_.empty() && &stacks_[event.level] != stack_;
    for (auto frame = stack_->frames.rbegin(); is_heard && frame != stack_->frames.rend();
         ++frame) {
        announce_all(*frame, false);
    }
    stack_ = &stacks_[event.level];
    for (auto frame = stack_->frames.begin(); is_heard && frame != stack_->frames.end(); ++frame) {
        announce_all(*frame, true);
    }
    while (event.is_new && stack_->size != 0) {
        pop();
    }
    if (stack_->frames.empty()) {
        const Index outermost = procedure_at(event.target);
        ++procedures_[outermost].calls;
        push({0, outermost, outermost});
    }
    procedures_[stack_->frames.front().procedure].need =
        std::max(procedures_[stack_->frames.front().procedure].need, event.need);
}

void CallStack::announce(const Change& change) const {
    for (const auto& listener : listeners_) {
        listener(change);
    }
}

void CallStack::announce_all(const Frame& frame, bool is_entry) const {
    for (unsigned count = 0; count <= frame.repeats; ++count) {
        announce({now_, frame.procedure, is_entry, frame.partner, frame.site, is_entry});
    }
}

std::vector<CallStack::LiveFrame> CallStack::frames(std::size_t most) const {
    std::vector<LiveFrame> live;
    for (auto run = stack_->frames.rbegin(); run != stack_->frames.rend() && live.size() < most;
         ++run) {
        for (unsigned count = 0; count <= run->repeats && live.size() < most; ++count) {
            live.push_back({run->procedure, run->level - count * run->step, run->site});
        }
    }
    return live;
}

std::vector<Procedure> CallStack::profile(Cycles end) const {
    std::vector<Procedure> procedures = procedures_;
    procedures[running()].own_cycles += end - now_;
    for (const auto& [identity, stack] : stacks_) {
        const Cycles elapsed = stack.elapsed + (&stack == stack_ ? end - now_ : 0);
        for (Index index = 0; index < stack.activity.size(); ++index) {
            if (stack.activity[index].frames != 0) {
                procedures[index].total_cycles += elapsed - stack.activity[index].since;
            }
        }
    }
    return procedures;
}

bool ProcedureSpan::follow(const CallStack::Change& change) {
    if (!is_open_ &&
        !(change.is_entry && calls_.procedure(change.procedure).address == procedure_)) {
        return false;
    }
    frames_ += change.is_entry ? 1 : -1;
    is_open_ = frames_ != 0 || change.is_replaced;
    return true;
}

} // namespace callsim
