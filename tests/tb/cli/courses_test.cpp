// Programs as courses write them: whole jobs, MASM's syntax, DOS's services and RT-11's requests.

#include "command.hpp"

namespace callsim::testing {
namespace {

struct Ran : Outcome {
    nlohmann::json registers;
};

Ran run_source(const std::string& name, const std::string& source, Words options = {},
               const std::string& input = {}) {
    const ScratchFolder folder;
    options.insert(options.begin(), {"run", folder.write(name, source), "--max-cycles", "9000000",
                                     "--stats", folder / "s.json"});
    if (name.ends_with(".asm") || name.ends_with(".hex")) {
        options.insert(options.end(), {"--machine", "i8086"});
    }
    Ran ran{run_callsim(options, input), {}};
    UNSCOPED_INFO(ran.err);
    ran.registers = ran.status == 2 ? nlohmann::json{} : json_in(folder / "s.json")["registers"];
    return ran;
}

const std::string echoing_source = "MAIN CSECT\n USING MAIN,15\nNEXT XREAD CARD,20\n BCR 4,14\n "
                                   "XPRNT CARD,20\n B NEXT\nCARD DS CL20\n END MAIN\n";

TEST_CASE("a job's cards are its source and its data, and its carriage control is obeyed") {
    const std::string data = " ONE\n0TWO\n\n-THREE\n1PAGE\n";
    const std::string deck =
        GENERATE_COPY("//J JOB\n//S EXEC PGM=ASSIST\n//SYSIN DD *\n" + echoing_source +
                          "/*\n//FT05F001 DD *\n" + data + "/*\n//\n",
                      "//J JOB\n//ASM.SYSIN DD *\n" + echoing_source +
                          "//LKED.SYSIN DD *\n NAME X\n//GO.SYSIN DD DATA\n" + data + "/*\n",
                      "\n$JOB ASSIST\n" + echoing_source + "$ENTRY\n" + data + "$STOP\nLOST\n");
    const std::string expected = "ONE\n\nTWO\n\n\n\nTHREE\n\fPAGE\n";
    CHECK(run_source("job.bal", deck, {}, "not read\n").out == expected);

    const ScratchFolder folder;
    const std::string source = folder.write("job.bal", deck);
    REQUIRE(run_callsim({"build", source, "-o", folder / "job.elf"}).status == 0);
    CHECK(run_callsim({"run", folder / "job.elf"}).out == expected);
    check_refused({"build", source, "-o", folder / "job.hex"}, "use .elf");
}

TEST_CASE("a bare source prints XPRNT's first byte unless it is asked not to") {
    CHECK(run_source("a.bal", echoing_source, {}, "0A\n").out == "0A\n");
    CHECK(run_source("a.bal", echoing_source, {"--set", "console.carriage_control=true"}, "0A\n")
              .out == "\nA\n");
    CHECK_THAT(run_source("a.bal", "$JOB\n LA 2,1\n LTR 2,2\n XDUMP\n BR 14\n").out,
               Catch::Contains("condition code 2"));
    CHECK_THAT(run_source("a.bal", "//J JOB\n//SYSIN DD *\n L 1,LOST\n").err,
               Catch::Contains("a.bal:3:"));
}

TEST_CASE("XHEXI and XHEXO convert, and stop after eight digits") {
    const Ran ran = run_source(
        "a.bal", " USING *,15\n XHEXI 2,T\n XHEXI 3,0(,1)\n LA 4,7\n XHEXI 4,0(,1)\n BCR 14,14\n"
                 " XHEXO 2,T\n XPRNT T,8\n BR 14\nT DC C' FEDCBA987G'\n");
    CHECK(ran.out == "FEDCBA98\n");
    CHECK(ran.registers["r3"] == 7);
    CHECK(ran.registers["r4"] == 7);
}

TEST_CASE("RT-11's console requests print, read a line and exit") {
    const std::string source =
        " .RADIX 10\n .MCALL .PRINT,.TTYIN\n .MCALL .TTYOUT,.EXIT\nS: .PRINT #ASK\n MOV #BUF,R1\n"
        "1$: .TTYIN (R1)+\n CMPB R0,#10\n BNE 1$\n .TTYOUT #33\n .PRINT #BUF\n .EXIT\n"
        "ASK: .ASCII /? /<128>\nBUF: .BLKB 20\n .END S\n";
    const Ran ran = run_source("a.mac", source, {}, "Hi 5\n");
    CHECK(ran.status == 0);
    CHECK(ran.out == "? HI 5\r\n!HI 5\r\n\r\n");
    CHECK(run_source("a.mac", source).out == "? ");
    CHECK_THAT(run_source("a.mac", " .MCALL .EXIT,.LOOKUP\n").err,
               Catch::Contains("and not .LOOKUP"));
}

TEST_CASE("the PDP-11's console drops bit 7 if it is parity, and keeps Cyrillic") {
    const auto [sent, bits, printed] = GENERATE(table<std::string, std::string, std::string>({
        {"\xCF\xCB\x8D\x8A\xC1", "auto", "OK\r\nA"},
        {"\xCFK\x8D\nA", "auto", "OK\r\nA"}, // even parity
        {"\xC4\xC1 \xCE\xC5\xD4\r\n\xC1", "auto", "\xC4\xC1 \xCE\xC5\xD4\r\n\xC1"},
        {"\xD1\x8D\n\xE5\x8D\x8A", "auto", "\xD1\x8D\n\xE5\x8D\x8A"},
        {"\xC4\xC1", "auto", "\xC4\xC1"},
        {"\xCF\xCB", "7", "OK"},
        {"\xCF\x8D\x8A", "8", "\xCF\x8D\x8A"},
    }));
    std::string source = "S: MOV #T,R1\n1$: TSTB @#177564\n BPL 1$\n MOVB (R1)+,@#177566\n TSTB "
                         "(R1)\n BNE 1$\n HALT\nT:";
    for (const unsigned char code : sent) {
        source += " .BYTE " + std::to_string(code) + ".\n";
    }
    CHECK(run_source("a.mac", source + " .BYTE 0\n .END S\n", {"--set", "console.bits=" + bits})
              .out == printed);
}

TEST_CASE("MASM's operands, macros and procedures mean what they do there") {
    const Ran ran = run_source("a.asm", read_file(example("i8086/masm/tour.asm")));
    CHECK(ran.status == 0);
    CHECK(ran.out == "it's a 'test'\r\n");
    for (const auto& [name, value] : {std::pair{"bx", 44},
                                      {"cx", 17},
                                      {"dx", 29},
                                      {"si", 17},
                                      {"di", 0x4241},
                                      {"bp", 0x4142}}) {
        INFO(name);
        CHECK(ran.registers[name] == value);
    }
}

TEST_CASE("ASSUME picks the segment register, and a far return to the prefix ends the program") {
    const Ran ran = run_source(
        "a.asm",
        "s segment stack\n dw 32 dup(?)\ns ends\na segment\nx dw 1\na ends\nb segment\ny dw 2\nb "
        "ends\n"
        "c segment\n assume cs:c, ds:a, es:b\nz dw 3\nmain proc far\n push ds\n xor ax,ax\n push "
        "ax\n"
        " mov ax,a\n mov ds,ax\n mov ax,seg y\n mov es,ax\n mov bx,x\n mov cx,y\n mov dx,z\n ret\n"
        "main endp\nc ends\n end main\n");
    CHECK(ran.status == 0);
    CHECK(ran.registers["bx"] == 1);
    CHECK(ran.registers["cx"] == 2);
    CHECK(ran.registers["dx"] == 3);
}

TEST_CASE("a source that both syntaxes accept stays nasm's, with a warning") {
    const std::string both = "org 100h\nmov bx, n\nret\nn dw 7\n";
    const Ran guessed = run_source("a.asm", both);
    CHECK(guessed.registers["bx"] == 0x104);
    CHECK_THAT(guessed.err,
               Catch::Contains("a.asm:2: warning") && Catch::Contains("assembler.syntax"));
    CHECK_THAT(run_source("a.asm", both, {"--set", "assembler.syntax=nasm"}).err,
               !Catch::Contains("warning"));
    CHECK(run_source("a.asm", both, {"--set", "assembler.syntax=masm"}).registers["bx"] == 7);
    CHECK(
        run_source("a.asm", "org 100h\ninc n\n\xC2\xA0mov bx, n\nret\nn dw 7\n").registers["bx"] ==
        8);
    CHECK_THAT(run_source("a.asm", "org 100h\nmov bx, n\nmov ax, [n]\nret\nn dw 7\n").err,
               !Catch::Contains("warning"));
}

TEST_CASE("a mistake in MASM's syntax, or what is not supported, is named with its line") {
    const auto [statement, message] = GENERATE(table<std::string, std::string>({
        {"mov ax, lost", "a.asm:4:9: error: \"lost\" is not defined"},
        {"mov ax, b", "a.asm:4: error"},
        {"printn", "a.asm:4: error"},
        {"pusha", "a.asm:4: error"},
        {"point struc", "STRUC is not supported"},
        {"invoke f", "INVOKE is not supported"},
        {"f proc uses ax", "not with USES"},
        {"m macro", "has no ENDM"},
        {"m macro\n m\n endm\n m", "nested deeper than the limit"},
        {"if 1", "has no ENDIF"},
        {"include lost.inc", "cannot include"},
        {"mov ax, " + std::string(500, '('), "nesting is limited"},
        {"db 70000 dup (0)", "more than 64 KiB"},
    }));
    const Ran ran = run_source("a.asm", ".model small\n.code\nb db 1\n" + statement + "\n");
    CHECK(ran.status == 2);
    CHECK_THAT(ran.err, Catch::Contains(message));
}

TEST_CASE("a program may keep its stack in its last bytes, but not overrun them unawares") {
    CHECK(run_source(
              "a.asm",
              "org 100h\nmov sp, top\npush ax\npop ax\npush ax\nint 20h\ntimes 16 db 0\ntop:\n")
              .status == 0);
    CHECK_THAT(run_source("a.asm", "org 100h\nagain: call again\n").err,
               Catch::Contains("stack overflow"));
}

TEST_CASE("DOS and the BIOS serve the keyboard, the screen and the clock") {
    const Ran ran =
        run_source("a.asm",
                   "org 100h\nmov ax,3\nint 10h\nmov ax,0A2Ah\nmov cx,3\nint 10h\nmov ah,0\nint "
                   "16h\nmov si,ax\n"
                   "mov ax,0C08h\nint 21h\nmov dl,al\nmov cl,2\ncall 5\nmov ah,2Dh\nmov "
                   "cx,0100h\nxor dx,dx\nint 21h\n"
                   "mov ah,0\nint 1Ah\nmov di,cx\nmov bp,dx\nmov ah,2Ch\nint 21h\nret\n",
                   {}, "?k");
    CHECK(ran.out == "***k");
    CHECK(ran.registers["si"] == 0x353F);
    CHECK(ran.registers["di"].get<int>() * 65536 + ran.registers["bp"].get<int>() ==
          65543); // an hour of ticks
    CHECK(ran.registers["cx"] == 0x0100);
    CHECK_THAT(run_source("a.asm", "org 100h\nmov ax,13h\nint 10h\n").err,
               Catch::Contains("is not served"));
}

TEST_CASE("an .exe file is relocated, and starts with its own registers") {
    using namespace std::string_literals;
    // One relocation; SS:SP is 0002:0040 and CS:IP 0001:0001. The code is: mov bx,5 / mov ax,4C00h
    // / int 21h
    const std::string exe =
        "MZ\x39\0\1\0\1\0\2\0\0\0\xFF\xFF\2\0\x40\0\0\0\1\0\1\0\x1C\0\0\0\2\0\1\0"s +
        std::string(17, '\xCC') + "\xBB\5\0\xB8\0\x4C\xCD\x21"s;
    const Ran ran = run_source(GENERATE("a.exe", "a.com"), exe);
    CHECK(ran.status == 0);
    CHECK(ran.registers["bx"] == 0x1015);
    CHECK(ran.registers["ss"] == 0x1012);
    CHECK(ran.registers["ds"] == 0x1000);
    for (std::size_t size = 2; size < exe.size(); size += 9) {
        CHECK_THAT(run_source("a.exe", exe.substr(0, size)).err, Catch::Contains("truncated"));
    }
}

TEST_CASE("images may have a start segment, a marked leader, wide words and unknown digits") {
    using namespace std::string_literals;
    CHECK(run_source("a.hex",
                     ":020000022001DB\n:040002008CCBCD20B6\n:0400000320010002D6\n:00000001FF\n")
              .registers["bx"] == 0x2001);
    CHECK(run_source("a.lda", "\xFF\x7E\x81\0\1\0\x0A\0\0\2\x80\x0A\0\0\x69\1\0\6\0\0\2\xF7"s)
              .registers["r0"] == 1);
    CHECK(run_source("a.mem", "@40 xxxx00000a800a80", {"--machine", "pdp11", "--start", "0x200"})
              .registers["r0"] == 2);
}

} // namespace
} // namespace callsim::testing
