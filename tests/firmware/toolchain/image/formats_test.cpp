#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/image/formats.hpp"

using namespace callsim;
using namespace std::string_literals;
using Catch::Contains;

namespace {

/// Two bytes at 1000, of which the second is patched, and one at 1005.
Image patched_image() {
    return {.machine = "pdp11",
            .entry = 01000,
            .segments = {{01005, {0x33}}, {01000, {0x11, 0xEE}}, {01001, {0x22}}},
            .symbols = {{"GO", 01000, true}, {"SIZE", 7, false}},
            .files = {"main.mac", "lib/patch.mac"},
            .lines = {{01005, 1, 0, 300}, {01000, 2, 0, 4}, {01001, 1, 1, 9}}};
}

} // namespace

TEST_CASE("each simple format has the bytes that its definition asks for") {
    const Image image = patched_image();
    CHECK(encode_image(image, "x.bin") == "\x11\x22\0\0\0\x33"s);
    CHECK(encode_image(image, "x.BK") == "\0\2\6\0\x11\x22\0\0\0\x33"s);
    CHECK(encode_image(image, "x.lda") == "\1\0\x08\0\0\2\x11\x22\xC2"
                                          "\1\0\7\0\5\2\x33\xBE"
                                          "\1\0\6\0\0\2\xF7"s);
    CHECK(encode_image(image, "x.hex") ==
          ":020200001122C9\n:0102050033C5\n:0400000500000200F5\n:00000001FF\n");
    CHECK_THAT(encode_image(image, "x.mem"), Catch::EndsWith("\n@100\n2211\n@102\n3300\n"));
}

TEST_CASE("binutils find the machine, the symbols and the source lines in our ELF") {
    const testing::ScratchFolder folder;
    const std::string file = folder.write("x", encode_image(patched_image(), "x"));
    const testing::Outcome dump =
        testing::run_program({testing::oracle("readelf", "binutils"), "-aw", file});
    CHECK(dump.err.empty());
    CHECK_THAT(dump.out, Contains("PDP-11") && Contains("ABS SIZE"));
    CHECK(testing::run_program(
              {testing::oracle("addr2line", "binutils"), "-f", "-e", file, "200", "201", "205"})
              .out.starts_with("GO\nmain.mac:4\nGO\nlib/patch.mac:9\n??\nmain.mac:300"));
}

TEST_CASE("a format that is unknown, or cannot hold the image, is refused") {
    Image image = patched_image();
    CHECK_THROWS_WITH(encode_image(image, "x.dll"), Contains("x.dll: error") && Contains(".lda"));
    image.segments.push_back({std::uint64_t{1} << 32, {1}});
    CHECK_THROWS_WITH(encode_image(image, "x.lda"), Contains("64 KiB"));
    CHECK_THROWS_WITH(encode_image(image, "x.bin"), Contains("too far apart"));
    CHECK_THROWS_WITH(encode_image(image, "x.hex"), Contains("32-bit"));
    CHECK_THROWS_WITH(encode_image(image, "x.elf"), Contains("too large"));
    CHECK_THROWS_WITH(encode_image({}, "x.bk"), Contains("from 1 to"));
}
