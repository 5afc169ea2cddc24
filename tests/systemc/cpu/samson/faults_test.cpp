#include "callsim/cpu/samson/isa/opcodes.hpp"

#include "guest.hpp"

using namespace callsim;
using Catch::Contains;
using testing::Guest;
using testing::main_of;

namespace {

/// The assembler would reject these where they are wrong, so they go in as bytes.
std::string raw(samson::Opcode opcode, const std::string& operand = "") {
    return ".byte " + std::to_string(static_cast<int>(opcode)) + operand;
}

void check_fault(const std::string& text, const std::string& cause, const std::string& procedure,
                 const testing::Assignments& settings = {}) {
    CAPTURE(text, settings);
    Guest guest = Guest::of_source(text, settings);
    CHECK(exit_status_of(guest.stop()) == failed);
    CHECK_THAT(guest.ending(), Contains(cause) && Contains("\n  in " + procedure + ", at PC "));
}

std::string culprit_that(const std::string& body) {
    return main_of("LD 1|CALL culprit|RET") + ".proc culprit|" + body + "|RET|.end|" +
           ".proc nothing|RET|.end|.proc pair zz|RET|.end|s: .space 1024|q: .space 16";
}

} // namespace

TEST_CASE("what a register stack refuses is the same fault in the model and the RTL") {
    using samson::Opcode;
    const auto [body, cause] = GENERATE(table<std::string, std::string>({
        {raw(Opcode::drop), "int stack: underflow: 1 words are taken, and the procedure has 0"},
        {"LD 1|ALD 0|LEA pair|CALLI z", "int stack: underflow: 2 words are taken"},
        {"RLD 1|" + raw(Opcode::real_get, ", 1"),
         "real stack: register 1 is beyond the procedure's 1 words (its need is 1)"},
        {raw(Opcode::nil), "address stack: overflow: a push beyond the need of 0"},
    }));
    check_fault(culprit_that(body), cause, "culprit",
                {GENERATE("regstack.impl=model", "regstack.impl=rtl", "regstack.impl=both")});
}

TEST_CASE("endless recursion exhausts the spill area or the frames, and says what to raise") {
    const std::string impl = GENERATE("regstack.impl=model", "regstack.impl=both");
    const auto endless = [](const std::string& pushes) {
        return main_of("CALL down|RET") + ".proc down|" + pushes + "|CALL down|RET|.end";
    };
    check_fault(endless("RLD 1|RLD 2"),
                "real stack: the spill area of 128 words is exhausted; raise memory.size", "down",
                {"memory.size=16384", impl});
    check_fault(endless(""), "frame stack overflow: 24 more bytes do not fit in its 4096; raise",
                "down", {"memory.size=16384", impl});
    check_fault(main_of("LEA s|LD 256|SPAWN down|RET") +
                    ".proc down|CALL down|RET|.end|s: .space 256",
                "more than 256 bytes", "down", {impl});
}

TEST_CASE("an image whose need is above the depth faults at the call") {
    Program program = testing::program_from(
        "t.sam", ".proc main\nCALL f\nRET\n.end\n.proc f\nLD 1\nLD 2\nLD 3\nLD 4\nLD 5\nRET\n.end");
    program.settings.set("regstack.int.registers", "4");
    CHECK_THAT(Guest{program}.ending(),
               Contains("a need of 5 is more than the 4 registers\n  in main, at PC "));
}

TEST_CASE("a wrong operand is a fault that names its cause and its procedure") {
    const auto [body, cause] = GENERATE(table<std::string, std::string>({
        {"LD 1|LD 0|DIV", "division by zero\n  in culprit, at PC 0000011B: DIV  (t.sam:9)"},
        {"LD 1|LD 0|MOD", "division by zero"},
        {"RLD 1|RLD 0|RDIV", "division by zero"},
        {"LD 1|LD -2|MOD", "the modulus -2 is negative"},
        {"LD -2147483648|LD -1|DIV", "integer overflow in -2147483648 div -1"},
        {"LD 0x7FFFFFFF|INC 1", "integer overflow in 2147483647 + 1"},
        {"LD -2147483648|ABS", "integer overflow"},
        {"RLD 1e300|RGET 0|RMUL", "real overflow"},
        {"RLD 3e9|ROUND", "does not fit in 32 bits"},
        {"RLD -4|RSQRT", "square root of -4"},
        {"LD 4|CHK 1, 3", "range check: 4 is not in 1..3"},
        {"LD 0|LD 1|LD 3|CHKV", "range check: 0 is not in 1..3"},
        {"ALD 0|CHKNIL", "nil pointer"},
        {"LD 4|EXPECT 5", "expected 5, but found 4"},
        {"LEA \"my words\"|FAIL", "fault: my words"},
        {"LEA s + 2|LDI", "misaligned address"},
        {"LD -4096|ZTOA|LDI", "bus error: nothing takes the read at FFFFF000"},
        {"LD -1|ALLOC", "an array cannot have -1 bytes"},
        {"LD 0x7FFFFFFF|ALLOC", "frame stack overflow"},
        {"LEA s|FREE", "is not from an ALLOC"},
        {"LD -1|LEA s|LEA s|COPY", "a block cannot have -1 bytes"},
        {"ALD 0|LEA s|CALLI", "there is no procedure at"},
        {"LD 0|FRAME 0|STI 4", "has been overwritten"},
        {".byte 200", "this is not an instruction"},
        {"LEA s|LD 100|SPAWN nothing", "a segment of 100 bytes is too small"},
        {"LEA s + 4|LD 512|CREATE nothing", "misaligned address"},
        {"LEA s|TRANSFER", "is not a suspended coroutine or process"},
        {"LEA s|LD 1024|SPAWN nothing|LEA s|TRANSFER", "is a process that waits for its turn"},
        {"LEA s|LD 1024|SPAWN nothing|YIELD|LEA s|TRANSFER", "has ended"},
        {"LEA q|GIVE", "does not hold the monitor"},
    }));
    check_fault(culprit_that(body), cause, "culprit");
}

TEST_CASE("a coroutine may not return, nor a jump go to a frame that is gone") {
    check_fault(culprit_that("LEA s|LD 1024|CREATE nothing|LEA s|TRANSFER"),
                "a coroutine has returned", "nothing");
    check_fault(culprit_that("x: LEA s|UNWIND x"), "no active procedure has its frame", "culprit");
}

TEST_CASE("a deadlock of all processes is a fault, however they wait") {
    const auto [wait, cause] = GENERATE(table<std::string, std::string>({
        {"LEA q|WAIT", "deadlock: all 2 processes are waiting"},
        {"LEA q|RECEIVE", "deadlock: all 2 processes are waiting"},
        {"LEA q|TAKE|LEA q|TAKE", "deadlock: all 2 processes are waiting"},
        {"LEA q|LOCK|LEA q|LOCK", "deadlock: all 2 processes are spinning on a lock or waiting"},
    }));
    const std::string stuck = ".proc stuck|" + wait + "|RET|.end|s: .space 1024|q: .space 16";
    const std::string slice = GENERATE("cpu.time_slice=1", "cpu.time_slice=1000");
    check_fault(main_of("LEA s|LD 1024|SPAWN stuck|CALL stuck|RET") + stuck, cause, "stuck",
                {slice});
    check_fault(main_of("CALL stuck|RET") + stuck, "deadlock: the only process", "stuck", {slice});
}
