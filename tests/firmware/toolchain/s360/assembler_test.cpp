#include "callsim/testing/catch.hpp"

#include "source.hpp"

namespace callsim::s360 {
namespace {

using Catch::Contains;

/// Statements between bars, from line 2 on.
std::string statements(std::string text) {
    std::ranges::replace(text, '|', '\n');
    return assembled("P START 0\n" + text + "\n END\n");
}

std::string without_blanks(std::string text) {
    std::erase(text, ' ');
    return text;
}

TEST_CASE("each case with a known answer gives its bytes") {
    const auto [name, source, bytes] = GENERATE(table<std::string, std::string, std::string>({
        {"A1", " USING P,15| L 3,B| L 4,C|A DC A(P+A)|B DC F'1'|C DC F'2'",
         "5830F00C 5840F010 00000008 00000001 00000002"},
        {"A2", " USING P,15| LH 3,=H'2'| L 4,=F'1'| L 5,=F'1'| DC A(P+P)| DC X'0102030405'| LTORG",
         "4830F01C 5840F018 5850F018 00000000 0102030405 000000 00000001 0002"},
        {"A6", "A DC X'01020304'| ORG A+1| DC X'FF'| ORG| DC X'05'", "01FF0304 05"},
        {"A7", " DC X'010203'| DC (8-(*-P))X'00'| DC X'FF'", "01020300 00000000 FF"},
        {"A8", " USING P,15| USING P+24,12| LA 1,P+20| LA 1,P+24", "4110F014 4110C000"},
        {"A9", " L 3,4(2)| L 3,4(,2)| L 3,4(2,5)", "58320004 58302004 58325004"},
        {"A10", " MVC 0(1,2),0(3)| MVC 0(256,2),0(3)", "D20020003000 D2FF20003000"},
        {"U1", " USING P,12| USING P+8,3| L 1,P+12| L 1,P+4", "58103004 5810C004"},
        {"U2", " USING P,9| USING P,11| USING P,10| L 1,P+8", "5810B008"},
        {"U3", " USING P,9| USING P,11| DROP 11| L 1,P+8", "58109008"},
        {"U5", " USING P,12,10,11| L 1,P+4092| L 1,P+4096| IC 1,P+12287",
         "5810CFFC 5810A000 4310BFFF"},
        {"U6", " USING P,12| IC 1,P+4095", "4310CFFF"},
        {"U10", " USING P,12| USING P+8,12| L 1,P+12", "5810C004"},
        {"U11", " BALR 12,0| USING *,12| L 1,W| BR 14|W DC F'5'", "05C0 5810C006 07FE 00000005"},
        {"U12", " USING P,12| LA 1,8| L 1,P+8(5)", "41100008 5815C008"},
    }));
    INFO(name);
    CHECK(statements(source) == without_blanks(bytes));
}

TEST_CASE("each case with a known mistake is an error on its line") {
    const auto [name, source] = GENERATE(table<std::string, std::string>({
        {"A3", " DC F'1'X"},
        {"A4", " DC PL'8'"},
        {"A5", " USING P,15| BE P| BNE"},
        {"U4", " USING P,9| DROP 9| L 1,P+8"},
        {"U7", " USING P,12| IC 1,P+4096"},
        {"U8", " USING P+8,12| IC 1,P+7"},
        {"U9", " IC 1,4096(,12)"},
        {"U10", " USING P,12| USING P+8,12| L 1,P+4"},
    }));
    INFO(name);
    CHECK_THAT(statements(source),
               Catch::StartsWith(fmt::format("t.bal:{}:", 2 + std::ranges::count(source, '|'))) &&
                   Contains("error"));
}

TEST_CASE("constants, sections and macros make their bytes") {
    const auto [source, bytes] = GENERATE(table<std::string, std::string>({
        {" DC C'Az0''&&',CL3'a',XL2'ABC',B'101'", "C1A9F07D50 814040 0ABC 05"},
        {" DC H'-2',F'1,2',Y(6),AL1(3),2P'-12',ZL3'+45'",
         "FFFE 0000 00000001 00000002 0006 03 012D012D F0F4C5"},
        {" DC D'1',D'-0.5',V(P)", "4110000000000000 C080000000000000 00000000"},
        {" USING P,9| MVC A,B| AP A(2),B| LA 1,L'A|A DC CL3'a'|B DC P'1'",
         "D20290109013 FA1090109013 41100003 814040 1C"},
        {" USING R,5| L 1,G|R DSECT|F DS F|G DS F|P CSECT| BNER 14", "58105004 077E"},
        {" DC X'01'| CNOP 6,8| DC X'02'", "0100 0700 0700 02"},
        {" YREGS| SAVE (14,12)| RETURN (R14,R12),RC=4", "90ECD00C 98ECD00C 41F00004 07FE"},
        {" MACRO|&L TWO &A,&K=1|&L DC AL1(&A,&K)| AIF (&A EQ 0).E| TWO &A-1|.E MEND| TWO 1,K=9",
         "0109 0001"},
    }));
    CHECK(statements(source) == without_blanks(bytes));
}

TEST_CASE("cards as people type them give the clean program") {
    const std::string clean = statements(" USING P,15|A MVC A(2),=C'ab'| BR 14");
    const auto card = [](const std::string& text, const std::string& rest) {
        return fmt::format("{:71}{}\n", text, rest);
    };
    CHECK(assembled("\xEF\xBB\xBFp\tstart\t0\r\n* \xEF\xF0\xE8\r\n\r\n\tusing\tp,15 \r\n"
                    "a\tmvc\ta(2),=c'ab'\tit's \xD0\xB4\xD0\xB0\r\n\tbr\t14\r\n\tend\x1A") ==
          clean);
    CHECK(assembled(
              card("P        START 0", " 00000010") + card("         USING P,15", " 00000020") +
              card("A        MVC   A(2),", "X00000030") +
              card("               =C'ab'", " 00000040") + card("         BR    14", " 00000050") +
              card("         END", " 00000060")) == clean);
}

TEST_CASE("an address out of reach names the symbol, the bases and the distance") {
    CHECK_THAT(statements(" USING P,12| USING P+8,3| L 1,FAR| DS 5000X|FAR DC F'0'"),
               Catch::StartsWith("t.bal:4:") && Contains("\"FAR\"") && Contains("12") &&
                   Contains("P+8") && Contains("901"));
}

TEST_CASE("constants take bases, scales, exponents and lengths in bits") {
    const auto [source, bytes] = GENERATE(table<std::string, std::string>({
        {" USING P,7| DC S(8(3),A,9)|A DC S(*)", "3008 7006 0009 7006"},
        {" DC HS4'1.5',HE2'3',HS-1E+1'1.3',FS(2+1)'-1'", "0018 012C 0007 0000 FFFFFFF8"},
        {" DC ES2'1',EE2'1'", "43001000 42640000"},
        {" DC FL.3'-1',2BL.2'01',CL.4'A',X'FF'| DS BL.9| DC AL.4(1,2,3)", "EB80 FF 0000 1230"},
        {" USING P,7| L 1,=BL.3'101'", "58107008 00000000 A0"},
        {" SAVE (2,12),T", "90ECD00C"},
    }));
    CHECK(statements(source) == without_blanks(bytes));
    CHECK_THAT(statements(" DC FL.3'4'"), Contains("does not fit in 3 bits"));
}

TEST_CASE("conditional assembly computes as IBM's does") {
    // Each is the body of a macro that is called with these operands, before the names are defined.
    const auto [body, text] = GENERATE(table<std::string, std::string>({
        {"&R SETC '&SYSLIST(1,2)&SYSLIST(2,1)&SYSLIST(2,2)'", "BWORD+4"},
        {"&R SETC T'&X.T'&Y.T'&Z.T'PRICE.T'WIDE.T'LOW.T'P.T'LOST", "UFNPGHJU"},
        {"&A SETA L'&Y*1000+S'PRICE*100+I'PRICE*10+D'P+D'WORD|&R SETC '&A'", "4231"},
        {"&V(2) SETA 7,8|&A SETA N'&V*100+N'&X*10+N'&SYSLIST(4)|&R SETC '&A&V(3)'", "3218"},
        {"&A SETA 3-10|&B SETA &A+8|&R SETC '&A&B'", "71"},
        {"&R SETC (2)'ABCD'(2,2)'XYZ'(2,*).(0)'Q'", "BCBCYZ"},
        {"&A SETA ((12 AND 10) OR (1 SLL 4) XOR 1)|&B SETA (NOT -4)|&R SETC '&A&B'", "253"},
        {"&A SETB (2 AND 1)|&B SETB ((6 AND 3) EQ 2 AND NOT (2 AND 1 EQ 0))|&R SETC '&A&B'", "11"},
        {" AGO (2).A,.B|.A MEXIT|.B AIF (0).A,(1).C| MEXIT|.C ANOP|&R SETC 'OK'", "OK"},
        {" ACTR 5000|.L ANOP|&A SETA &A+1| AIF (&A LT 5000).L|&R SETC '&A'", "5000"},
    }));
    const std::string data = "WORD DS F|PRICE DS P'123.45'|WIDE DS FL3|LOW EQU WORD,2,C'H'";
    CHECK(statements(" MACRO| M &X,&Y,&Z| LCLA &A|" + body +
                     "| DC C'&R'| MEND| M (A,B),WORD+4,X'1F',()|" + data) ==
          statements(" DC C'" + text + "'"));
}

TEST_CASE("open code may branch forwards and backwards, but not for ever") {
    CHECK(statements("&I SETA 0|.L ANOP|&I SETA &I+1| AIF (&I EQ 2).S| DC AL1(&I)|.S AIF (&I LT "
                     "3).L| AGO .E|"
                     " MACRO| M|.E MEND| DC X'FF'|.E DC X'09'") == "010309");
    CHECK_THAT(statements(".L AGO .L"), Contains("t.bal:2:") && Contains("limit of 4096"));
    CHECK_THAT(statements(" ACTR 2000000000|.L AGO .L"), Contains("limit"));
    CHECK_THAT(statements(" AGO .LOST"), Contains("t.bal:2:") && Contains("not a sequence symbol"));
}

TEST_CASE("what is not built in is named") {
    CHECK_THAT(statements(" LE 0,0(1)"), Contains("floating point"));
    CHECK_THAT(statements(" MVCL 2,4"), Contains("System/370"));
    CHECK_THAT(statements(" OPEN (IN)"), Contains("XREAD"));
}

TEST_CASE("a runaway macro or duplication is refused") {
    const std::string source =
        GENERATE(" MACRO| M| M| MEND| M", " MACRO| M|.L AGO .L| MEND| M", " DC 2000000000CL256'a'");
    CHECK_THAT(statements(source), Contains("limit") || Contains("0 to 16777216"));
}

} // namespace
} // namespace callsim::s360
