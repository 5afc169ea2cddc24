#include "guest.hpp"

using namespace callsim;
using testing::Guest;
using testing::main_of;

namespace {

/// What goes before an instruction, the instruction, its cycles, and what checks its result.
using Row = std::tuple<std::string, std::string, Cycles, std::string>;

void check_row(const Row& row) {
    const auto& [before, instruction, cycles, after] = row;
    CAPTURE(before, instruction);
    const auto program = [](const std::string& body) {
        return Guest::of_source(main_of(".local i|.local x, 8|" + body + "|HALT") +
                                "w: .word 5, -6, 7, 8|r: .real 1.5, 2.5|v: .space 16");
    };
    const auto busy_cycles = [&](const std::string& body) {
        const Guest guest = program(body);
        return guest.cycles() - guest.cause("fetch");
    };
    CHECK(busy_cycles(before + "|" + instruction) - busy_cycles(before) == cycles);
    program(before + "|" + instruction + "|" + after).require_halt();
}

std::string is_real(const std::string& value) {
    return "RLD " + value + "|RCMP|EXPECT 0";
}

} // namespace

TEST_CASE("integer instructions give their results in their cycles") {
    check_row(GENERATE(values<Row>({
        {"LD 7|LD -9", "ADD", 1, "EXPECT -2"},
        {"LD 7|LD -9", "SUB", 1, "EXPECT 16"},
        {"LD 7|LD -9", "MUL", 4, "EXPECT -63"},
        {"LD -7|LD 2", "DIV", 16, "EXPECT -3"},
        {"LD -7|LD 3", "MOD", 16, "EXPECT 2"},
        {"LD 7", "NEG", 1, "EXPECT -7"},
        {"LD -7", "ABS", 1, "GET 0|EXPECT 7|ABS|EXPECT 7"},
        {"LD 7", "INC -128", 1, "EXPECT -121"},
        {"LD 0x7FFFFFFF|LD 1", "ADDW", 1, "EXPECT -2147483648"},
        {"LD -2147483648|LD 1", "SUBW", 1, "EXPECT 0x7FFFFFFF"},
        {"LD 0x10001|LD 0x10000", "MULW", 4, "EXPECT 0x10000"},
        {"LD 12|LD 10", "AND", 1, "EXPECT 8"},
        {"LD 12|LD 10", "OR", 1, "EXPECT 14"},
        {"LD 12|LD 10", "XOR", 1, "EXPECT 6"},
        {"LD 12|LD 10", "BIC", 1, "EXPECT 4"},
        {"LD 3|LD 4", "SHL", 1, "GET 0|EXPECT 48|LD 32|SHL|EXPECT 0"},
        {"LD -1|LD 28", "SHR", 1, "GET 0|EXPECT 15|LD -1|SHR|EXPECT 0"},
        {"LD 5", "CHK 5, 5", 2, "EXPECT 5"},
        {"LD -5|LD -5|LD 300", "CHKV", 3, "EXPECT -5"},
    })));
}

TEST_CASE("comparisons and branches agree with the host's, with sign") {
    const int left = GENERATE(-1, 0, 1);
    const auto [name, holds] = GENERATE_COPY(table<std::string, bool>({{"EQ", left == 0},
                                                                       {"NE", left != 0},
                                                                       {"LT", left < 0},
                                                                       {"LE", left <= 0},
                                                                       {"GT", left > 0},
                                                                       {"GE", left >= 0}}));
    const std::string operands = "LD " + std::to_string(left) + "|LD 0";
    check_row({operands, name, 1, holds ? "EXPECT 1" : "EXPECT 0"});
    const Guest guest =
        Guest::of_source(main_of(operands + "|J" + name + " yes|LD 0|EXIT|yes: LD 1|EXIT"));
    CHECK(guest.stop().reason == Stop::Reason::exit);
    CHECK(guest.stop().code == holds);
}

TEST_CASE("real instructions give their results in their cycles") {
    check_row(GENERATE(values<Row>({
        {"RLD 1.5|RLD 0.25", "RADD", 2, is_real("1.75")},
        {"RLD 1.5|RLD 0.25", "RSUB", 2, is_real("1.25")},
        {"RLD 1.5|RLD 0.25", "RMUL", 8, is_real("0.375")},
        {"RLD 1.5|RLD 0.25", "RDIV", 29, is_real("6")},
        {"RLD 6.25", "RSQRT", 29, is_real("2.5")},
        {"RLD 1.5", "RNEG", 1, is_real("-1.5")},
        {"RLD -1.5", "RABS", 1, is_real("1.5")},
        {"RLD -2|RLD 1", "RCMP", 1, "EXPECT -1|RLD 1|RLD -2|RCMP|EXPECT 1"},
        {"LD -3", "FLOAT", 2, is_real("-3")},
        {"RLD -2.9", "TRUNC", 2, "EXPECT -2"},
        {"RLD -2.5", "ROUND", 2, "EXPECT -3"},
    })));
}

