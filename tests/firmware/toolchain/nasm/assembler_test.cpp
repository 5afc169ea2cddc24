#include "callsim/testing/catch.hpp"
#include "callsim/toolchain/nasm/assembler.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/products.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <cstdlib>
#include <map>

namespace callsim::nasm {
namespace {

using Catch::Contains;
using Catch::StartsWith;
using Bytes = std::vector<std::uint8_t>;
using Files = std::map<std::string, std::string>;

FileReader reader(const Files& files) {
    return [files](const std::filesystem::path& path) {
        if (!files.contains(path)) {
            throw InputError{path.string() + ": error: cannot read"};
        }
        return files.at(path);
    };
}

Translation flat(const std::string& source, Files others = {}) {
    others["my work/a.asm"] = source;
    return assemble_8086("my work/a.asm", 0x10000, reader(others));
}

std::uint64_t value_of(const Image& image, const std::string& name) {
    const auto symbol = std::ranges::find(image.symbols, name, &Image::Symbol::name);
    REQUIRE(symbol != image.symbols.end());
    return symbol->value;
}

TEST_CASE("a flat binary has its symbols and source lines, across sections, macros and files") {
    const Translation made = flat(
        "org 100h\n"
        "%macro twice 1\n%1\n%1\n%endmacro\n"
        "count equ 5\n"
        "section .data\n"
        "text: db 'hi'\n"
        "section .text\n"
        "start: twice nop\n"
        "%include \"lib/b`.inc\"\n"
        ".end: int 20h\n",
        {{"my work/lib/b`.inc", "\nf: ret\nincbin '../c.bin'"}, {"my work/c.bin", {"\0\r\n", 3}}});
    const Image& image = made.image;
    CHECK(image.entry == 0x10100);
    CHECK(image.segments.at(0).bytes == Bytes{0x90, 0x90, 0xC3, 0, 13, 10, 0xCD, 0x20, 'h', 'i'});
    CHECK(value_of(image, "count") == 5);
    CHECK(value_of(image, "f.end") == 0x10106);
    CHECK(value_of(image, "text") == 0x10108);
    CHECK(image.source_of(0x10101) == "my work/a.asm:10");
    CHECK(image.source_of(0x10102) == "my work/lib/b`.inc:2");
    CHECK(image.source_of(0x10107) == "my work/a.asm:12");
    CHECK(image.source_of(0x10109) == "my work/a.asm:8");
    CHECK(!image.source_of(0x1010A));
    CHECK_THAT(made.listing, Contains("CD20") && !Contains("%line"));
}

TEST_CASE("a compiler's own line directives name its source") {
    const Image image = flat("%line 7+0 \"p.pas\"\nnop\nnop\n%line 9+0 \"p.pas\"\nret\n").image;
    CHECK(image.source_of(0x10001) == "p.pas:7");
    CHECK(image.source_of(0x10002) == "p.pas:9");
}

TEST_CASE("source as editors save it gives the same bytes") {
    CHECK(flat("\xEF\xBB\xBF\tNOP ; \xEF\xF0\r\n\r\n%INCLUDE 'b'\r\n\x1A", {{"my work/b", "ret\r"}})
              .image.segments.at(0)
              .bytes == Bytes{0x90, 0xC3});
}

TEST_CASE("errors and warnings name the user's file and line") {
    CHECK_THROWS_WITH(flat("nop\njmp nowhere"), StartsWith("my work/a.asm:2: error:"));
    CHECK_THROWS_WITH(flat("%include 'b'", {{"my work/b", "\n\npush 1"}}),
                      StartsWith("my work/b:3: error: no instruction for this cpu level"));
    CHECK_THROWS_WITH(flat("\n%include 'b'"),
                      "my work/a.asm:2: fatal: cannot include my work/b: cannot read");
    CHECK_THAT(flat("%if 0\n%include 'b'\n%endif\ndb 300").warnings.at(0),
               StartsWith("my work/a.asm:4: warning:"));
    CHECK_THROWS_WITH(flat("; nothing"), Contains("no code"));
}

TEST_CASE("runaway sources are refused") {
    CHECK_THROWS_WITH(flat("%include 'a.asm'"), StartsWith("my work/a.asm"));
    CHECK_THROWS_WITH(flat("db 1\nresb 2000000"), Contains("limit of 1 MiB"));
}

TEST_CASE("a listing may be larger than an input") {
    const std::string source = "%rep 2000\ndb '" + std::string(8000, 'x') + "'\n%endrep";
    CHECK(assemble_object("a.asm", ElfClass::elf32, reader({{"a.asm", source}})).listing.size() >
          max_input_bytes);
}

TEST_CASE("a tool's product past its limit is refused by the name of its source") {
    const ScratchFolder folder;
    std::filesystem::resize_file(folder.write("listing", ""), max_product_bytes + 1);
    CHECK_THROWS_WITH(read_product(folder / "listing", "a.asm"),
                      "a.asm: error: the listing made from it is larger than the limit of 256 MiB");
    CHECK_THROWS_AS(read_product(folder / "absent", "a.asm"), InputError);
}

TEST_CASE("a missing nasm is named with its package") {
    setenv("PATH", "", 1);
    CHECK_THROWS_WITH(flat("nop"), Contains("Debian package nasm"));
}

TEST_CASE("a Linux program is linked at either width") {
    const auto link = [](const std::string& source, ElfClass elf_class) {
        std::string executable;
        assemble_executable("a.asm", elf_class, reader({{"a.asm", source}}),
                            [&](std::string bytes) {
                                executable = std::move(bytes);
                                return Image{};
                            });
        return executable;
    };
    CHECK_THAT(link("global _start\n_start: ret", ElfClass::elf32), StartsWith("\177ELF\1"));
    CHECK_THAT(link("global _start\n_start: ret", ElfClass::elf64),
               StartsWith("\177ELF\2") && Contains(".debug_line"));
    CHECK_THROWS_WITH(link("main: ret", ElfClass::elf64), Contains("global _start"));
    CHECK_THROWS_WITH(link("global _start\nextern puts\n_start: call puts", ElfClass::elf32),
                      Contains("a.asm:3") && Contains("puts"));
}

} // namespace
} // namespace callsim::nasm
