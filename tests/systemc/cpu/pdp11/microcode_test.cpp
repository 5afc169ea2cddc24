#include "callsim/cpu/pdp11/microcode.hpp"
#include "callsim/cpu/pdp11/microcode_text.hpp"
#include "callsim/cpu/pdp11/user_microcode.hpp"
#include "callsim/run/examples.hpp"
#include "callsim/run/microcode_file.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing_runs/runs.hpp"

#include "random_programs.hpp"

namespace callsim::pdp11 {
namespace {

/// In both texts a '$' stands for a new line, and the microcode starts on line 2.
Program edited_program(std::string microcode, std::string source = "MARK 0") {
    source = "START: MOV #1000,SP$" + source + "$HALT$.END START";
    std::ranges::replace(microcode, '$', '\n');
    std::ranges::replace(source, '$', '\n');
    return testing::with_microcode(testing::program_from("t.mac", source),
                                   "machine pdp11\n" + microcode);
}

std::string all_routines() {
    return microcode_text(microcode_source("all"), "pdp11");
}

TEST_CASE("every routine, written out and read back, has the same steps") {
    const UserMicrocode read{GENERATE(false, true)
                                 ? parse_microcode("t.ucode", all_routines(), "pdp11")
                                 : microcode_source("all")};
    const auto fields = [](const micro::Step& it) {
        return std::tuple{it.kind, it.function, it.target,     it.a,
                          it.b,    it.bus,      it.is_operand, it.constant};
    };
    for (std::size_t number = 0; number < micro::control_store.size(); ++number) {
        const micro::Routine& built_in = *micro::control_store[number];
        const std::vector<UserStep>& steps = read.routine(number).steps;
        REQUIRE(steps.size() == built_in.size);
        for (std::size_t index = 0; index < steps.size(); ++index) {
            CAPTURE(unique_name(number), index);
            CHECK(fields(steps[index].step) == fields(built_in.steps[index]));
            CHECK(steps[index].cause == built_in.cause);
        }
    }
}

TEST_CASE("every routine, written out and read back, takes the same cycles") {
    const unsigned seed = GENERATE(1U, 2U, 3U);
    const Program program = testing::program_from(
        "t.mac", random_program(seed), {"memory.wait_states=" + std::to_string(seed - 1)});
    CHECK(testing::conduct_of(program, 100'000) ==
          testing::conduct_of(testing::with_microcode(program, all_routines()), 100'000));
}

TEST_CASE("the lesson's microcode returns to the same place with the same stack") {
    const auto [source, microcode, cycles] = GENERATE(table<std::string, std::string, Cycles>({
        {"programs/pdp11/timed/mark-jmp.mac", "quick-mark", 261},
        {"microcode/mark-in-code.mac", "mark-in-code", 196},
        {"microcode/counted-return.mac", "counted-return", 201},
    }));
    testing::Run run{testing::with_microcode(testing::firmware(source),
                                             read_example("microcode/" + microcode + ".ucode"))};
    CHECK(run.until().stop().pc == run.label("DONE"));
    CHECK(run.reg("sp") == 01000);
    CHECK(run.reg("r5") == 055555);
    CHECK(run.cycles() == cycles);
    CHECK(run.simulation().calls().depth() == 0);
}

TEST_CASE("a new instruction loops on its data, and shows with its operands") {
    testing::Run run{
        edited_program("instruction MUL$opcode 070000$operands register, address$"
                       "read [latch]$latch <- rs$rs <- 0$"
                       "more: rs <- rs + data$latch <- latch - 1; unless zero: goto more$"
                       "fetch [pc]; pc <- pc + 2",
                       "MOV #6,R2$.WORD 070227,7$MOV R2,R3")};
    std::vector<std::string> texts;
    run.simulation().processor().retired.listen(
        [&](const Retirement& done) { texts.emplace_back(done.text); });
    run.until();
    CHECK(run.reg("r3") == 42);
    CHECK(texts.at(2) == "MUL R2,#7");
}

TEST_CASE("a new instruction borrows an operation with its flags, and other opcodes still trap") {
    const std::string exchange =
        "instruction RSB$opcode 075000$operands register, register$operation SUB$"
        "prefetch [pc]; pc <- pc + 2$rd <- op(rd, rs); end";
    {
        testing::Run run{edited_program(exchange, "MOV #3,R1$MOV #5,R2$.WORD 075102")};
        CHECK(run.until().reg("r2") == 0177776);
        CHECK((run.reg("psw") & 017) == 011);
    }
    CHECK_THAT(testing::Run{edited_program(exchange, ".WORD 075112")}.until().stop().message,
               Catch::Contains("does not have this instruction"));
}

TEST_CASE("a routine that never ends meets the cycle limit, even with HALT prefetched") {
    const std::string body = GENERATE("x: goto x", "write [sp]$x: goto x",
                                      "prefetch [pc]; pc <- pc + 2$x: 0; if zero: goto x$end");
    CHECK(testing::Run{edited_program("routine mark$" + body)}.until(3000).stop().reason ==
          Stop::Reason::limit);
}

TEST_CASE("microcode that the datapath could not run is refused with its line") {
    const std::string fetch = "$fetch [pc]; pc <- pc + 2";
    const auto [text, message] = GENERATE_COPY(table<std::string, std::string>({
        {"routine mark$sp <- pc + 2n; pc <- r5" + fetch, "3: error: a step has one ALU operation"},
        {"routine mark$read [sp + 2]; pc <- r5" + fetch, "3: error: a step has one ALU operation"},
        {"routine mark$sp <- pc + 2n + 2" + fetch, "3: error: the ALU operates once"},
        {"routine mark$read [sp]; read [r5]" + fetch, "3: error: a step can do only one of these"},
        {"routine mark$write [sp]; out <- r5" + fetch, "3: error: a step can do only one of these"},
        {"routine mark$2 clocks; pc <- r5" + fetch, "3: error: a step has one ALU operation"},
        {"routine mark$0 clocks" + fetch, "3: error: a pause has from 1"},
        {"routine mark$out <- r5; r5 <- 0" + fetch, "3: error: the output register takes"},
        {"routine mark$r5 <- 1 + 2" + fetch, "3: error: a step holds one number"},
        {"routine mark$r5 <- 18" + fetch, "3: error: \"18\" is not an octal number"},
        {"routine mark$data <- r5" + fetch, "3: error: \"data\" can only be read"},
        {"routine mark$r5 <- lacth" + fetch, "did you mean \"latch\"?"},
        {"routine mark$x: read [sp]; if zero: goto x" + fetch, "3: error: a condition tests"},
        {"routine mark$if zero: pc <- r5" + fetch, "3: error: only \"goto\" has a condition"},
        {"routine mark$write [sp]" + fetch, "4: error: an earlier write still holds the bus"},
        {"routine mark$read and write [sp]$out <- r5" + fetch, "4: error: the write cannot start"},
        {"routine mark$pc <- r5", "3: error: the instruction never ends"},
        {"routine mark$pc <- r5; end", "3: error: \"end\" needs a prefetch"},
        {"routine mark$prefetch [pc]$read [sp]$end", "5: error: \"end\" needs a prefetch"},
        {"routine mark" + fetch + "$pc <- r5", "4: error: no path reaches this step"},
        {"routine store$nothing" + fetch, "4: error: an earlier write still holds the bus"},
        {"routine decode" + fetch, "3: error: other routines follow this one"},
        {"routine decode$prefetch [pc]", "3: error: only the routine that ends"},
        {"routine read destination (R)$write [rd]", "3: error: this routine leaves a write"},
        {"routine mrak" + fetch, "2: error: \"mrak\" is not one of the built-in routines"},
        {"instruction MOV$opcode 7000" + fetch, "2: error: MOV is built in"},
        {"instruction X$opcode 6400" + fetch, "3: error: opcode 006400 is taken"},
        {"instruction X$opcode 7001$operands count" + fetch, "3: error: an opcode has 16 bits"},
        {"instruction X$opcode 7000$r0 <- op(r1, r0)" + fetch, "4: error: to use \"op\""},
    }));
    CHECK_THROWS_WITH(testing::Run{edited_program(text)},
                      Catch::StartsWith("t.ucode:") && Catch::Contains(message));
}

} // namespace
} // namespace callsim::pdp11