TEST_CASE("a load or a store takes four cycles, or five with an offset") {
    check_row(GENERATE(values<Row>({
        {"", "LD w", 4, "EXPECT 5"},
        {"LD 9", "ST v", 4, "LD v|EXPECT 9"},
        {"LD 9", "ST i", 5, "LEA i|LDI|EXPECT 9"},
        {"LD 9|LEA i|STI", "LD i", 5, "EXPECT 9"},
        {"LEA w", "LDI", 4, "EXPECT 5"},
        {"LEA w", "LDI 4", 5, "EXPECT -6"},
        {"LD 9|LEA v", "STI 4", 5, "LD v + 4|EXPECT 9"},
        {"", "RLD r", 4, is_real("1.5")},
        {"LEA r", "RLDI 8", 5, "RST x|RLD x|" + is_real("2.5")},
        {"RLD 3|LEA v", "RSTI", 4, "LEA v|RLDI|" + is_real("3")},
        {"RLD 3|LEA v", "RSTI 8", 5, "RLD v + 8|RST v|RLD v|" + is_real("3")},
        {"LEA v|LEA w", "ASTI", 4, "ALD v|LDI|EXPECT 5"},
        {"LEA v|LEA w", "ASTI 4", 5, "LEA v|ALDI 4|AST i|ALD i|AST v|LEA v|ALDI|LDI|EXPECT 5"},
        {"LEA w + 4", "LDB", 4, "EXPECT 250"},
        {"LD 0x1FF|LEA w + 1", "STB", 4, "LD w|EXPECT 0xFF05"},
        {"LEA w", "LDN", 4, "EXPECT 5|LDI|EXPECT -6"},
        {"LD 9|LEA w", "STN", 4, "LDI|EXPECT -6|LD w|EXPECT 9"},
        {"LD 13|LEA v|LEA w", "COPY", 1 + 8 * 3, "LD v + 4|EXPECT -6|LD v + 12|EXPECT 8"},
        {"LD 8|LEA w|LEA w + 8", "COMPARE", 2 + 8, "EXPECT -1"},
        {"LD 2|LEA \"ab\"|LEA \"aa\"", "COMPARE", 2 + 8 * 2, "EXPECT 1"},
        {"LD 0|LEA w|LEA v", "COMPARE", 2, "EXPECT 0"},
        {"", "IN", 4, "EXPECT 's'"},
    })));
}

TEST_CASE("registers, addresses and jumps behave as the reference page says") {
    check_row(GENERATE(values<Row>({
        {"LD 1|LD 2|LD 3", "PUT 2", 1, "EXPECT 2|EXPECT 3"},
        {"LD 1|LD 2", "SWAP", 2, "EXPECT 1|LD 3|DROP|EXPECT 2"},
        {"RLD 1|RLD 2", "RSWAP", 2, "RGET 1|RPUT 1|RGET 0|RDROP|RADD|" + is_real("4")},
        {"ALD 1|ALD 2", "ASWAP", 2, "ADROP|ATOZ|EXPECT 2"},
        {"ALD 1000", "AINC -300", 1, "ATOZ|EXPECT 700"},
        {"ALD 1000|LD -2", "IDX 8", 1, "ATOZ|EXPECT 984"},
        {"ALD 1000|LD 2", "IDX 300", 5, "ATOZ|EXPECT 1600"},
        {"ALD 1000|LD 3|LD 0", "IDXR 1, 12", 5, "ATOZ|EXPECT 1036|DROP|EXPECT 3"},
        {"LD -1|ZTOA|ALD 1", "ACMP", 1, "EXPECT 1"},
        {"LD 9", "ALLOC", 1, "AGET 0|FREE|LD 1|ALLOC|ACMP|EXPECT 0"},
        {"", "FRAME 0", 1, "AINC i|LEA i|ACMP|EXPECT 0"},
        {"", "LIMIT", 1, "SELF|ACMP|EXPECT 0"},
        {"LD 1", "CASE a, b|a: LEA 0|FAIL|b:", 2, ""},
        {"LD -1", "CASE a|JMP b|a: LEA 0|FAIL|b:", 2, ""},
        {"LD 2|LD 1", "LOOP|LEA 0|FAIL|NEXT", 1, ""},
        {"LD 0x7FFFFFFD|LD 0x7FFFFFFF", "LOOP|NEXT", 1 + 2 + 2 + 1, ""},
        {"LD 3|LD 2", "LOOPD|GET 1|ST v|NEXT", 1 + 7 + 6, "LD v|EXPECT 2"},
    })));
}

TEST_CASE("calls and returns take the cycles of their transfers") {
    const auto [call, cycles] = GENERATE(table<std::string, Cycles>({
        {"CALL f", 9 + 9},
        {"CALLN f, 0", 13 + 9},
        {"FRAME 0|LEA f|CALLI", 2 + 14 + 9},
        {"LD 1|RLD 1|SCALL f", 2 + (9 + 2 * 4 + 2) + (9 + 2 * 4)},
        {"LD 1|CALL second", 1 + 9 + 1 + (9 + 1)},
        {"CALLN out, 0", 13 + 5 + (2 + 8)},
        {"BAL s", 1 + 1},
    }));
    CAPTURE(call);
    const auto busy_cycles = [](const std::string& body) {
        const Guest guest = Guest::of_source(
            main_of(body + "|here: HALT") +
            ".proc f|RET|.end|.sub s|BACK|.end|"
            ".proc second z -> z|LD 2|RET|.end|" +
            (body.starts_with("CALLN out") ? ".proc out|FRAME 1|UNWIND main.here|.end" : ""));
        return guest.cycles() - guest.cause("fetch");
    };
    CHECK(busy_cycles(call) - busy_cycles("") == cycles);
}
