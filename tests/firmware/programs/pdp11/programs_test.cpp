#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/image/formats.hpp"

#include "../../toolchain/pdp11/assembly.hpp"

#include <fmt/format.h>

using namespace callsim;
using namespace callsim::testing;
using Catch::Contains;

namespace {

Image program(const std::string& name, const FileReader& read = read_file) {
    Translation result = pdp11::assemble(source_file("firmware/programs/pdp11/" + name), read);
    CHECK(result.warnings.empty());
    return result.image;
}

/// A failed check takes vector 20, which is empty, and so meets the HALT at address 0.
constexpr const char* failed_check = "HALT instruction, PC: 000002";

std::string run_in_simh(const Image& image, const std::string& afterwards = "") {
    const ScratchFolder folder;
    const std::string tape = folder.write("p.lda", encode_image(image, "p.lda"));
    const std::string script =
        fmt::format("set cpu 11/03\nload {}\nstep 200000\n{}\nquit\n", tape, afterwards);
    return run_program({oracle("pdp11", "simh"), folder.write("script", script)}).out;
}

Words joined(std::initializer_list<Words> parts) {
    Words all;
    for (const Words& part : parts) {
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

} // namespace

TEST_CASE("each program passes its own checks under SIMH") {
    const std::string name =
        GENERATE("mark-jmp.mac", "mark-rts.mac", "jsr.mac", "recursion.mac", "coroutines.mac",
                 "printf-mark-jmp.mac", "printf-mark-rts.mac");
    CAPTURE(name);
    const Image image = program(name);
    CHECK_THAT(run_in_simh(image),
               Contains(fmt::format("HALT instruction, PC: {:06o}", value_of(image, "DONE") + 2)));
}

TEST_CASE("a program with a planted mistake fails its checks") {
    const auto [name, right, wrong] = GENERATE(table<std::string, std::string, std::string>({
        {"mark-jmp.mac", "MOV     #MARK+3", "MOV     #MARK+2"},
        {"mark-rts.mac", "RTS     R5", "RTS     PC"},
        {"jsr.mac", "#6,SP", "#4,SP"},
        {"recursion.mac", "6(SP),-(SP)", "#2,-(SP)"},
        {"coroutines.mac", "ADD     #2,R2", "ADD     #3,R2"},
        {"printf-mark-jmp.mac", "BLE     2$", "BLT     2$"},
        {"benchmark.mac", "BLOS    3$", "BHIS    3$"},
    }));
    CAPTURE(name);
    const Image image =
        program(name, [from = right, to = wrong](const std::filesystem::path& path) {
            std::string text = read_file(path);
            const std::size_t at = text.find(from);
            return at == std::string::npos ? text : text.replace(at, from.size(), to);
        });
    CHECK_THAT(run_in_simh(image), Contains(failed_check));
}

TEST_CASE("printf prints the same in both sequences") {
    CHECK_THAT(run_in_simh(program(GENERATE("printf-mark-jmp.mac", "printf-mark-rts.mac"))),
               Contains("Hello from MARK\r\n2 + -44 = -42\r\nMARK 3 is 6403, 100% sure!\r\n"
                        "given -32768, missing ?\r\n"));
}

TEST_CASE("the benchmark goes round without end") {
    const Image image = program("benchmark.mac");
    const std::uint64_t rounds = value_of(image, "ROUNDS");
    CHECK_THAT(run_in_simh(image, fmt::format("examine >10 {:o}", rounds)),
               Contains("Step expired") && Contains(fmt::format("\n{:o}:\t", rounds)));
}

TEST_CASE("the timed programs are the words that were timed on the reference model") {
    const Words start{012706, 01000, 012705, 055555};
    const Words arguments{012746, 1, 012746, 2, 012746, 3};
    CHECK(words_in(program("timed/mark-jmp.mac")) ==
          joined({start, {010546}, arguments, {012705, 06403, 04567, 2, 0, 011600, 0116}}));
    CHECK(words_in(program("timed/mark-rts.mac")) ==
          joined({start, {010546}, arguments, {012746, 06403, 010605, 04767, 2, 0, 011500, 0205}}));
    CHECK(words_in(program("timed/jsr.mac")) ==
          joined({start, arguments, {04767, 6, 062706, 6, 0, 011600, 0207}}));
}
