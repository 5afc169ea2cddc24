#include "callsim/observe/stack/code_path.hpp"

#include <algorithm>
#include <unordered_set>

namespace callsim::stack {

std::vector<Effect> find_path(const Decoder& decode, Address from,
                              const std::function<bool(const Effect&)>& is_goal) {
    constexpr std::size_t most_instructions = 4096;
    struct Visit {
        Effect effect;
        std::size_t previous;
    };
    std::vector<Visit> visits{{decode(from), 0}};
    std::unordered_set<Address> seen{from};
    for (std::size_t index = 0; index < std::min(visits.size(), most_instructions); ++index) {
        const Effect effect = visits[index].effect;
        if (is_goal(effect)) {
            std::vector<Effect> path{effect};
            for (std::size_t step = index; step != 0; step = visits[step].previous) {
                path.push_back(visits[visits[step].previous].effect);
            }
            std::ranges::reverse(path);
            return path;
        }
        const auto visit = [&](Address address) {
            if (seen.insert(address).second) {
                visits.push_back({decode(address), index});
            }
        };
        using enum Effect::Flow;
        if (effect.flow == next || effect.flow == branch || effect.flow == call) {
            visit(effect.address + effect.length);
        }
        if (effect.flow == branch || effect.flow == jump) {
            visit(effect.target);
        }
    }
    return {};
}

std::vector<Effect> straight_line(const Decoder& decode, Address from) {
    constexpr std::size_t most_instructions = 64;
    std::vector<Effect> line;
    for (Effect effect = decode(from);
         effect.flow == Effect::Flow::next && line.size() < most_instructions;
         effect = decode(effect.address + effect.length)) {
        line.push_back(effect);
    }
    return line;
}

} // namespace callsim::stack
