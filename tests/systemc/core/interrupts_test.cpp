#include "callsim/testing/catch.hpp"

#include "platform.hpp"

using namespace callsim;
using namespace callsim::testing;

namespace {

constexpr Timebase pin_clock{10'000'000};

/// A bare processor in its shell. Its programs keep their results from address 4000 (hex) on.
class Wired : Kernel, public Bare {
public:
    Pins pins;
    unsigned acknowledges = 0;

    Wired(const Program& program, const std::vector<ClockedShell::Pin>& inputs)
        : Bare{program, pin_clock}, pins{*cpu, inputs} {
        sc_core::sc_spawn([this] {
            while (true) {
                sc_core::wait(pins.shell.acknowledged[0].posedge_event());
                ++acknowledges;
            }
        });
    }

    static void pass(Cycles cycles) { sc_core::sc_start(pin_clock.duration(cycles)); }

    void pulse(std::size_t pin) {
        pins.interrupts[pin].write(true);
        pass(1);
        pins.interrupts[pin].write(false);
        pass(1);
    }

    /// As a device on a level-sensitive input does.
    void ask_until_acknowledged() {
        pins.interrupts[0].write(true);
        for (int cycle = 0; cycle < 500 && !pins.shell.acknowledged[0].read(); ++cycle) {
            pass(1);
        }
        pins.interrupts[0].write(false);
    }

    unsigned byte(Address address) {
        unsigned char value = 0;
        memory.peek(address, {&value, 1});
        return value;
    }

    Cycles idle() const {
        const auto names = cpu->cause_names();
        return cpu->account().at(std::ranges::find(names, "idle") - names.begin());
    }
};

std::string pdp11_counter(const std::string& vector) {
    return ".=" + vector + R"(
        .WORD   TICK,340
.=1000
GO:     MOV     #1000,SP
        MTPS    #0
1$:     WAIT
        CMP     @#40000,#3
        BNE     1$
        HALT
TICK:   INC     @#40000
        RTI
        .END    GO
)";
}

std::string i8086_counter(const std::string& vector) {
    return "vector equ " + vector + R"(
        org 100h
        xor ax, ax
        mov ds, ax
        mov word [4*vector], tick
        mov [4*vector+2], cs
        sti
idle:   hlt
        cmp byte [4000h], 3
        jne idle
        cli
        hlt
tick:   inc byte [4000h]
        iret
)";
}

const std::string samson_counter = R"(
.proc main
        LD      1
        LD      3
        LOOP
        LEA     0x80
        WAIT
        LDG     0x4000
        INC     1
        STG     0x4000
        NEXT
        RET
.end
)";

// The handler keeps each old PSW's interruption code from 4001 on.
const std::string s360_counter = R"(
COUNT    CSECT
         BALR  12,0
         USING *,12
         MVC   X'58'(8),NEW
         L     4,RESULTS
         SR    2,2
         LPSW  IDLE
HANDLER  LA    2,1(2)
         STC   2,0(4)
         IC    3,X'1B'
         STC   3,0(2,4)
         C     2,THREE
         BER   14
         LPSW  X'18'
         DS    0D
NEW      DC    F'0',A(HANDLER)
IDLE     DC    X'01020000',F'0'
RESULTS  DC    F'16384'
THREE    DC    F'3'
         END
)";

} // namespace

