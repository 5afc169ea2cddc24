#include "callsim/cpu/pdp11/isa/disassembler.hpp"
#include "callsim/testing/environment.hpp"

#include "assembly.hpp"

#include <fmt/format.h>

#include <sstream>

using namespace callsim;
using namespace callsim::testing;
using pdp11::Word;

namespace {

constexpr unsigned batch_size = 8192;

/// Each opcode of a batch has three words of memory to itself.
Word slot_of(unsigned opcode) {
    return static_cast<Word>(opcode % batch_size * 6);
}

std::array<Word, 3> sample_words(unsigned opcode) {
    return {static_cast<Word>(opcode), static_cast<Word>(opcode * 40503 + 1),
            static_cast<Word>(opcode * 30011 + 2)};
}

/// Assembles each text at its opcode's slot; the length must be the disassembler's.
void check_reassembly(const std::map<unsigned, std::string>& texts) {
    std::string source;
    for (const auto& [opcode, text] : texts) {
        source += fmt::format(".={:o}\n{}\n", slot_of(opcode), text);
    }
    const Image image = assemble_text(source).image;
    const Words all = words_in(image);
    REQUIRE(image.lines.size() == texts.size());
    auto line = image.lines.begin();
    auto next = all.begin();
    for (const auto& [opcode, text] : texts) {
        const std::array<Word, 3> words = sample_words(opcode);
        const unsigned length = pdp11::disassemble(slot_of(opcode), words).words;
        const Words made{next, next + static_cast<std::ptrdiff_t>(line++->size / 2)};
        next += std::ssize(made);
        if (made != Words{words.begin(), words.begin() + length}) {
            FAIL(fmt::format("\"{}\" does not assemble to opcode {:06o}", text, opcode));
        }
    }
}

std::map<unsigned, std::string> simh_disassembly(unsigned first) {
    const ScratchFolder folder;
    std::string script;
    std::vector<unsigned> opcodes;
    for (unsigned opcode = first; opcode < first + batch_size; ++opcode) {
        // SIMH has no names for the VM1's console returns, or for setting no flag; and its
        // version 3.8 names the wrong flags for 256 and 276.
        if (pdp11::find_instruction(static_cast<Word>(opcode)) != nullptr && opcode >> 3 != 1 &&
            opcode != 0260 && opcode != 0256 && opcode != 0276) {
            opcodes.push_back(opcode);
            for (unsigned i = 0; i < 3; ++i) {
                script += fmt::format("deposit {:o} {:o}\n", slot_of(opcode) + 2 * i,
                                      sample_words(opcode)[i]);
            }
            script += fmt::format("examine -m {:o}\n", slot_of(opcode));
        }
    }
    std::istringstream output{
        run_program({oracle("pdp11", "simh"), folder.write("script", script + "quit\n")}).out};
    std::map<unsigned, std::string> texts;
    for (std::string line; std::getline(output, line);) {
        if (const std::size_t colon = line.find(":\t"); colon != std::string::npos) {
            const unsigned opcode = opcodes.at(texts.size());
            std::string& text = texts[opcode] = line.substr(colon + 2);
            if (opcode >> 5 == 0240 >> 5) {
                std::ranges::replace(text, ' ', '!'); // SIMH writes CLV!CLC as "CLV CLC"
            }
        }
    }
    REQUIRE(texts.size() == opcodes.size());
    return texts;
}

} // namespace

TEST_CASE("all 65,536 opcodes disassemble to text that assembles to the same words") {
    for (unsigned first = 0; first < 0200000; first += batch_size) {
        std::map<unsigned, std::string> texts;
        for (unsigned opcode = first; opcode < first + batch_size; ++opcode) {
            texts[opcode] = pdp11::disassemble(slot_of(opcode), sample_words(opcode)).text;
        }
        check_reassembly(texts);
    }
}

TEST_CASE("what SIMH calls each VM1 opcode assembles to that opcode") {
    for (unsigned first = 0; first < 0200000; first += batch_size) {
        check_reassembly(simh_disassembly(first));
    }
}

TEST_CASE("the disassembler writes MACRO-11 in octal, with targets as addresses") {
    CHECK(pdp11::disassemble(01000, {012705, 06403, 0}).text == "MOV #6403,R5");
    CHECK(pdp11::disassemble(0770, {06403, 0, 0}).text == "MARK 3");
    CHECK(pdp11::disassemble(01022, {04767, 2, 0}).text == "JSR PC,1030");
    CHECK(pdp11::disassemble(01000, {016767, 2, 2}).text == "MOV 1006,1010");
    CHECK(pdp11::disassemble(01000, {0777, 0, 0}).text == "BR 1000");
    CHECK(pdp11::disassemble(01000, {0243, 0, 0}).text == "CLC!CLV");
    CHECK(pdp11::disassemble(01000, {070001, 0, 0}).text == ".WORD 70001");
}

TEST_CASE("instructions have their other names") {
    CHECK(words_of("BHIS .\nBLO .\nCALL (R1)\nCALLR (R1)\nRETURN\nCCC\nSCC\nEMT") ==
          Words{0103377, 0103777, 04711, 0111, 0207, 0257, 0277, 0104000});
}

TEST_CASE("registers may be numbers, expressions and symbols, even ones defined later") {
    CHECK(words_of("R0=%0\nMOV %1,R0\nMOV (FP)+,%2+1\nRTS 7\nCLR @(R1)\nFP=R4") ==
          Words{010100, 012403, 0207, 05071, 0});
}

TEST_CASE("AMA turns relative operands into absolute ones, but not deferred ones") {
    CHECK(words_of(".ENABL AMA\nCLR 100\nCLR @1010\n.DSABL AMA\nCLR 1014") ==
          Words{05037, 0100, 05077, 0, 05067, 0});
}

TEST_CASE("an instruction that the VM1 lacks assembles, with a warning") {
    const Translation result = assemble_text(" MUL #3,R1\nDIV R2,R0\nASH R1,R2\nFADD R3\nSPL 7");
    CHECK(words_in(result.image) == Words{070127, 3, 071002, 072201, 075003, 0237});
    REQUIRE(result.warnings.size() == 5);
    CHECK(result.warnings[0] ==
          "t.mac:1:2: warning: the K1801VM1 has no MUL, and traps it through vector 10");
}

TEST_CASE("a branch reaches 128 words back and 127 ahead, and SOB 63 back") {
    CHECK(words_of("BR .+2-400\nBR .+2+376\nSOB R1,.+2-176") == Words{0600, 0577, 077177});
    for (const char* text : {"BR .+2-402", "BR .+2+400", "SOB R1,.+2-200", "SOB R1,.+4"}) {
        CHECK_THAT(error_of(text), Catch::Contains("cannot reach"));
    }
}
