#include "assembly.hpp"

using namespace callsim;
using namespace callsim::testing;

TEST_CASE("expressions go from left to right, in signed 16 bits") {
    CHECK(words_of(".WORD 1+2*3, 1+<2*3>, 6!1&3, -7/2, 177777+2, ^C1, --1") ==
          Words{9, 7, 3, 0177775, 1, 0177776, 1});
}

TEST_CASE("numbers are octal unless they say otherwise") {
    CHECK(words_of(".WORD 10, 10., ^D10, ^B101, ^XfF, ^D<10+10>, ^O17, 'A, \"AB, ';, ^RABC") ==
          Words{8, 10, 10, 5, 255, 20, 15, 0101, 041101, 073, 03223});
    CHECK(words_of(".RADIX 16\n10,0A\n.RADIX 10\n10\n.RADIX\n10") == Words{16, 10, 10, 8});
}

TEST_CASE("a mnemonic is a value, and a bare value is a word") {
    CHECK(words_of("MOV #MARK+3,R5\nCLC!CLV\nX: X,2\nTRAP+3\n.WORD ,1,\n.WORD") ==
          Words{012705, 06403, 0243, 01006, 2, 0104403, 0, 1, 0, 0});
}

TEST_CASE("a label may have the name of an instruction") {
    const Translation result = assemble_text("JMP @#SUB\nSTART\nSUB: SUB R0,R1\nSTART:");
    CHECK(words_in(result.image) == Words{0137, 01006, 01010, 0160001});
    CHECK(result.warnings.empty());
    CHECK_THAT(assemble_text("JSR PC,SUB").warnings.at(0), Catch::Contains("no label SUB"));
}

TEST_CASE("text keeps its case and its bytes") {
    CHECK(words_of(".ascii /a;/<15>\"\xD1\"\n.asciz 'b'\n.byte -1,377") ==
          Words{0x3B61, 0xD10D, 0x0062, 0xFFFF});
    CHECK(words_of(".DSABL LC\n.ASCII /ab/") == Words{0x4241});
    CHECK(words_of(".RAD50 /ABCd/<1>") == Words{03223, 4 * 1600 + 40});
}

TEST_CASE("a local label is known between two ordinary labels, or throughout an LSB block") {
    CHECK(words_of("A: 1$\n1$: 0\nB: 1$: 1$") == Words{01002, 0, 01004});
    CHECK(words_of(".ENABL LSB\n1$: 0\nB: 1$\n.DSABL LSB\nC: 1$: 1$") == Words{0, 01000, 01004});
}

TEST_CASE("a forward reference may stand in a size, a count or a condition") {
    CHECK(words_of(".BLKW A\n.REPT B\n.\n.ENDR\n.IF EQ B-2\n7\n.ENDC\nA=B+1\nB=C\nC=2") ==
          Words{01006, 01010, 7});
}

TEST_CASE("long symbols are distinct, but an undefined one falls back on its first six letters") {
    CHECK(words_of("COUNTER_1=1\ncounter_2==2\nCounter_1,COUNTER_2") == Words{1, 2});
    const Translation result = assemble_text(".WORD $MSGTYPE\n$MSGTY=5");
    CHECK(words_in(result.image) == Words{5});
    CHECK_THAT(result.warnings.at(0), Catch::Contains("taken for \"$MSGTY\""));
}

TEST_CASE("remarks, titles and whatever follows .END make no code") {
    CHECK(words_of(".TITLE It's <mine\n.SBTTL x\n.IDENT /1/\n.GLOBL A\n.PAGE\n.NLIST BEX\n"
                   ".REM %\n2\n%\n1\n.END\nnot assembly") == Words{1});
}

TEST_CASE("the image has the entry, the symbols, and the caller's line for a macro's code") {
    const Image image = assemble_text(".MACRO TWO\nNOP\nNOP\n.ENDM\nN=-1\nNOP\nGO:: TWO\n1$:\n"
                                      ".INCLUDE \"lib/a.mac\"\n.END GO",
                                      {{"lib/a.mac", ".INCLUDE |../b.mac|"}, {"b.mac", "\nHALT"}})
                            .image;
    CHECK(image.machine == "pdp11");
    CHECK(image.entry == 01002U);
    CHECK(image.symbols.size() == 2);
    CHECK(value_of(image, "N") == 0177777);
    CHECK(image.source_of(01004) == "t.mac:7");
    CHECK(image.source_of(01006) == "b.mac:2");
    CHECK_FALSE(assemble_text("NOP\n.END").image.entry);
}

TEST_CASE("the listing shows addresses, words, expansions and symbols") {
    CHECK(assemble_text("N=5\nGO: MOV #N,R0\n.REPT 1\n.BYTE 1\n.ENDR\n.NLIST\n.BYTE 2").listing ==
          "t.mac\n\n"
          "     1 000005                      \tN=5\n"
          "     2 001000 012700 000005        \tGO: MOV #N,R0\n"
          "     3                             \t.REPT 1\n"
          "     4                             \t.BYTE 1\n"
          "     5                             \t.ENDR\n"
          "     + 001004 001                  \t.BYTE 1\n"
          "     6                             \t.NLIST\n"
          "\nSymbols\n\n001000 : GO\n000005 = N\n");
}

TEST_CASE("a file gives the same words however it was saved") {
    const std::string text = GENERATE(as<std::string>{}, "A: NOP\r\nBR A\r\n", "A: NOP\rBR A\r",
                                      "\xEF\xBB\xBF"
                                      "A: NOP\nBR A",
                                      "\fA:\tNOP  \n\f\n\tBR\tA\t\n", "A: NOP\nBR A\n\x1A",
                                      "a: nop ;\xEB\xCF\xC4\nbr A ;\xD0\xAF\xFF",
                                      std::string{"A: NOP\nBR A\r\n\0\0\0", 16});
    CHECK(words_of(text) == Words{0240, 0776});
}
