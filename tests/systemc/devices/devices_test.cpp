#include "callsim/testing/catch.hpp"
#include "callsim/testing_runs/runs.hpp"

#include <nlohmann/json.hpp>

using namespace callsim;
using testing::Run;

namespace {

Program guest(const std::string& source, const testing::Assignments& settings = {}) {
    return testing::program_from("guest.mac", ".=1000\nMOV #1000,SP\n" + source, settings);
}

const std::string echo_forever = R"(
ECHO:   TSTB    @#177560
        BPL     ECHO
        MOVB    @#177562,@#177566
        BR      ECHO
)";

} // namespace

TEST_CASE("the console types each line's end as one CR, or passes bytes raw") {
    const std::string typed = "a\nb\r\n\nc\r\xd0\xaf\177";
    CHECK(Run{guest(echo_forever), typed}.until(3'000'000).output() == "a\rb\r\rc\r\xd0\xaf");
    CHECK(Run{guest(echo_forever, {"console.raw=true"}), typed}.until(3'000'000).output() == typed);
}

TEST_CASE("a slow guest loses no input") {
    Run run{
        guest("1$: MOV #1000.,R0\nSOB R0,.\nTSTB @#177560\nBPL 1$\nMOVB @#177562,@#177566\nBR 1$",
              {"console.input_interval=1"}),
        "patient"};
    CHECK(run.until(1'000'000).output() == "patient");
}

TEST_CASE("no input is read for a guest that never touches the receiver") {
    Run run{guest("BR ."), "unread"};
    CHECK(run.until(1'000'000).results()["counters"]["console.characters_in"] == 0);
}

TEST_CASE("input waits while a polling guest only listens for a break key") {
    const std::string source = R"(
LINE:   CLR     @#177560
1$:     TSTB    @#177560
        BPL     1$
        MOVB    @#177562,@#177566
        MOV     #100,@#177560
        MTPS    #0
        MOV     #1000.,R0
        SOB     R0,.
        BR      LINE
DROP:   TST     @#177562
        RTI
        .=60
        .WORD   DROP,200
)";
    CHECK(Run{guest(source, {"console.input_interval=100"}), "abc"}.until(100'000).output() ==
          "abc");
    CHECK(Run{guest(source, {"console.input_interval=100", "console.patience=100"}), "abc"}
              .until(100'000)
              .output() == "a");
}

TEST_CASE("the transmitter is busy after a character, and interrupts once each time it is ready") {
    Run run{guest(R"(
        MOV     #100,@#177564
        MTPS    #0
        MOVB    #'x,@#177566
        MOV     @#177564,R1
        WAIT
        NOP
        HALT
SENT:   INC     R0
        RTI
        .=64
        .WORD   SENT,200
)")};
    CHECK(run.until().reg("r0") == 2);
    CHECK(run.reg("r1") == 0100);
}

TEST_CASE("the line clock interrupts at its period, and only once the guest enables it") {
    const std::string counting = "MTPS #0\nBR .\nTICK: INC R0\nRTI\n.=100\n.WORD TICK,200";
    const testing::Assignments period = {"line_clock.period=1000"};
    CHECK(Run{guest(counting, period)}.until(10'500).reg("r0") == 0);
    CHECK(Run{guest("MOV #100,@#177546\n" + counting, period)}.until(10'500).reg("r0") == 10);
    CHECK(Run{guest("MOV #100,@#177546\nRESET\n" + counting, period)}.until(10'500).reg("r0") == 0);
}

TEST_CASE("a guest can poll the line clock") {
    Run run{guest("CLR @#177546\n1$: TSTB @#177546\nBPL 1$\nHALT", {"line_clock.period=1000"})};
    CHECK(run.until().cycles() == Approx(1040).margin(40));
}

TEST_CASE("the clock's interrupt outranks the console's, and bit 7 masks both") {
    Run run{guest(R"(
        MOV     #100,@#177564
        MOV     #100,@#177546
        MOV     #60.,R1
        SOB     R1,.
        MOV     #ORDER,R0
        MTPS    #0
        HALT
SENT:   MOVB    #2,(R0)+
        RTI
TICK:   MOVB    #1,(R0)+
        RTI
ORDER:  0
        .=64
        .WORD   SENT,200
        .=100
        .WORD   TICK,200
)",
                  {"line_clock.period=1000"})};
    CHECK(run.until().word(run.label("ORDER")) == 0x0201);
}

TEST_CASE("the switch register reads as set") {
    CHECK(Run{guest("MOV @#177570,R0", {"panel.switches=0o1234"})}.until().reg("r0") == 01234);
}

TEST_CASE("the VM1's timer counts down every 128 clocks, reloads and reports it") {
    const std::string start = "MOV #5,@#177706\nMOV #24,@#177712\n";
    Run run{guest(start + "1$: TSTB @#177712\nBPL 1$\nMOV @#177710,R0")};
    CHECK(run.until().cycles() == Approx(5 * 128 + 60).margin(40));
    CHECK(run.reg("r0") == 5);
}

TEST_CASE("ROM runs with its own wait states, and a write to it times out") {
    const std::string source = "JMP ROM\n.=100000\nROM: INC R0\nCLR ROM\n.=4\n.WORD 2000,340";
    const auto with_waits = [&source](const std::string& waits) {
        Run run{guest(source, {"memory.size=0o100000", "rom.base=0o100000", "rom.size=256",
                               "rom.wait_states=" + waits})};
        CHECK(run.until().stop().pc == 02000);
        CHECK(run.word(0100000) == 005200);
        return run.cycles();
    };
    CHECK(with_waits("20") > with_waits("0") + 60);
}
