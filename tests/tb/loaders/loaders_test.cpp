#include "callsim/loaders/loaders.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/image/formats.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <rapidcheck.h>

#include <map>

using namespace callsim;
using namespace std::string_literals;
using Catch::Contains;

namespace {

using Memory = std::map<std::uint64_t, unsigned>;

/// Without the zeros, with which some formats fill gaps.
Memory memory_of(const Image& image) {
    Memory memory;
    for (const Image::Segment& segment : image.segments) {
        for (std::size_t i = 0; i < segment.bytes.size(); ++i) {
            memory[segment.address + i] = segment.bytes[i];
        }
    }
    std::erase_if(memory, [](const auto& entry) { return entry.second == 0; });
    return memory;
}

Image load(const std::string& name, const std::string& bytes,
           std::optional<std::uint64_t> load_at = {}) {
    const testing::ScratchFolder folder;
    return load_image(folder.write(name, bytes), load_at);
}

Image sample_image() {
    return {.machine = "pdp11",
            .entry = 0,
            .segments = {{01000, {1, 2, 3, 4}}},
            .symbols = {{"GO", 01000, true}, {"SIZE", 4, false}},
            .files = {"a.mac"},
            .lines = {{01000, 4, 0, 7}}};
}

/// Segments that often overlap, each from a line of its own.
Image random_image() {
    Image image;
    image.machine = "pdp11";
    image.files = {"a.mac", "lib/b.mac"};
    for (int count = *rc::gen::inRange(1, 8); count > 0; --count) {
        const auto address = *rc::gen::inRange<std::uint64_t>(0, 600);
        const auto bytes = *rc::gen::nonEmpty<std::vector<std::uint8_t>>();
        image.segments.push_back({address, bytes});
        image.lines.push_back(
            {address, bytes.size(), *rc::gen::inRange(0U, 2U), *rc::gen::inRange(1U, 100'000U)});
    }
    return image;
}

} // namespace

TEST_CASE("every format gives back the memory that was written") {
    CHECK(rc::check([] {
        const Image image = random_image();
        for (const std::string name : {"x.elf", "x.lda", "x.bk", "x.hex", "x.mem"}) {
            RC_ASSERT(memory_of(load(name, encode_image(image, name))) == memory_of(image));
        }
    }));
}

TEST_CASE("ELF gives back the source line of every address") {
    CHECK(rc::check([] {
        const Image image = random_image();
        const Image loaded = load("x", encode_image(image, "x"));
        for (std::uint64_t address = 0; address < 800; ++address) {
            RC_ASSERT(loaded.source_of(address).value_or("") ==
                      image.source_of(address).value_or(""));
        }
    }));
}

TEST_CASE("ELF keeps the machine and the symbols, under any file name") {
    const Image image = load("a.out", encode_image(sample_image(), "x.elf"));
    CHECK(image.machine == "pdp11");
    REQUIRE(image.symbols.size() == 2);
    CHECK((image.symbols[0].name == "GO" && image.symbols[0].value == 01000));
    CHECK((image.symbols[0].is_label && !image.symbols[1].is_label));
}

TEST_CASE("an entry of 0 differs from no entry") {
    const std::string name = GENERATE("x.elf", "x.lda", "x.hex");
    Image image = sample_image();
    CHECK(load(name, encode_image(image, name)).entry == 0U);
    image.entry.reset();
    CHECK_FALSE(load(name, encode_image(image, name)).entry);
}

TEST_CASE("a tape may have a leader, gaps and a trailer, and any of its usual names") {
    const std::string tape = "\0\0\0\1\0\7\0\0\2\x2A\xCC\0\0\1\0\6\0\1\0\xF8\0\0\xFF\x42"s;
    const Image image = load(GENERATE("x.lda", "x.ptap", "X.BIN", "X.BIC"), tape);
    CHECK(memory_of(image) == Memory{{01000, 0x2A}});
    CHECK(image.machine == "pdp11");
    CHECK_FALSE(image.entry);
}

TEST_CASE("a .bin is raw with an address, and else needs a header") {
    const std::string bytes = "\0\2\2\0\7\6"s;
    const Image bk = load("x.bin", bytes);
    CHECK(memory_of(bk) == Memory{{01000, 7}, {01001, 6}});
    CHECK((bk.entry == 01000U && bk.machine == "pdp11"));
    const Image raw = load("x.bin", bytes, 0100);
    CHECK(memory_of(raw) == Memory{{0101, 2}, {0102, 2}, {0104, 7}, {0105, 6}});
    CHECK((raw.entry == 0100U && raw.machine.empty()));
    CHECK_THROWS_WITH(load("x.bin", bytes + "more"), Contains("--load-at"));
}

TEST_CASE("an address for a format that carries its own is an error") {
    const std::string name = GENERATE("x.elf", "x.lda", "x.bk", "x.hex", "x.mem");
    CHECK_THROWS_WITH(load(name, encode_image(sample_image(), name), 0),
                      Contains("its own addresses"));
}

TEST_CASE("Intel HEX has segments and pages, and may come from Windows") {
    const Image image = load("x.hex", "\xEF\xBB\xBF:020000021000EC\r\n:01000100aa54 \r\n\r\n"
                                      ":020000040002F8\r\n:01000100BB43\r\n"
                                      ":0400000310000001E8\r\n:00000001FF\r\n\x1A");
    CHECK(memory_of(image) == Memory{{0x10001, 0xAA}, {0x20001, 0xBB}});
    CHECK(image.entry == 0x10001U);
    Image high;
    high.segments = {{0x1FFFF, {1, 2}}};
    CHECK(memory_of(load("x.hex", encode_image(high, "x.hex"))) == memory_of(high));
}

TEST_CASE("readmemh words are as wide as their digits, with the low byte first") {
    CHECK(memory_of(load("x.vmem", "@2 /* a\ncomment */ 01 02// another")) ==
          Memory{{2, 1}, {3, 2}});
    CHECK(memory_of(load("x.memh", "@2\n0100_0002")) == Memory{{8, 2}, {11, 1}});
    CHECK(memory_of(load("x.mem", "0102", 6)) == Memory{{6, 2}, {7, 1}});
}

TEST_CASE("a corrupt image gets a message that says what is wrong") {
    const auto [name, bytes, message] = GENERATE(table<std::string, std::string, std::string>({
        {"x.lda", "", "x.lda: error: the file is empty"},
        {"x.lda", "\1\0\7\0\0\2\x2A\xCD"s, "wrong checksum"},
        {"x.lda", "\1\0\2\0\0\2\x2A"s, "shorter than its header"},
        {"x.lda", "\1\0\x08\0\xFF\xFF\0\0\xF9"s, "run past 177777"},
        {"x.lda", "\1\0\6\0\1\0\xF8"s, "nothing to load"},
        {"x.bk", "\0\2\xFF\xFF\1"s, "announces 65535 bytes, but 1"},
        {"x.hex", "\n:01000100AA55", "x.hex:2: error: the record has a wrong checksum"},
        {"x.hex", ":00000001FF\n:01000100AA54", "more records follow"},
        {"x.mem", "0001\n2", "x.mem:2: error: \"2\" leaves the word size in doubt"},
        {"x.mem", "xxgx", "not a hexadecimal number"},
        {"x.mem", "00 /* open", "never closed"},
        {"x.elf", "text", "not an ELF file"},
        {"x.txt", "text", "not an image format"},
    }));
    CHECK_THROWS_WITH(load(name, bytes), Contains(message));
}

TEST_CASE("an image that is cut short anywhere is refused") {
    const std::string name = GENERATE("x.elf", "x.lda", "x.bk", "x.hex");
    const std::string whole = encode_image(sample_image(), name);
    for (std::size_t size = 0; size < whole.size() - (name == "x.hex" ? 1 : 0); ++size) {
        CAPTURE(name, size);
        CHECK_THROWS_AS(load(name, whole.substr(0, size)), InputError);
    }
}

TEST_CASE("no damaged byte of an ELF file makes an image larger than the file") {
    const std::string whole = encode_image(sample_image(), "x");
    std::size_t refused = 0;
    for (std::size_t at = 0; at < whole.size(); ++at) {
        std::string damaged = whole;
        damaged[at] = static_cast<char>(~damaged[at]);
        try {
            const Image image = load("x", damaged);
            CHECK(image.segments.at(0).bytes.size() <= whole.size());
        } catch (const InputError&) {
            ++refused;
        }
    }
    CHECK(refused > 0);
}