TEST_CASE("each interrupt input wakes its processor once for each request") {
    struct Case {
        std::string file;
        std::string source;
        ClockedShell::Pin pin;
        bool is_level = false;
    };
    for (const Case& each : std::vector<Case>{{"a.mac", pdp11_counter("24"), {"power_fail"}},
                                              {"a.mac", pdp11_counter("100"), {"irq2"}},
                                              {"a.mac", pdp11_counter("270"), {"irq3"}},
                                              {"a.mac", pdp11_counter("300"), {"virq", 0300}, true},
                                              {"a.asm", i8086_counter("2"), {"nmi"}},
                                              {"a.asm", i8086_counter("9"), {"intr", 9}, true},
                                              {"a.sam", samson_counter, {"signal", 0x80}},
                                              {"a.bal", s360_counter, {"key"}}}) {
        INFO(each.pin.input);
        Wired wired{program_from(each.file, each.source, {}, each.file == "a.asm" ? "i8086" : ""),
                    {each.pin}};
        for (unsigned request = 0; request < 3; ++request) {
            Wired::pass(1000);
            CHECK(wired.byte(0x4000) == request);
            CHECK_FALSE(wired.pins.shell.stopped.read());
            each.is_level ? wired.ask_until_acknowledged() : wired.pulse(0);
        }
        Wired::pass(1000);
        CHECK(wired.byte(0x4000) == 3);
        CHECK(wired.acknowledges == 3);
        CHECK(wired.pins.shell.stopped.read());
        CHECK(wired.cpu->stop().value().message.empty());
        CHECK(wired.idle() > 2000);
    }
}

TEST_CASE("a request on a level input is gone if it falls before it is taken") {
    Wired wired{program_from("a.asm", i8086_counter("9"), {}, "i8086"), {{"intr", 9}}};
    wired.pulse(0); // before STI
    Wired::pass(1000);
    CHECK(wired.byte(0x4000) == 0);
    CHECK(wired.acknowledges == 0);
}

TEST_CASE("s360 holds external requests while they are masked, and presents them together") {
    Wired wired{program_from("a.bal", s360_counter), {{"timer"}, {"key"}, {"signal7"}}};
    wired.pulse(0);
    wired.pulse(2);
    Wired::pass(1000);
    wired.pulse(1);
    Wired::pass(1000);
    CHECK(wired.byte(0x4000) == 2);
    CHECK(wired.byte(0x4001) == 0x81);
    CHECK(wired.byte(0x4002) == 0x40);
}

TEST_CASE("an external interruption comes between two instructions, and needs a handler") {
    Wired wired{program_from("a.bal", "A CSECT\n USING *,15\n SSM ON\nL B L\nON DC X'01'\n END\n"),
                {{"key"}}};
    Wired::pass(500);
    wired.pulse(0);
    Wired::pass(100);
    CHECK_THAT(wired.cpu->stop().value().message,
               Catch::Contains("external interruption has no handler"));
}

TEST_CASE("on samson the process that waits for a line runs at once, before those that are ready") {
    const std::string source = R"(
first:  .space  1024
second: .space  1024
.proc main
        LEA     first
        LD      1024
        SPAWN   handler
        LEA     second
        LD      1024
        SPAWN   busy
        CALL    busy
        RET
.end
.proc busy
again:  JMP     again
.end
.proc handler
        LEA     0x80
        WAIT
        HALT
.end
)";
    Wired wired{program_from("a.sam", source), {{"signal", 0x80}}};
    Wired::pass(3000);
    wired.pulse(0);
    Wired::pass(200); // a fifth of a time slice
    CHECK(wired.cpu->stop().value().reason == Stop::Reason::halt);
}

TEST_CASE("an interrupt pin that the machine lacks is refused by name") {
    const auto [path, input, vector, message] =
        GENERATE(table<std::string, std::string, Address, std::string>({
            {"x86-64/leaf.asm", "intr", 0, "cpu has no interrupt inputs"},
            {"x86-32/enter.asm", "nmi", 0, "cpu has no interrupt inputs"},
            {"pdp11/jsr.mac", "irq1", 0, "it has power_fail, irq2, irq3, virq"},
            {"pdp11/jsr.mac", "virq", 0102, "takes a multiple of 4"},
            {"i8086/frame.asm", "nmi", 8, "takes no vector"},
            {"i8086/frame.asm", "intr", 256, "up to 255"},
        }));
    const Program program = program_at(path);
    const Kernel kernel;
    const auto cpu = bare_processor("cpu", program, {pin_clock});
    InterruptLine line{"line"};
    CHECK_THROWS_WITH(cpu->connect_interrupt(line, input, vector), Catch::Contains(message));
}
