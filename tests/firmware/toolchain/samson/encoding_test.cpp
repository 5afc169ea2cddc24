#include "callsim/cpu/samson/isa/disassembler.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/image/flatten.hpp"

#include "source.hpp"

#include <cstring>
#include <span>
#include <sstream>

using namespace callsim;
using namespace callsim::samson;
using namespace callsim::testing;
using Catch::Contains;

namespace {

using Bytes = std::vector<std::uint8_t>;

Bytes bytes_from(const Image& image, const std::string& label, std::size_t count) {
    const auto symbol = std::ranges::find(image.symbols, label, &Image::Symbol::name);
    REQUIRE(symbol != image.symbols.end());
    Bytes bytes(count);
    for (const Image::Segment& segment : flatten(image).segments) {
        for (std::size_t index = 0; index < count; ++index) {
            const std::uint64_t offset = symbol->value + index - segment.address;
            bytes[index] = offset < segment.bytes.size() ? segment.bytes[offset] : bytes[index];
        }
    }
    return bytes;
}

std::uint64_t line_at(const Bytes& bytes, std::size_t offset) {
    std::uint64_t line = 0;
    std::memcpy(&line, &bytes[offset], sizeof line);
    return line;
}

Header header_of(const std::string& text, const std::string& name) {
    return Header::from(line_at(bytes_from(assemble_sam(text).image, name, line_bytes), 0));
}

Bytes code_of(const std::string& text) {
    return bytes_from(assemble_sam(text).image, "main", 128);
}

/// The documentation's table row that has the mnemonic in its first cell.
std::string row_for(std::string_view mnemonic) {
    std::istringstream page{read_file(source_file("docs/samson-instructions.md"))};
    for (std::string row; std::getline(page, row);) {
        const std::string cell = row.substr(0, row.find('|', 1));
        for (const char* end : {"`", " "}) {
            if (row.starts_with('|') && cell.find("`" + std::string{mnemonic} + end) != cell.npos) {
                return row;
            }
        }
    }
    return {};
}

} // namespace

TEST_CASE("a statement takes its shortest encoding, and disassembles to what it means") {
    const auto [statement, meaning, length] = GENERATE(table<std::string, std::string, unsigned>({
        {"LD 0", "LDC 0", 1},
        {"LD -128", "LDC -128", 2},
        {"LD 128", "LDC 128", 5},
        {"LD 0xFFFFFFFF", "LDC -1", 2},
        {"LD -2147483648", "LDC -2147483648", 5},
        {"LD 2 + 3*(0o10 - 'b' + 'a') & 0x1E", "LDC 22", 2},
        {"LD later", "LDC 7", 2},
        {"LD cell", "LDL 20", 3},
        {"ST global + 4", "STG 0x124", 4},
        {"RLD -2.5e3", "RLDC -2500", 9},
        {"RLD .5", "RLDC 0.5", 9},
        {"RLD +2", "RLDC 2", 9},
        {"RST wide", "RSTL 24", 3},
        {"LEA cell + 4", "LEAL 24", 3},
        {"LEA global", "ALDC 0x120", 4},
        {"ALD 0", "ALDC 0", 1},
        {"ARRAY cell", "ALDL 20", 3},
        {"ARRAY global", "ALDC 0x120", 4},
        {"LDI 0", "LDI", 1},
        {"LDI main.wide", "LDI 24", 3},
        {"IDXR 0, 256", "IDXR 0, 256", 6},
        {"CHK -1, 255", "CHK -1, 255", 3},
        {"CHK 0, 256", "CHK 0, 256", 9},
    }));
    CAPTURE(statement);
    const Image image =
        assemble_sam(in_main(".local cell|.local wide, 8|LD 1|RLD 1|ALD 0|" + statement + "|HALT") +
                     "global: .space 8|later = 7")
            .image;
    constexpr std::size_t at = line_bytes + 2 + 9 + 1;
    const Bytes bytes = bytes_from(image, "main", 64);
    CHECK(disassemble(bytes[at], line_at(bytes, at + 1)) == meaning);
    CHECK(encoding_of(bytes[at]).length == length);
}

