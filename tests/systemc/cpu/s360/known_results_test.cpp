// Cases that other emulators got wrong, or easily could.

#include "callsim/testing/catch.hpp"

#include "storage.hpp"

#include <sstream>

namespace callsim::s360 {
namespace {

/// `before` and `after` are lists of rN=WORD, ADDRESS=BYTES and cc=N, in hex.
struct KnownCase {
    const char* name;
    const char* code;
    const char* before;
    const char* after;
};

// clang-format off
const std::vector<KnownCase> known_cases = {
    {"R1", "90ECD00C", "rD=1000 rE=10E rF=10F r0=100 r1=101 rC=10C",
     "1008=000000000000010E0000010F0000010000000101 1044=0000010C00000000"},
    {"R2", "98E1D000", "rD=1000 1000=0000000100000002000000030000000400000005", "rE=1 rF=2 r0=3 r1=4 r2=0"},
    {"R3", "9833D000", "rD=1000 1000=0000000100000002", "r3=1 r4=0"},
    {"R4", "05EE 41300001", "rE=406", "rE=40000402 r3=0"},
    {"R5", "05C0 41300001", "r0=600", "rC=40000402 r3=1"},
    {"R6", "0630 0640", "r0=600 r3=5", "r3=4 r4=FFFFFFFF"},
    {"R7", "07F0 41300001", "r0=600", "r3=1"},
    {"R8", "41300008 58400800 1850", "r0=1000 800=00000011 1800=00000022", "r3=8 r4=11 r5=1000"},
    {"R9", "41304000 41506001", "r4=FF123456 r5=9 r6=00FFFFFF", "r3=00123456 r5=0"},
    {"R10", "0410 0530 45400408", "r1=2A000000", "r3=6A000404 r4=AA000408"},
    {"R11", "07FE 41300001 58405000", "rE=AA000406 r5=FF001000 1000=00000007", "r3=0 r4=7"},
    {"R12", "44100800", "r1=102 r2=1000 800=D20020102000 1000=C1C2C3C4", "1010=C1C2C300 800=D20020102000"},
    {"R13", "44000800", "r0=2 r2=1000 800=D20020102000 1000=C1C2C3C4", "1010=C1000000"},
    {"R14", "44100800", "r1=14 r4=2C r5=37 800=1831", "r3=37"},
    {"R15", "44000800", "800=44000804", "28=0000000380000404"},
    {"R16", "82000800 0A07", "800=00000000E0000404", "20=0000000760000406"},
    {"overflow under EX", "0410 44000800", "r1=08000000 r3=7FFFFFFF 800=1A33", "28=00000008B8000406"},
    {"S1", "8F200001", "r2=40000000", "r2=0 r3=0 cc=3"},
    {"S2", "8F200001", "r3=80000000", "r2=1 r3=0 cc=2"},
    {"S3", "8F200001", "r2=FFFFFFFF r3=1", "r2=FFFFFFFE r3=2 cc=1"},
    {"S4", "8E200001", "r3=1", "r2=0 r3=0 cc=0"},
    {"S5", "8E200020", "r2=FFFFFFFB r3=1", "r2=FFFFFFFF r3=FFFFFFFB cc=1"},
    {"S6", "8B20001F", "r2=FFFFFFFF", "r2=80000000 cc=1"},
    {"S7", "8B200020", "r2=FFFFFFFF", "r2=80000000 cc=3"},
    {"S8", "89200020 88300021 8A400028 89500041", "r2=1 r3=FFFFFFFF r4=80000000 r5=1", "r2=0 r3=0 r4=FFFFFFFF r5=2"},
    {"D1", "58302002", "r2=1000", "28=0000000680000404"},
    {"D2", "BF3F2000", "r2=1000", "28=0000000180000404"},
    {"D3", "0D30", "", "28=0000000140000402"},
    {"D4", "07F2", "r2=601", "28=0000000640000603"},
};
// clang-format on

std::vector<std::pair<std::string, std::string>> assignments_in(const char* list) {
    std::vector<std::pair<std::string, std::string>> all;
    std::istringstream words{list};
    for (std::string name, value; std::getline(words >> std::ws, name, '=') >> value;) {
        all.emplace_back(name, value);
    }
    return all;
}

Word hex(const std::string& digits) {
    return static_cast<Word>(std::stoul(digits, nullptr, 16));
}

TEST_CASE("each run-time case with a known answer gives it") {
    const KnownCase known = GENERATE(from_range(known_cases));
    INFO(known.name);
    Storage storage{0x2000};
    storage.put_hex(0x60, "00020000 00000000 00020000 00000000");
    storage.put_hex(storage.put_hex(0x400, known.code), "0A00");
    std::array<Word, 16> registers{};
    for (const auto& [name, value] : assignments_in(known.before)) {
        if (name[0] == 'r') {
            registers.at(hex(name.substr(1))) = hex(value);
        } else {
            storage.put_hex(hex(name), value);
        }
    }
    testing::Run run{storage.program(0x400)};
    Processor& cpu = run.simulation().processor();
    for (unsigned number = 0; number < registers.size(); ++number) {
        cpu.write_register(number, registers[number]);
    }
    REQUIRE(run.until(1000).stop().reason == Stop::Reason::halt);
    storage.read_from(run.simulation().board());
    for (const auto& [name, value] : assignments_in(known.after)) {
        INFO(name << " = " << value);
        if (name[0] == 'r') {
            CHECK(cpu.read_register(hex(name.substr(1))) == hex(value));
        } else if (name == "cc") {
            CHECK((storage.get(0x24) >> 28 & 3) == hex(value));
        } else {
            Storage expected = storage;
            expected.put_hex(hex(name), value);
            CHECK((expected.bytes == storage.bytes));
        }
    }
}

} // namespace
} // namespace callsim::s360
