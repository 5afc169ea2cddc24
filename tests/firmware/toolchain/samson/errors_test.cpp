#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include "source.hpp"

#include <random>

using namespace callsim;
using namespace callsim::testing;

namespace {

std::string complaint_about(const std::string& text, const samson::Capacity& capacity = {}) {
    try {
        assemble_sam(text, capacity);
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

void check_complaint(const std::string& text, const std::string& line, const std::string& cause) {
    CAPTURE(text);
    const std::string complaint = complaint_about(text);
    CHECK_THAT(complaint, Catch::StartsWith("t.sam:" + line + ":") && Catch::Contains(cause));
    CHECK_THAT(complaint, !Catch::Contains("\n"));
}

std::string repeated(const std::string& text, unsigned times) {
    std::string all;
    while (times-- > 0) {
        all += text;
    }
    return all;
}

using Cases = std::tuple<std::string, std::string, std::string>;

} // namespace

TEST_CASE("code whose depth is not known statically is rejected") {
    const auto [body, line, cause] = GENERATE(values<Cases>({
        {"LD 1|JZ x|LD 2|x: RET", "4", "differs between two paths to line 5: z=1 r=0 a=0 from"},
        {"x: RLD 1|JMP x", "3", "the depth differs"},
        {"LD 1|LD 9|LOOP|ALD 0|NEXT|RET", "6", "the depth differs"},
        {"LD 0|CASE x, y|x: LD 1|y: RET", "3", "the depth differs"},
        {"LD 1|ADD|RET", "3", "underflow: this takes 2 from the int stack, which has 1"},
        {"ALD 0|AGET 1|RET", "3", "there is no register 1: the address stack has 1"},
        {"ALD 0|ALD 0|CALLI r|RET", "4", "takes 1 from the real stack"},
        {"LD 1", "2", "control runs on past the end"},
        {"JMP main", "2", "the target is not an instruction of \"main\""},
        {"x: CALL x|RET", "2", "the target is not a .proc"},
        {"BAL main|RET", "2", "the target is not a .sub"},
        {"ALD 0|BACK", "3", "a .proc returns with RET"},
        {"ALD 0|UNWIND 0", "3", "the target is not in a procedure"},
    }));
    check_complaint(in_main(body), line, cause);
}

TEST_CASE("a need above a stack's registers is an error, which more registers mend") {
    const std::string text = in_main(repeated("RLD 1|", 9) + "RET");
    check_complaint(text, "10",
                    "needs more than 8 real registers; keep values in its frame, or "
                    "raise regstack.real.registers");
    CHECK(complaint_about(text, {.registers = {4, 9, 4}}) == "no error");
    CHECK_THAT(complaint_about(in_main(repeated("LD 1|", 128) + "RET"), {.registers = {256, 8, 8}}),
               Catch::Contains("needs more than 127 int registers"));
}

TEST_CASE("a bad statement is one error, with its line and its cause") {
    const auto [body, line, cause] = GENERATE(values<Cases>({
        {"PUSH 1", "2", "\"push\" is not an instruction"},
        {"ЧA 1", "2", "it mixes Latin and Cyrillic letters"},
        {"\xD7 1", "2", "this is not UTF-8"},
        {"a: LD а", "2", "is not defined; its letters are Cyrillic"},
        {"LD", "2", "LD takes one operand"},
        {"ADD 1", "2", "ADD takes no operand"},
        {"LD 1|INC 128", "3", "128 does not fit the operand, of 8 bits with sign"},
        {"LD 4294967296", "2", "32 bits"},
        {"LD 1/0", "2", "zero"},
        {"LD 'ab'", "2", "a character is one byte"},
        {"LEA \"open", "2", "never closed"},
        {"LEA \"\\q\"", "2", "the escapes are"},
        {"RLD 1e999", "2", "a finite real"},
        {"NEXT", "2", "there is no LOOP"},
        {"LD 1|LD 2|LOOP x|x: HALT", "7", "a LOOP has no NEXT"},
        {"x: LD 1|x: RET", "3", "\"main.x\""},
        {".local i|LDG i", "3", "a cell of a frame has no fixed address"},
        {".local big, 70000", "2", "take the space with ALLOC"},
        {".space 4", "2", "space comes from .local or ALLOC"},
        {".include \"none.sam\"", "2", "none.sam"},
    }));
    check_complaint(in_main(body + "|RET"), line, cause);
}

TEST_CASE("a program of the wrong shape is one error, with its line and its cause") {
    const std::string main = in_main("RET");
    const auto [text, line, cause] = GENERATE_COPY(values<Cases>({
        {"x: .word 1", "1", "has no \".proc main\""},
        {".proc main z|RET|.end", "1", "main takes no arguments"},
        {".proc main|RET", "1", "\"main\" has no .end"},
        {".proc main|.end", "1", "has no instructions"},
        {main + "RET", "4", "must stand between .proc and .end"},
        {main + ".proc f zq|RET|.end", "4", "is not a signature"},
        {main + ".proc f -> zzzz|RET|.end", "4", "the limit is 3 results"},
        {main + ".proc f -> z|RET|.end", "5", "underflow"},
        {main + ".sub s|LD 1|BACK|.end", "6", "BACK must leave just the results"},
        {main + ".sub s|BAL s|BACK|.end", "5", "BAL cannot recurse"},
        {main + ".proc f|.local i|RET|.end|.proc g|LD f.i|RET|.end", "9", "reach it with FRAME"},
        {main + ".byte 1|.word 2", "5", "a label aligns it"},
        {main + ".byte 256", "4", "does not fit in a byte"},
        {main + ".space -1", "4", "cannot be negative"},
        {main + ".space 0x7FFFFFFF", "4", "address"},
    }));
    check_complaint(text, line, cause);
}

TEST_CASE("a damaged program is assembled or refused, and nothing else") {
    const std::string name = GENERATE("nesting", "bal", "array-loop");
    std::string whole = read_file(source_file("firmware/programs/samson/" + name + ".sam"));
    whole = whole.substr(0, whole.find(".include")) + ".proc print_line za|RET|.end";
    whole.erase(0, whole.find('\n'));
    REQUIRE(complaint_about(whole) == "no error");
    std::mt19937 random{1};
    for (int round = 0; round < 300; ++round) {
        std::string text = whole;
        const std::string piece = whole.substr(random() % whole.size(), random() % 24);
        text.replace(random() % text.size(), random() % 24, piece);
        CAPTURE(text);
        CHECK_THAT(complaint_about(text), Catch::Equals("no error") || Catch::StartsWith("t.sam:"));
    }
}
