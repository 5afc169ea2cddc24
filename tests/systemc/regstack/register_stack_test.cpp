#include "callsim/stack_bench/bench.hpp"
#include "callsim/testing/catch.hpp"

using namespace callsim;
using namespace callsim::regstack;
using callsim::testing::Cause;
using callsim::testing::StackBench;

TEST_CASE("a third frame spills the oldest caller, not the nearest") {
    StackBench bench{{{Config{}}}};
    bench.run([&] {
        bench.call('A', 7);
        bench.call('B', 8);
        bench.call('C', 3);
        bench.ret(8);
    });
    REQUIRE(bench.transfers.size() == 2);
    CHECK(bench.transfers[0].data == 'A');
    CHECK(bench.transfers[1].data == 'A');
    CHECK(bench.stack().inspect(7) == 'B');
}

TEST_CASE("a push renumbers the registers, and an add takes one cycle") {
    StackBench bench{{{Config{.registers = 5}}}};
    RegisterStack& stack = bench.stack();
    bench.run([&] {
        bench.call(1, 4);
        stack.call({0, 3});
        bench.tick();
        for (const Word word : {10, 20, 30}) {
            stack.push(word);
            bench.tick();
        }
        const Cycles before = bench.timeline.now();
        stack.replace(2, stack.read(0) + stack.read(1));
        bench.tick();
        CHECK(bench.timeline.now() == before + 1);
    });
    CHECK(stack.inspect(0) == 50);
    CHECK(stack.inspect(1) == 10);
    CHECK(!stack.inspect(2));
}

TEST_CASE("the processor stalls for exactly the cycles that memory takes") {
    const Cycles wait_states = GENERATE(0, 1, 7);
    StackBench bench{{{Config{.registers = 8}}}, wait_states};
    bench.run([&] {
        bench.call(1, 7);
        bench.call(2, 4);
        bench.ret(7);
    });
    CHECK(bench.cycles(Cause::spill) == 3 * (4 + wait_states));
    CHECK(bench.cycles(Cause::fill) == 3 * (4 + wait_states));
    CHECK(bench.cycles(Cause::work) == 8 + 5 + 2);
    CHECK(bench.stack().stall_cycles.value() == 6 * (4 + wait_states));
}

TEST_CASE("a switch stores one stack and takes on another, and an unwind loads only the window") {
    StackBench bench{{{Config{.registers = 4}}}};
    bench.run([&] {
        for (const Word word : {1, 2, 3, 4}) {
            bench.call(word, 3);
        }
        bench.stacks.flush(Cause::work);
        bench.stacks.adopt({{{StackBench::area(1), 0, {}}}}, Cause::work);
        bench.call(9, 4);
        bench.call(9, 4);
        bench.stacks.adopt({{{StackBench::area(0), 12, {3, 3}}}}, Cause::work);
        CHECK(bench.stack().inspect(2) == 4);
        bench.stacks.unwind({{{9, {3, 3}}}}, Cause::work);
    });
    CHECK(bench.stack().inspect(0) == 1);
    CHECK(bench.stack().filled.value() == 6);
    CHECK(bench.stack().words() == 3);
}

TEST_CASE("a refused command names its reason, and changes nothing") {
    using Catch::Contains;
    StackBench bench{{{Config{.name = "int", .registers = 4}}}};
    RegisterStack& stack = bench.stack();
    stack.set_area({0, 4});
    bench.run([&] {
        bench.call(1, 1);
        bench.call(2, 2);
        CHECK_THROWS_WITH(stack.read(2), Contains("int stack: register 2 is beyond"));
        CHECK_THROWS_WITH(stack.write(2, 0), Contains("register 2 is beyond"));
        CHECK_THROWS_WITH(stack.pop(3), Contains("underflow: 3 words are taken"));
        CHECK_THROWS_WITH(stack.push(0), Contains("a push beyond the need of 2"));
        CHECK_THROWS_WITH(stack.call({3, 4}), Contains("the procedure has 2"));
        CHECK_THROWS_WITH(stack.ret({4, 4}), Contains("the whole stack has 3"));
        CHECK_THROWS_WITH(stack.call({0, 5}), Contains("a need of 5 is more than the 4 registers"));
        CHECK_THROWS_WITH(stack.call({0, 3}), Contains("the spill area of 1 words is exhausted"));
        bench.call(3, 2);
    });
    CHECK(stack.words() == 5);
}

TEST_CASE("a spill to an address without memory is a bus error") {
    StackBench bench{{{Config{.registers = 4}}}};
    bench.stack().set_area({0x1000'0000, 0x2000'0000});
    CHECK_THROWS_WITH(bench.run([&] {
        bench.call(1, 4);
        bench.call(2, 1);
    }),
                      Catch::Contains("bus error in a spill at address 0x10000000"));
}

TEST_CASE("a run that stops inside a stall has charged each cycle to its cause") {
    const Cycles limit = GENERATE(range(6, 23));
    StackBench bench{{{Config{.registers = 4}}}};
    bench.run(
        [&] {
            bench.call(1, 4);
            bench.call(2, 4);
        },
        limit);
    CHECK(bench.timeline.account_at(limit)[static_cast<std::size_t>(Cause::spill)] == limit - 6);
    CHECK(bench.stack().stall_cycles.value() == limit - 6);
}
