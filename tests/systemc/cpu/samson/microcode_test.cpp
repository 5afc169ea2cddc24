#include "callsim/cpu/samson/microcode_text.hpp"
#include "callsim/run/examples.hpp"
#include "callsim/run/microcode_file.hpp"

#include "guest.hpp"

using namespace callsim;
using Catch::Contains;
using testing::Guest;
using testing::main_of;
using testing::with_microcode;

namespace {

/// In both texts a '|' stands for a new line, and the microcode starts on line 2.
Guest guest_with(std::string microcode, std::string source = main_of("LD 1|LD 2|ADD|HALT"),
                 const testing::Assignments& settings = {}) {
    std::ranges::replace(microcode, '|', '\n');
    std::ranges::replace(source, '|', '\n');
    return Guest{with_microcode(testing::program_from("t.sam", source, settings),
                                "machine samson\n" + microcode),
                 5000};
}

} // namespace

TEST_CASE("every routine, written out and read back, takes the same cycles") {
    const std::string name = GENERATE("ackermann", "array-loop", "bal", "coroutines", "frames",
                                      "messages", "monitor", "nesting", "save-all", "spin-lock");
    const std::string setting = GENERATE("memory.wait_states=2", "regstack.policy=background");
    CAPTURE(name, setting);
    const Program program = testing::firmware("programs/samson/" + name + ".sam", {setting});
    CHECK(testing::conduct_of(program, 20'000) ==
          testing::conduct_of(
              with_microcode(program, microcode_text(samson::microcode_source("all"), "samson")),
              20'000));
}

TEST_CASE("an edited subroutine is used by the built-in routines that call it") {
    const std::string source = main_of("CALL f|CALL f|HALT") + ".proc f|RET|.end";
    const std::string enter =
        "routine enter|cause call|open the windows; fp <- allocate(header.frame)|"
        "note the spills; write stack line [fp] <- links|"
        "write stack line [fp + 8] <- windows";
    const Cycles built_in = Guest::of_source(source).cause("call");
    CHECK(guest_with(enter, source).cause("call") == built_in);
    CHECK(guest_with(enter + "|nothing|nothing|nothing", source).cause("call") == built_in + 6);
}

TEST_CASE("a new instruction runs, on the model and the RTL, and has its name in traces") {
    const std::string impl = GENERATE("regstack.impl=model", "regstack.impl=both");
    testing::Run run{with_microcode(testing::firmware("microcode/gcd.sam", {impl}),
                                    read_example("microcode/gcd.ucode"))};
    std::map<std::string, Cycles> lengths;
    run.simulation().processor().retired.listen(
        [&](const Retirement& done) { lengths[std::string{done.text}] = done.end - done.start; });
    CHECK(run.until().stop().reason == Stop::Reason::halt);
    CHECK(lengths.at("GCD") == 1 + 3 * 16 + 1);
}

TEST_CASE("a new instruction has operands, and a fault in it names it") {
    const std::string scale = "instruction Scale|opcode 0xC8|operands byte, word|"
                              "latch <- z0 div operand|replace 1 z <- latch + operand2";
    guest_with(scale, main_of("LD 90|.op z -> z, 200, 9, 1, 1, 0, 0|EXPECT 267|HALT"))
        .require_halt();
    CHECK_THAT(guest_with(scale, main_of("LD 90|.op z -> z, 200, 0, 1, 1, 0, 0|HALT")).ending(),
               Contains("division by zero") && Contains(": Scale 0, 257"));
}

TEST_CASE("a routine that never ends meets the cycle limit, with or without cycles of its own") {
    const std::string body = GENERATE("x: nothing; goto x", "x: goto x",
                                      "x: count up|call DROP2|goto x|routine DROP2|return");
    const Guest guest = guest_with("routine ADD|" + body);
    CHECK(guest.stop().reason == Stop::Reason::limit);
    CHECK(guest.cycles() == 5000);
}

TEST_CASE("an instruction takes a cycle at least") {
    CHECK(guest_with("routine ADD|return").cause("execute") == 4);
}

TEST_CASE("microcode that the datapath could not run is refused with its line") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"routine ADD|latch <- z0 + 1; flag <- z1 + 1", "3: error: the ALU operates once"},
        {"routine ADD|push z <- z0 + z1 + 1", "3: error: \"z1+1\" is an operation"},
        {"routine ADD|latch <- z0; left <- z1; right <- z2", "3: error: the int stack gives two"},
        {"routine ADD|pop z; push z <- 1", "3: error: the int stack takes one command"},
        {"routine ADD|pop a; latch <- a0", "3: error: the address stack is read before"},
        {"routine ADD|pop r; open the windows", "3: error: the real stack takes one command"},
        {"routine ADD|latch <- read word [a0]; write word [a1] <- latch",
         "3: error: the bus takes one"},
        {"routine ADD|latch <- read word [a0]; prefetch", "3: error: the bus takes one"},
        {"routine ADD|address <- fp + 4; left <- address; latch <- read word [left]",
         "3: error: a result of this cycle"},
        {"routine ADD|latch <- read word [a0]; push z <- latch + 1",
         "3: error: a result of this cycle"},
        {"routine ADD|latch <- read word [a0 + 4]", "3: error: an address can add only"},
        {"routine ADD|latch <- read word [fp + operand]", "3: error: an address can add only"},
        {"routine ADD|pc <- 1; pc <- 2", "3: error: pc takes one value"},
        {"routine ADD|flush the stacks; push z <- 1", "3: error: the step's time is over"},
        {"routine ADD|if flag: flush the stacks", "3: error: this order cannot have a condition"},
        {"routine ADD|if z0: return", "3: error: the sequencer cannot test"},
        {"routine ADD|count from z0", "3: error: a step that takes no cycle"},
        {"routine ADD|return; pop z", "3: error: \"goto\" and \"return\" come last"},
        {"routine ADD|pop z; call SUB", "3: error: a call"},
        {"routine ADD|flag <- read locked word [a0]|nothing", "3: error: a locked read"},
        {"routine ADD|operand <- 1", "3: error: \"operand\" can only be read"},
        {"routine ADD|latch <- 0x100000000", "3: error: \"0x100000000\" is not a register"},
        {"routine ADD|push z <- lacth", "did you mean \"latch\"?"},
        {"routine ADD|prefech", "did you mean \"prefetch\"?"},
        {"routine ADD|goto out", "3: error: \"ADD\" has no label \"out\""},
        {"routine ADD|cause fun|nothing", "3: error: the cause cannot be \"fun\""},
        {"routine ADD|call SUB|routine SUB|call ADD", "error: routines cannot call themselves"},
        {"routine entre|nothing",
         "2: error: \"entre\" is not a built-in routine, and nothing calls"},
        {"instruction ADD|opcode 200|nothing", "2: error: \"ADD\" is built in"},
        {"instruction X|nothing", "2: error: a new instruction needs a line"},
        {"instruction X|opcode 51|nothing", "3: error: opcode 51 is not free"},
        {"instruction X|opcode 255|nothing", "3: error: opcode 255 is not free"},
        {"instruction X|opcode 200|nothing|instruction Y|opcode 200|nothing",
         "6: error: opcode 200"},
    }));
    CHECK_THROWS_WITH(guest_with(text), Catch::StartsWith("t.ucode:") && Contains(message));
}
