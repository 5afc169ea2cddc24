#include "callsim/toolchain/pascal/webs.hpp"

#include <bit>
#include <numeric>

namespace callsim::pascal {

Webs::Webs(const std::vector<Statement>& body, const Flow& flow, std::size_t first,
           std::vector<const Variable*> variables)
    : flow_{flow}, first_{first}, variables_{std::move(variables)}, predecessors_(body.size()),
      read_(body.size()), written_(body.size()), live_(2 * body.size()),
      first_mention_(body.size() + 1) {
    for (std::size_t index = 0; index < variables_.size(); ++index) {
        bits_[variables_[index]] = Variables{1} << index;
    }
    for (std::size_t index = first; index < body.size(); ++index) {
        written_[index] = bit_of(body[index].place.variable);
        for_each_node(body[index],
                      [&](const Expr& node) { read_[index] |= bit_of(node.place.variable); });
        first_mention_[index + 1] =
            first_mention_[index] + std::popcount(read_[index] | written_[index]);
        flow.for_each_successor(index,
                                [&](std::size_t next) { predecessors_[next].push_back(index); });
    }
    web_of_mention_.resize(first_mention_.back());
    find_liveness();
    std::vector<Variables> seen(live_.size());
    for (Point point = reading(first); point < live_.size(); ++point) {
        while (const Variables unseen = present_at(point) & ~seen[point]) {
            grow_web(point, unseen & -unseen, seen);
        }
    }
}

Webs::Variables Webs::bit_of(const Variable* variable) const {
    const auto found = bits_.find(variable);
    return found != bits_.end() ? found->second : 0;
}

/// A value that nothing reads still takes a register where it is written.
Webs::Variables Webs::present_at(Point point) const {
    return live_[point] | (point % 2 != 0 ? written_[point / 2] : 0);
}

std::size_t Webs::mention(std::size_t statement, Variables variable) const {
    return first_mention_[statement] +
           std::popcount((read_[statement] | written_[statement]) & (variable - 1));
}

void Webs::find_liveness() {
    std::vector<std::size_t> waiting(read_.size() - first_);
    std::iota(waiting.begin(), waiting.end(), first_);
    while (!waiting.empty()) {
        const std::size_t index = waiting.back();
        waiting.pop_back();
        const Variables before = read_[index] | (live_[writing(index)] & ~written_[index]);
        live_[reading(index)] = before;
        for (const std::size_t previous : predecessors_[index]) {
            if ((before & ~live_[writing(previous)]) != 0) {
                live_[writing(previous)] |= before;
                waiting.push_back(previous);
            }
        }
    }
}

/// A statement that both reads and writes the variable joins the two values in one web.
void Webs::grow_web(Point start, Variables variable, std::vector<Variables>& seen) {
    Web web{variables_[std::countr_zero(variable)]};
    const auto reach = [&](Point point) {
        if ((present_at(point) & ~seen[point] & variable) != 0) {
            seen[point] |= variable;
            web.points.push_back(point);
        }
    };
    reach(start);
    for (std::size_t done = 0; done < web.points.size();) {
        const Point point = web.points[done++];
        const std::size_t index = point / 2;
        reach(point ^ 1U);
        if (point == writing(index)) {
            flow_.for_each_successor(index, [&](std::size_t next) { reach(reading(next)); });
        } else {
            for (const std::size_t previous : predecessors_[index]) {
                reach(writing(previous));
            }
        }
        if (((read_[index] | written_[index]) & variable) != 0) {
            web_of_mention_[mention(index, variable)] = webs_.size();
        }
    }
    if (start == reading(first_)) {
        entering_[web.variable] = webs_.size();
    }
    webs_.push_back(std::move(web));
}

std::optional<std::size_t> Webs::at(std::size_t statement, const Variable* variable) const {
    const Variables bit = bit_of(variable);
    return bit != 0 ? std::optional{web_of_mention_[mention(statement, bit)]} : std::nullopt;
}

std::optional<std::size_t> Webs::at_entry(const Variable* variable) const {
    const auto found = entering_.find(variable);
    return found != entering_.end() ? std::optional{found->second} : std::nullopt;
}

bool Webs::is_dead(std::size_t statement) const {
    return (written_[statement] & ~live_[writing(statement)]) != 0;
}

} // namespace callsim::pascal
