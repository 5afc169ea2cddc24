#include "callsim/regstack/settings.hpp"
#include "callsim/stack_bench/random_program.hpp"
#include "callsim/testing/catch.hpp"

#include <rapidcheck.h>

using namespace callsim;
using namespace callsim::regstack;
using namespace callsim::testing;

namespace {

Plan background_stacks(std::size_t count) {
    Plan plan;
    for (std::size_t index = 0; index < count; ++index) {
        plan.stacks.push_back({.name = "s" + std::to_string(index), .policy = "background"});
    }
    return plan;
}

/// Answers every call with the same move.
class Fixed : public Policy {
public:
    explicit Fixed(Move move) : move_{move} {}

private:
    Move on_call(const View& view) override { return view.resident == 0 ? Move{} : move_; }

    Move move_;
};

} // namespace

TEST_CASE("any policy at any depth is a plain stack, with or without run-ahead and probes") {
    CHECK(rc::check([] {
        Plan plan;
        for (const char* name : {"a", "b", "c"}) {
            const unsigned registers = *rc::gen::inRange(4U, max_registers + 1);
            const unsigned high = *rc::gen::inRange(0U, registers + 1);
            plan.stacks.push_back(
                {.name = name,
                 .registers = registers,
                 .width = *rc::gen::element(12U, 32U, 64U),
                 .policy = (*rc::gen::elementOf(standard_policies())).name,
                 .tuning = {*rc::gen::inRange(1U, 9U), *rc::gen::inRange(0U, high + 1), high},
                 .skip_unchanged = *rc::gen::arbitrary<bool>(),
                 .word_cycles = *rc::gen::inRange(1U, 6U)});
        }
        const Conditions fast{.seed = *rc::gen::arbitrary<unsigned>(),
                              .wait_states = *rc::gen::inRange(0U, 4U),
                              .limit = *rc::gen::inRange(1500U, 2000U)};
        Conditions slow = fast;
        slow.run_ahead = false;
        slow.probes = *rc::gen::arbitrary<bool>();
        RC_ASSERT(run_random_program(plan, fast) == run_random_program(plan, slow));
    }));
}

TEST_CASE("jostling moves 2,000 words each way where the circular stack moves 2") {
    const auto [policy, words] =
        GENERATE(table<std::string, unsigned>({{"restore", 2000}, {"lazy", 2}}));
    StackBench bench{{{Config{.policy = policy}}}};
    bench.run([&] {
        bench.call('A', 7);
        bench.call('B', 7);
        for (int pass = 0; pass < 1000; ++pass) {
            bench.stack().call({0, 4});
            bench.tick();
            bench.stack().ret({7, 7}, bench.stack().saved());
            bench.tick();
        }
        bench.ret(7);
    });
    CHECK(bench.stack().spilled.value() == words);
    CHECK(bench.stack().filled.value() == words);
}

TEST_CASE("background spills down to the high watermark while the processor computes") {
    StackBench bench{background_stacks(1)};
    bench.run([&] {
        bench.call(1, 8);
        bench.call(2, 7);
        bench.tick(20);
        bench.call(3, 4);
    });
    CHECK(bench.cycles(Cause::work) == bench.timeline.now());
    CHECK(bench.stack().background_words.value() == 3);
}

TEST_CASE("a background word in flight makes the processor wait, and the engines take turns") {
    StackBench bench{background_stacks(3)};
    const auto call_all = [&](Window window) {
        for (std::size_t index = 0; index < 3; ++index) {
            bench.stacks[index].call(window);
        }
        bench.tick();
    };
    bench.run([&] {
        call_all({0, 2});
        for (std::size_t push = 0; push < 6; ++push) {
            bench.stacks[push % 3].push(push);
            bench.tick();
        }
        call_all({0, 14});
        bench.tick(2);
        bench.stacks.wait_for_bus();
        bench.tick(40);
    });
    CHECK(bench.cycles(Cause::bus) == 3);
    std::string order;
    for (const Transfer& transfer : bench.transfers) {
        order += transfer.initiator[1];
    }
    CHECK(order == "012012");
}

TEST_CASE("a registered policy becomes a setting, and its illegal move is rejected") {
    const auto [name, spill, fill, is_legal] =
        GENERATE(table<std::string, unsigned, unsigned, bool>({{"fine", 3, 0, true},
                                                               {"few", 1, 0, false},
                                                               {"many", 11, 0, false},
                                                               {"two", 2, 1, false}}));
    register_policy(
        name, [move = Move{spill, fill}](const Tuning&) { return std::make_unique<Fixed>(move); });
    Settings settings;
    declare_settings(settings);
    settings.set("regstack.policy", name);
    StackBench bench{plan_from(settings)};
    const auto script = [&] {
        bench.call(1, 10);
        bench.call(2, 8);
    };
    if (is_legal) {
        bench.run(script);
        CHECK(bench.stack().spilled.value() == spill);
    } else {
        CHECK_THROWS_WITH(bench.run(script),
                          Catch::Contains("it may spill 2 to 10 or fill 0 to 0"));
    }
}
