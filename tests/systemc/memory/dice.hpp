#pragma once

#include "callsim/memory/memory_config.hpp"

#include <random>

namespace callsim::testing {

class Dice {
public:
    explicit Dice(unsigned seed) : engine_{seed} {}

    unsigned below(unsigned limit) { return static_cast<unsigned>(engine_() % limit); }
    bool coin() { return below(2) == 0; }

private:
    std::mt19937 engine_;
};

inline Cache::Config random_cache(Dice& dice, unsigned least_line = 2) {
    const unsigned line = least_line << dice.below(4);
    const unsigned ways = 1 + dice.below(4);
    return {{Address{line} * ways << dice.below(3), line, ways,
             static_cast<TagStore::Replacement>(dice.below(3))},
            dice.coin(),
            dice.below(3)};
}

inline ProcessorCaches random_caches(Dice& dice) {
    ProcessorCaches caches;
    if (dice.below(8) != 0) {
        caches.cache = random_cache(dice);
        caches.splits_cache = dice.coin();
        caches.second_cache = dice.coin()
                                  ? std::optional{random_cache(dice, caches.cache->shape.line)}
                                  : std::nullopt;
        caches.write_buffer = dice.below(4);
    }
    return caches;
}

} // namespace callsim::testing
