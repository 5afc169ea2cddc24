#include "callsim/testing/catch.hpp"
#include "callsim/testing_runs/runs.hpp"

#include <fmt/format.h>

#include <sstream>

// Results measured on the die-derived model of the K1801VM1A by 1801BM1. All numbers are octal.

using namespace callsim;

namespace {

/// Runs words at 1000, with a HALT for a handler at 2000 (vector 4), 2100 (10) and 2200 (14).
/// "[a]=w" presets a word of memory. A result is "register=w", "[a]=w" or "halt=a".
void check_words(const std::string& words, const std::string& results,
                 const testing::Assignments& settings = {}) {
    INFO(words);
    std::string source = ".=4\n.WORD 2000,340,2100,340,2200,340\n.=1000\n";
    std::istringstream given{words};
    for (std::string word; given >> word;) {
        const std::size_t close = word.find(']');
        source += word[0] == '[' ? fmt::format(".={}\n.WORD {}\n", word.substr(1, close - 1),
                                               word.substr(close + 2))
                                 : fmt::format(".WORD {}\n", word);
    }
    testing::Run run{testing::program_from("case.mac", source, settings)};
    REQUIRE(run.until(10'000).stop().reason == Stop::Reason::halt);

    std::istringstream expected{results};
    for (std::string result; expected >> result;) {
        const std::string name = result.substr(0, result.find('='));
        const std::uint64_t value = name == "halt" ? run.stop().pc
                                    : name[0] == '['
                                        ? run.word(std::stoul(name.substr(1), nullptr, 8))
                                        : run.reg(name);
        CHECK(fmt::format("{}={:o}", name, value) == result);
    }
}

const testing::Assignments all_ram = {"memory.size=65536"};

} // namespace

TEST_CASE("a jump or a call to a register traps to 4 and saves no link") {
    check_words("012706 1000 000257 000100", "halt=2000 sp=774 [774]=1010 [776]=340");
    check_words("012706 1000 012705 123 000257 004500", "halt=2000 r5=123 sp=774 [774]=1014");
}

TEST_CASE("SXT and XOR set the flags that other emulators got wrong") {
    check_words("000277 006700", "r0=177777 psw=351");
    check_words("012700 123 000257 000262 006700", "r0=0 psw=344");
    check_words("012700 100000 012701 1 000257 000263 074001", "r1=100001 psw=351");
    check_words("012700 100000 000277 074000", "r0=0 psw=345");
}

TEST_CASE("MARK drops 0 to 63 words and keeps the flags") {
    check_words("012705 2000 006400 012345", "halt=2000 r5=12345 sp=1010");
    check_words("012705 2000 006477 [1204]=54321", "halt=2000 r5=54321 sp=1206");
    check_words("012705 2000 000277 006400", "halt=2000 r5=0 sp=1012 psw=357");
}

TEST_CASE("MARK wraps around the top of the address space") {
    check_words("012705 2000 000137 177600 [177600]=006477 [0]=4321", "halt=2000 r5=4321 sp=2",
                all_ram);
    check_words("012705 2000 000137 177776 [177776]=006400 [0]=4321", "halt=2000 r5=4321 sp=2",
                all_ram);
    check_words("012705 2000 000137 177600 [177600]=006476 [177776]=4321", "halt=2000 r5=4321 sp=0",
                all_ram);
}

TEST_CASE("a source register is read before the destination's address is formed") {
    check_words("012706 1000 010646", "sp=776 [776]=1000");
    check_words("012700 3000 010020", "r0=3002 [3000]=3000");
    check_words("012700 3000 010760 2", "[3002]=1006");
    check_words("010737 3000", "[3000]=1002");
}

TEST_CASE("a jump uses the register before its increment, and JSR SP pushes the decremented SP") {
    check_words("012700 2000 000120", "halt=2000 r0=2002");
    check_words("012706 1000 004637 2000", "halt=2000 [776]=776 sp=1010");
}

TEST_CASE("byte operations step SP by 2 and keep the other byte") {
    check_words("012706 3000 112600 012701 3000 112102 [3000]=377",
                "sp=3002 r1=3001 r0=177777 r2=177777");
    check_words("012706 1000 112746 101 [776]=177777", "sp=776 [776]=177501");
    check_words("012700 177500 106300", "r0=177600 psw=352");
}

TEST_CASE("SWAB, SBC and NEG set the flags at their edges") {
    check_words("012700 200 000277 000300", "r0=100000 psw=344");
    check_words("012700 100001 000277 000300", "r0=600 psw=350");
    check_words("012700 100000 000257 005600", "r0=100000 psw=350");
    check_words("012700 100000 000261 005600", "r0=77777 psw=342");
    check_words("012700 100000 005400", "r0=100000 psw=353");
}

TEST_CASE("MTPS cannot set T, and MFPS extends the sign") {
    check_words("106427 377", "psw=357");
    check_words("106427 217 106700", "r0=177617 psw=211");
}

TEST_CASE("there is no MUL, no trap for an odd address and no PSW at 177776") {
    check_words("012706 1000 000257 070001", "halt=2100 sp=774 [774]=1010");
    check_words("012706 1000 013700 3001 012737 7 3003 [3000]=12345", "r0=12345 [3002]=7 sp=1000");
    check_words("012706 1000 013700 177776", "halt=2000 r0=0 [774]=1010");
}

TEST_CASE("RTI that sets T traps at once, and RTT lets one instruction run") {
    check_words("012706 1000 012746 20 012746 1016 000002 005200 005200",
                "halt=2200 r0=0 [774]=1016");
    check_words("012706 1000 012746 20 012746 1016 000006 005200 005200",
                "halt=2200 r0=1 [774]=1020");
}

TEST_CASE("a traced return traps although it clears T, and a traced trap does not") {
    const std::string set_trace = "012706 1000 012746 20 012746 1016 000006 ";
    check_words(set_trace + "000006", "halt=2200 [1000]=12706 [1002]=0");
    check_words(set_trace + "000004 [20]=2700 [22]=340 [2700]=005200", "halt=2702 r0=1");
    check_words(set_trace + "005737 160000", "halt=2000 [774]=1022 [776]=20");
    check_words("012706 1000 000004 [20]=2700 [22]=20 [2700]=005200", "halt=2200 r0=0 [770]=2700");
}

TEST_CASE("a branch straight after a sign extension sees C as clear") {
    check_words("000261 110100 103401 005202 005503", "r2=1 r3=1");
    check_words("000261 106700 103401 005202 005503", "r2=1 r3=1");
    check_words("000261 110100 000240 103401 005202 005503", "r2=0 r3=1");
    check_words("000261 112707 100 [100]=103401 [102]=005200 [104]=005201", "r0=0 r1=1");
}

TEST_CASE("MOVB PC,R0 runs the next word twice") {
    check_words("110700 005201", "r0=2 r1=2");
}

TEST_CASE("a timeout leaves the steps before it done") {
    const std::string no_memory_at_r0 = "012706 1000 012700 160000 ";
    check_words(no_memory_at_r0 + "012001", "halt=2000 r0=160002 [774]=1012 [776]=350");
    check_words(no_memory_at_r0 + "010120", "halt=2000 r0=160002 [774]=1012");
    check_words(no_memory_at_r0 + "005220", "halt=2000 r0=160002 [774]=1012 [776]=350");
    check_words(no_memory_at_r0 + "000110", "halt=2000 [774]=160002");
    check_words(no_memory_at_r0 + "000137 157776 [157776]=005201", "halt=2000 r1=1 [774]=160002");
    check_words("012706 1000 012700 1100 000137 157776 [157776]=010007", "halt=2000 [774]=1102");
}

TEST_CASE("a write that times out leaves the flags as they were") {
    check_words("012706 1000 012700 160000 010120", "[776]=350");
}

TEST_CASE("START and STEP return from console mode as RTI and RTT do from a trap") {
    const std::string saved = " [177674]=1100 [177676]=20 [1100]=005200 [1102]=005200";
    check_words("012706 1000 000012" + saved, "halt=2200 r0=0 [774]=1100", all_ram);
    check_words("012706 1000 000016" + saved, "halt=2200 r0=1 [774]=1102", all_ram);
}

TEST_CASE("the processor answers at 177700 itself") {
    check_words("013700 177700 013701 177702 013702 177704 013703 177712",
                "r0=177740 r1=177777 r2=177440 r3=177400");
}