TEST_CASE("the outline's Cyrillic loop, with its remarks, is the same code as its Latin form") {
    const Bytes latin = code_of(in_main("LD 1|LD n|LOOP|LEA a|IDXR 1, 4|LD 0|STI|NEXT|RET") +
                                "n: .word 3|a: .space 16");
    CHECK(code_of(in_main("Ч 1      load 1|Ч N      load N|ЦК М8    loop head: test, and leave|"
                          "ЧА а\tload the array's address|инд1Р    index it|Ч0       load 0|"
                          "П@       store|кц       loop end|м8: RET") +
                  "n: .word 3|А: .space 16") == latin);
}

TEST_CASE("a source gives the same code however it was typed or saved") {
    const std::string text =
        GENERATE(as<std::string>{}, "\uFEFF.proc main|LD 1|x: JNZ x2|x2: RET|.end",
                 ".proc main\r|LD 1\r|JNZ x\r|x: RET\r|.end\r|\x1A",
                 "||\t.PROC\tMain ; \xEF\xF0\xE8|  ld\t1 |Jnz X||x:|ret|.End");
    CHECK(code_of(text) == code_of(in_main("LD 1|JNZ x|x: RET")));
}

TEST_CASE("a procedure's need is its deepest path, with its arguments and its callees' results") {
    const std::string text = in_main("LD 1|LD 2|ALD 0|CALL f|RET") +
                             ".proc f zza -> rrr|JZ deep|RLD 1|RLD 1|RLD 1|RET|"
                             "deep: LD 1|LD 2|LD 3|LD 4|HALT|.end";
    CHECK(header_of(text, "f").arguments == Depths{2, 0, 1});
    CHECK(header_of(text, "f").need == Depths{5, 3, 1});
    CHECK(header_of(text, "main").need == Depths{2, 3, 1});
    CHECK_THAT(assemble_sam(text).listing, Contains("; f needs z=5 r=3 a=1"));
}

TEST_CASE("a subroutine's registers and return address count in its caller's need") {
    const std::string text = in_main("LD 1|LD 2|BAL outer|RET") +
                             ".sub outer z -> z|BAL inner|BACK|.end|"
                             ".sub inner z -> z|LD 1|LD 2|ADD|ADD|BACK|.end";
    CHECK(header_of(text, "main").need == Depths{4, 0, 2});
}

TEST_CASE("a frame's static part holds the links and the cells, and not the arrays") {
    CHECK(header_of(in_main("LD 4000|ALLOC|RET"), "main").frame_bytes == 24);
    CHECK(header_of(in_main(".local i|.local c, 1|.local x, 8|RET"), "main").frame_bytes == 40);
}

TEST_CASE("data lies little-endian, and a label aligns it") {
    const Image image =
        assemble_sam(in_main("RET") + R"(a: .byte "x\n", -1|b: .word 0x01020304, -2|.real 1)")
            .image;
    CHECK(bytes_from(image, "a", 24) == Bytes{'x', '\n', 255, 0,   0, 0, 0, 0, 4, 3, 2,    1,
                                              254, 255,  255, 255, 0, 0, 0, 0, 0, 0, 0xF0, 0x3F});
}

TEST_CASE("the reference page has every instruction, with what it pops and pushes") {
    for (const Encoding& encoding : std::span{encodings}.subspan(1)) {
        CAPTURE(encoding.mnemonic);
        CHECK(&encoding_of(encoding.opcode) == &encoding);
        const std::string row = row_for(encoding.mnemonic);
        REQUIRE(!row.empty());
        if (const std::size_t start = row.find('|', 1) + 3; row[start - 1] == '`') {
            const std::string effect = row.substr(start, row.find('`', start) - start);
            CHECK(depths_of(effect.substr(0, effect.find('>'))) == encoding.pops);
            CHECK(depths_of(effect.substr(effect.find('>') + 1)) == encoding.pushes);
        }
    }
}
