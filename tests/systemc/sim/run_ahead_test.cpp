#include "callsim/sim/kernel.hpp"
#include "callsim/sim/timeline.hpp"
#include "callsim/testing/catch.hpp"

#include <rapidcheck.h>

#include <algorithm>

using namespace callsim;

namespace {

constexpr Timebase timebase{3'000'000};

/// Who acted in which cycle: 0 is the device, and masters follow by priority.
using Actions = std::vector<std::pair<Cycles, unsigned>>;
using Gaps = std::vector<std::vector<unsigned>>;

Actions simulate(const Gaps& gaps, bool run_ahead) {
    const Kernel kernel;
    Actions actions;
    // Spawned last to first, so that process order works against the phases.
    for (auto who = static_cast<unsigned>(gaps.size()); who-- > 1;) {
        sc_core::sc_spawn([&, who] {
            RunAhead clock{{timebase, run_ahead, who - 1}};
            for (const unsigned gap : gaps[who]) {
                clock.advance_to(clock.now() + gap);
                actions.emplace_back(clock.now(), who);
            }
        });
    }
    sc_core::sc_spawn([&] {
        for (const unsigned gap : gaps[0]) {
            sc_core::wait(timebase.duration(gap));
            actions.emplace_back(timebase.now(), 0);
        }
    });
    sc_core::sc_start();
    return actions;
}

} // namespace

TEST_CASE("masters that run ahead and a device act in order of cycle and phase") {
    CHECK(rc::check([] {
        const auto gaps = *rc::gen::container<Gaps>(
            4, rc::gen::container<std::vector<unsigned>>(rc::gen::inRange(0U, 12U)));
        Actions expected;
        for (unsigned who = 0; who < gaps.size(); ++who) {
            Cycles cycle = 0;
            for (const unsigned gap : gaps[who]) {
                expected.emplace_back(cycle += gap, who);
            }
        }
        std::ranges::sort(expected);
        RC_ASSERT(simulate(gaps, true) == expected);
        RC_ASSERT(simulate(gaps, false) == expected);
    }));
}

TEST_CASE("a lone master hardly enters the kernel, and without run-ahead does so every cycle") {
    const bool run_ahead = GENERATE(true, false);
    const Kernel kernel;
    sc_core::sc_spawn([&] {
        RunAhead clock{{timebase, run_ahead}};
        for (Cycles cycle = 0; cycle <= 1000; cycle += 10) {
            clock.advance_to(cycle);
        }
    });
    sc_core::sc_start();
    CHECK((run_ahead ? sc_core::sc_delta_count() < 5 : sc_core::sc_delta_count() > 1000));
}

TEST_CASE("the account adds up wherever a run is paused") {
    const Kernel kernel;
    Timeline timeline{{timebase}};
    sc_core::sc_spawn([&] {
        while (true) {
            timeline.spend(3, 0);
            timeline.spend(7, 1);
        }
    });
    for (const Cycles pause : {1, 3, 4, 10, 12, 57, 1001}) {
        run_kernel_until(timebase.at(pause));
        const Timeline::Account account = timeline.account_at(pause);
        CHECK(account[0] == pause / 10 * 3 + std::min<Cycles>(pause % 10, 3));
        CHECK(total(account) == pause);
    }
}

TEST_CASE("a sleeping master wakes in the cycle of a device's event") {
    const Kernel kernel;
    sc_core::sc_event event;
    RunAhead clock{{timebase}};
    sc_core::sc_spawn([&] {
        clock.advance_to(5);
        clock.sleep_until(event);
    });
    timebase.schedule(event, 40);
    sc_core::sc_start();
    CHECK(clock.now() == 40);
}
