#include "callsim/stack_bench/bench.hpp"

#include <catch2/catch.hpp>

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
