#include "assembly.hpp"

using namespace callsim;
using namespace callsim::testing;

namespace {

std::uint64_t address_of_x(const std::string& text) {
    return value_of(assemble_text(text).image, "X");
}

} // namespace

TEST_CASE("code with no origin starts at 1000") {
    CHECK(address_of_x("X: NOP") == 01000);
    CHECK(address_of_x(".ASECT\n.=4\n0\n.PSECT\nX: NOP") == 01000);
    CHECK(address_of_x("X: NOP\n.=2000\n1") == 01000);
}

TEST_CASE("an origin that is a plain number is an address, even without .ASECT") {
    CHECK(address_of_x(".=1000\nX: NOP") == 01000);
    CHECK(address_of_x(".PSECT CODE\nNOP\n.=400\nX: NOP") == 0400);
    CHECK(address_of_x(".ASECT\nX: NOP") == 0);
}

TEST_CASE("an origin that is an address moves within that address's section") {
    CHECK(address_of_x("NOP\n.=.+10\nX: NOP") == 01012);
    CHECK(address_of_x("NOP\nHERE=.\n.=24\n0\n.=HERE\nNOP\n.PSECT D\nX:") == 01004);
}

TEST_CASE("relocatable sections follow absolute code, in order, each in one piece") {
    CHECK(words_of(".PSECT A\n1\n.PSECT B,RO,D\n.\n.CSECT A\n.BYTE 2\n.ASECT\n.=3000\n7") ==
          Words{7, 1, 2, 03006});
    CHECK(address_of_x("X: NOP\nNOP\n.=1002\n7") == 01004);
}

TEST_CASE("relocatable code stays out of space that absolute code only reserves") {
    CHECK(address_of_x("X: NOP\n.=400\n.BLKB 1000") == 01400);
    CHECK(address_of_x("X: NOP\n.=400\n.=.+1000") == 01400);
}

TEST_CASE("absolute code may patch absolute code") {
    CHECK(words_of(".=0\n1,2,3\n.=2\n7") == Words{1, 7, 3});
}

TEST_CASE("an ABS section counts from 0, and .RESTORE goes back to the section that was saved") {
    CHECK(words_of("1\n.SAVE\n.PSECT F,ABS\n.BLKW\nX: .BLKW\n.RESTORE\nX,.") == Words{1, 2, 01004});
}

TEST_CASE(".EVEN and .ODD skip a byte only when they must") {
    CHECK(address_of_x(".EVEN\n.ODD\n.ODD\n.BLKB 2\n.EVEN\nX: 0") == 01004);
}

TEST_CASE("a program may fill memory to its last word, and no further") {
    CHECK(words_of(".=177776\n1") == Words{1});
    CHECK(error_of(".=177776\n1\n2\n3") ==
          "t.mac:3:1: error: the program runs past the last address, 177777");
}
