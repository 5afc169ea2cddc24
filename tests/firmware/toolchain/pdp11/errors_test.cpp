#include "assembly.hpp"

using namespace callsim::testing;

namespace {

struct Mistake {
    std::string source;
    std::string place;
    std::string message;
};

void check_one_message(const std::vector<Mistake>& mistakes) {
    for (const Mistake& mistake : mistakes) {
        CAPTURE(mistake.source.substr(0, 80));
        CHECK_THAT(error_of(mistake.source), Catch::StartsWith("t.mac:" + mistake.place) &&
                                                 Catch::Contains(mistake.message) &&
                                                 !Catch::Contains("\n"));
    }
}

std::string times(std::size_t count, const std::string& text) {
    std::string result;
    while (count-- > 0) {
        result += text;
    }
    return result;
}

} // namespace

TEST_CASE("the slips found in texts on MARK are answered with the right form") {
    CHECK(error_of("\n MOV R5,(-SP)") ==
          R"~(t.mac:2:9: error: "(-SP)" is not an addressing mode; a push is written "-(SP)")~");
    check_one_message({{"MOV #(MARK 3),R5", "1:6", R"(is written "#MARK+3")"},
                       {"MOV #MARK 3,R5", "1:11", R"(is written "#MARK+n")"},
                       {"MOV (SP+),R5", "1:5", R"(a pop is written "(SP)+")"}});
}

TEST_CASE("a faulty statement gets one message, with its line and column") {
    check_one_message({
        {"MOV R0", "1:7", "expected \",\""},
        {"HALT R0", "1:6", "expected the end of the statement"},
        {"MOVE R0,R1", "1:1", "\"MOVE\" is not an instruction"},
        {".FLT2 1.5", "1:1", "not a supported directive"},
        {"MOV #19,R0", "1:6", "written \"19.\""},
        {"MOV #0x1F,R0", "1:6", "written \"^X1F\""},
        {"MOV #'A',R0", "1:6", "no closing quote"},
        {"MOV #(1+2),R0", "1:6", "grouped with < and >"},
        {"MOV #R1,R0", "1:6", "not a register"},
        {"MOV R0,\xE2\x80\x93(SP)", "1:8", "not ASCII"},
        {"CLR (10)", "1:6", "expected a register"},
        {".WORD 200000", "1:7", "does not fit in 16 bits"},
        {".BYTE 400", "1:7", "from -400 to 377"},
        {"MARK 100", "1:6", "from 0 to 77"},
        {".WORD 1/0", "1:9", "division by zero"},
        {".ASCII /open", "1:8", "no closing \"/\""},
        {".RAD50 /a-b/", "1:8", "no \"-\""},
        {"A: NOP\nA: NOP", "2:1", "already defined at t.mac:1"},
        {"SP=6", "1:1", "names a register"},
        {"BR .+3", "1:4", "odd address"},
        {".END START", "1:6", "\"START\" is not defined"},
        {"1$: NOP\nA: BR 1$", "2:7", "local label"},
        {"; nothing", "", "no code and no data"},
        {".ENDC", "1:1", "no conditional block"},
        {".ENDM", "1:1", "no macro"},
        {".MACRO M A\n.ENDM\nM 1,2", "3:5", "one argument too many"},
        {".MCALL .READW,.EXIT,.CLOSE\n.EXIT", "1:8", "and not .READW, .CLOSE"},
    });
}

TEST_CASE("what follows from a mistake is not reported") {
    check_one_message({
        {"CLR X\nINC X\nBR X", "1:5", "\"X\" is not defined"},
        {"LOOP DEC R0\nBNE LOOP", "1:1", "a label ends with a colon"},
        {"BR LOOP\nLOOP DEC R0", "2:1", "a label ends with a colon"},
        {"BR A\n.BYTE 1\nA: NOP\nNOP\nBR A\n.END A", "3:4", "put .EVEN"},
        {".BYTE B\nA=Q\nB=A+1\n.BLKB B", "2:3", "\"Q\" is not defined"},
        {"CLR A\nA=1+\nCLR A", "2:5", "expected a value"},
        {"BR A\n.IF EQ Q\nA: NOP\n.ENDC", "2:8", "\"Q\" is not defined"},
        {"BR A\n.IF NE 0\nA: NOP", "2:1", "never closed"},
        {"BR A\n.MACRO M\nA: NOP", "2:1", "no .ENDM"},
        {"BR A\n.REM %\nA: NOP", "2:1", "no closing"},
        {".MACRO M A,A\nCLR A\n.ENDM\nM R0", "1:12", "already a parameter"},
        {".MACRO M\nCLR\n.ENDM\nM\nM", "2:4", "(in a macro called at t.mac:4)"},
        {".INCLUDE /gone.mac/\nJSR PC,PUTS", "1:10", "gone.mac: cannot read"},
        {".ASCIZ /open\nA: .ASCIZ /ab/\n.EVEN\nMOV #A,R0", "1:8", "no closing"},
        {".BYTE 1,19\nNOP", "1:9", "not octal"},
    });
}

TEST_CASE("separate mistakes are all reported, up to twenty") {
    const std::string report = error_of(times(30, "CLR\n"));
    CHECK(std::ranges::count(report, '\n') == 20);
    CHECK_THAT(report,
               Catch::Contains("t.mac:20:4") && Catch::EndsWith("first 20 errors are shown"));
}

TEST_CASE("a definition that depends on itself is an error") {
    check_one_message({{"A=B\nB=A", "1:3", "in terms of itself"},
                       {"A=A+1", "1:3", "in terms of itself"},
                       {".BLKB A-776\nA:", "2:1", "no settled value"}});
}

TEST_CASE("a runaway source is refused at a stated limit") {
    check_one_message({
        {".MACRO M\nM\n.ENDM\nM", "2:", "limit of 200"},
        {".INCLUDE /t.mac/", "1:", "limit of 200"},
        {times(2'000'000, "\n") + "NOP", "", "limit of 2000000 lines"},
        {times(201, ".IF EQ 0\n"), "201:", "limit of 200"},
        {".REPT 77777\n.REPT 77777\nA=1\n.ENDR\n.ENDR", "3:", "limit of 500000 lines"},
        {".REPT 77777\n.REPT 77777\nCLR\n.ENDR\n.ENDR", "3:", "expected an operand"},
        {".REPT 77777\n;" + times(9000, "x") + "\n.ENDR", "2:", "8 MiB"},
        {".MACRO M A\nM A'A\n.ENDM\nM X", "2:", "limit of 16384 bytes"},
        {".WORD " + times(5000, "<"), "1:", "limit of 100"},
        {".WORD " + times(5000, "-"), "1:", "limit of 100"},
    });
}

TEST_CASE("UTF-16 is named as the cause, with or without its byte-order mark") {
    CHECK_THAT(error_of({"\xFF\xFEN\0O\0P\0", 8}), Catch::Contains("UTF-16"));
    CHECK_THAT(error_of({"N\0O\0P\0", 6}), Catch::Contains("UTF-16"));
}
