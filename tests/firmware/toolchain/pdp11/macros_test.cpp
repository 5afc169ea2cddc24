#include "assembly.hpp"

using namespace callsim::testing;

TEST_CASE("macro arguments go by position or keyword, and have defaults") {
    CHECK(words_of(".MACRO M A,B=7 C=<1,2>\nA,B,C\n.ENDM M\nM 3\nm 3 c=5\nM 3,,4\nM B=1,A=2,C=0") ==
          Words{3, 7, 1, 2, 3, 7, 5, 3, 7, 4, 2, 1, 0});
}

TEST_CASE("brackets keep separators in an argument, and lose one level at each call") {
    CHECK(words_of(".MACRO DO S\nS\n.ENDM\nDO <MOV R1,R2>\nDO <DO <CLR R1>>\nDO ^/.WORD '>,';/\n"
                   "DO ^D10") == Words{010102, 05001, '>', ';', 10});
}

TEST_CASE("an apostrophe joins a parameter to its neighbours, and a backslash passes a value") {
    CHECK(words_of(".MACRO M A,B\nX'A'Y=A''B\n.WORD ''B\n.ENDM\nN=7\nM \\N+1,2\nX10Y") ==
          Words{'2', 0102});
}

TEST_CASE("a generated label is new at each call, unless the call gives one") {
    CHECK(words_of(".MACRO M ?L\nL: L\n.ENDM\nM\nM\nM OWN\nOWN") ==
          Words{01000, 01002, 01004, 01004});
}

TEST_CASE("a macro may define another, replace an instruction, and call itself") {
    CHECK(words_of(".MACRO DEF N,V\n.MACRO N\nV\n.ENDM\n.ENDM\nDEF NOP,5\nNOP") == Words{5});
    CHECK(words_of(".MACRO DOWN N\n.IF EQ N\n.MEXIT\n.ENDC\nN\nDOWN \\N-1\n.ENDM\nDOWN 3") ==
          Words{3, 2, 1});
}

TEST_CASE("a macro can count its arguments and characters, and learn an operand's mode") {
    CHECK(
        words_of(".MACRO M A,B,C\n.NARG X\n.NCHR Y,<A>\n.NTYPE Z,A\n.NTYPE W,<B>\nX,Y,Z,W\n.ENDM\n"
                 "M -(SP),@#4") == Words{2, 5, 046, 037});
}

TEST_CASE("repeat blocks go over a count, a list or characters") {
    CHECK(words_of(".REPT 2\n.IRP X,<1,<2,3>>\nX\n.ENDM\n.ENDR") == Words{1, 2, 3, 1, 2, 3});
    CHECK(words_of(".IRPC N,135\nCLR R'N\n.ENDR") == Words{05001, 05003, 05005});
    CHECK(words_of(".REPT 0\nany text\n.ENDR\n.IRP X,<>\n1\n.ENDR\n2") == Words{2});
    CHECK(words_of(".REPT 5\n1\n.MEXIT\n.ENDR") == Words{1});
}

TEST_CASE("a label on .ENDM belongs to the macro") {
    CHECK(words_of(".MACRO M ?L\nBR L\nNOP\nL: .ENDM\nM") == Words{0401, 0240});
}

TEST_CASE("each condition holds when it should") {
    const auto holds = [](const std::string& condition) {
        return words_of("A=1\n.IF " + condition + "\n1\n.IFF\n0\n.ENDC\nLATER=1") == Words{1};
    };
    for (const char* condition : {"EQ 0", "NE,-1", "GT 1", "GE 0", "LT 100000", "LE 0", "DF A!Q",
                                  "NDF Q&LATER", "B < >", "B", "NB x", "IDN <a>,A", "DIF a,b"}) {
        CAPTURE(condition);
        CHECK(holds(condition));
    }
    for (const char* condition : {"EQ 1", "NE 0", "GT 0", "GE -1", "LT 0", "LE 1", "DF A&Q",
                                  "NDF A", "B x", "NB <>", "IDN a,b", "DIF a,a"}) {
        CAPTURE(condition);
        CHECK_FALSE(holds(condition));
    }
}

TEST_CASE("subconditionals choose parts of a block, but not of one that is skipped whole") {
    CHECK(words_of(".IF NE 0\n1\n.IF EQ 1\n.IFF\n2\n.IFTF\n3\n.ENDC\n.IFF\n4\n.IFT\n5\n.IFTF\n6\n"
                   ".ENDC") == Words{4, 6});
    CHECK(words_of(".IIF EQ 0, X: 1\n.IIF NE,0 2\n.IFDF X\n3\n.ENDC") == Words{1, 3});
}

TEST_CASE("a dummy may be in brackets, a macro deleted, a file's type left out, and case matched") {
    CHECK(words_of(".IRP <N>,<3,4>\nN\n.ENDR") == Words{3, 4});
    CHECK(words_of(".MACRO A\n1\n.ENDM\nA\n.MDELETE A\n.IIF NDF A, 2") == Words{1, 2});
    CHECK(words_in(assemble_text(".INCLUDE /a/\n.INCLUDE /B/\n.INCLUDE /c/",
                                 {{"a.mac", "1"}, {"B.MAC", "2"}, {"c", "3"}})
                       .image) == Words{1, 2, 3});
    CHECK(words_of(".IIF IDN a,A, 1\n.ENABL LCM\n.IIF IDN a,A, 2\n.IIF DIF a,A, 3") == Words{1, 3});
}

TEST_CASE(".PRINT makes a note, and .ERROR an error, with the value of an expression") {
    CHECK(assemble_text("N=5\n.PRINT N+3 ;size\nN").warnings ==
          std::vector<std::string>{"t.mac:2:1: note: .PRINT N+3 ;size (value 10)"});
    CHECK(error_of(".ERROR too big") == "t.mac:1:1: error: .ERROR too big");
}
