// Instructions that emulators have got wrong. Each result was confirmed on a real processor.

#include "callsim/testing/catch.hpp"

#include "programs.hpp"

#include <sstream>

namespace callsim::x86 {
namespace {

/// Numbers are hexadecimal. The code is at 10000, and SP starts at 38000. A fact is "sp=v" for a
/// register, "[a]=v,w" for stack slots from an address upwards, or "[a/2]=v" for another size.
struct KnownCase {
    const char* bytes;
    const char* before;
    const char* after_32; ///< null where the width does not have the instruction
    const char* after_64;
};

// clang-format off
constexpr KnownCase known_cases[] = {
    {"C2 00 80", "[38000]=10100", "ip=10100 sp=40004", "ip=10100 sp=40008"},
    {"C2 FF FF", "[38000]=10100", "ip=10100 sp=48003", "ip=10100 sp=48007"},
    {"54", "", "sp=37FFC [37FFC]=38000", "sp=37FF8 [37FF8]=38000"},
    {"FF F4", "", "sp=37FFC [37FFC]=38000", "sp=37FF8 [37FF8]=38000"},
    {"5C", "[38000]=39000", "sp=39000", "sp=39000"},
    {"8F C4", "[38000]=39000", "sp=39000", "sp=39000"},
    {"8F 04 24", "[38000]=11223344", "sp=38004 [38004]=11223344", "sp=38008 [38008]=11223344"},
    {"FF 34 24", "[38000]=11223344", "sp=37FFC [37FFC]=11223344", "sp=37FF8 [37FF8]=11223344"},
    {"FF 14 24", "[38000]=10100", "ip=10100 sp=37FFC [37FFC]=10003", "ip=10100 sp=37FF8 [37FF8]=10003"},
    {"FF 54 24 FC", "[37FFC]=10100", "ip=10100 sp=37FFC [37FFC]=10004", nullptr},
    {"FF 54 24 F8", "[37FF8]=10100", nullptr, "ip=10100 sp=37FF8 [37FF8]=10004"},
    {"6A 80", "", "sp=37FFC [37FFC]=FFFFFF80", "sp=37FF8 [37FF8]=FFFFFFFFFFFFFF80"},
    {"68 00 00 00 80", "", "sp=37FFC [37FFC]=80000000", "sp=37FF8 [37FF8]=FFFFFFFF80000000"},
    {"66 50", "ax=11223344", "sp=37FFE [37FFE/2]=3344", "sp=37FFE [37FFE/2]=3344"},
    {"66 6A 80", "", "sp=37FFE [37FFE/2]=FF80", "sp=37FFE [37FFE/2]=FF80"},
    {"66 68 34 12", "", "sp=37FFE [37FFE/2]=1234", "sp=37FFE [37FFE/2]=1234"},
    {"66 58", "ax=11223344 [38000/2]=ABCD", "ax=1122ABCD sp=38002", "ax=1122ABCD sp=38002"},
    {"C9", "bp=38100 [38100]=38200", "sp=38104 bp=38200", "sp=38108 bp=38200"},

    {"C8 10 00 00", "bp=38100", "bp=37FFC sp=37FEC [37FFC]=38100", "bp=37FF8 sp=37FE8 [37FF8]=38100"},
    {"C8 10 00 01", "bp=38100", "bp=37FFC sp=37FE8 [37FF8]=37FFC,38100", "bp=37FF8 sp=37FE0 [37FF0]=37FF8,38100"},
    {"C8 10 00 21", "bp=38100", "bp=37FFC sp=37FE8 [37FF8]=37FFC,38100", "bp=37FF8 sp=37FE0 [37FF0]=37FF8,38100"},
    {"C8 10 00 03", "bp=38100 [380F8]=2222,1111", "bp=37FFC sp=37FE0 [37FF0]=37FFC,2222,1111,38100", nullptr},
    {"C8 10 00 03", "bp=38100 [380F0]=2222,1111", nullptr, "bp=37FF8 sp=37FD0 [37FE0]=37FF8,2222,1111,38100"},

    {"9A 00 01 01 00 23 00", "", "ip=10100 sp=37FF8 [37FF8]=10007,23", nullptr},
    {"CA 08 00", "[38000]=10100,23", "ip=10100 sp=38010", nullptr},
    {"CA 00 80", "[38000]=10100,23", "ip=10100 sp=40008", nullptr},
    {"FF 1B", "bx=39000 [39000/4]=10100,33", nullptr, "ip=10100 sp=37FF8 [37FF8/4]=10002,33"},
    {"CA 08 00", "[38000/4]=10100,33", nullptr, "ip=10100 sp=38010"},
    {"48 CA 08 00", "[38000]=10100,33", nullptr, "ip=10100 sp=38018"},
};
// clang-format on

constexpr Address code_address = 0x10000;
constexpr Range watched{0x37000, 0x3000};

/// The general registers, the instruction pointer, and the memory around the stack.
struct Facts {
    std::map<std::string, Word> registers;
    std::vector<std::uint8_t> memory = std::vector<std::uint8_t>(watched.size);

    void learn(const std::string& text, Mode mode) {
        std::istringstream facts{text};
        for (std::string place, values;
             std::getline(facts >> std::ws, place, '=') && facts >> values;) {
            if (place.front() != '[') {
                registers.at(place) = std::stoull(values, nullptr, 16);
                continue;
            }
            const std::size_t slash = place.find('/');
            const unsigned size =
                slash == std::string::npos ? bytes_of(mode) : place[slash + 1] - '0';
            Address at = std::stoull(place.substr(1), nullptr, 16);
            std::istringstream list{values};
            for (Word value = 0; list >> std::hex >> value; list.ignore(), at += size) {
                std::memcpy(&memory.at(at - watched.start), &value, size);
            }
        }
    }
};

std::string short_name(std::string_view name) {
    return std::string{name.substr(1)};
}

Facts facts_of(Simulation& simulation) {
    const Processor& cpu = simulation.processor();
    Facts facts;
    for (std::size_t index = 0; index < cpu.register_names().size(); ++index) {
        facts.registers[short_name(cpu.register_names()[index])] = cpu.read_register(index);
    }
    simulation.board().peek(watched.start, facts.memory);
    return facts;
}

void check_known_case(const KnownCase& known, Mode mode, const char* after) {
    INFO(machine_for(mode) << ": " << known.bytes);
    std::vector<std::uint8_t> code;
    std::istringstream bytes{known.bytes};
    for (unsigned byte = 0; bytes >> std::hex >> byte;) {
        code.push_back(static_cast<std::uint8_t>(byte));
    }
    Run run{from_bytes(mode, code_address, code)};
    Processor& cpu = run.simulation().processor();
    Facts expected = facts_of(run.simulation());
    expected.learn(std::string{"sp=38000 "} + known.before, mode);
    for (std::size_t index = 0; index < cpu.register_names().size(); ++index) {
        cpu.write_register(index, expected.registers[short_name(cpu.register_names()[index])]);
    }
    run.simulation().board().poke(watched.start, expected.memory);

    std::optional<Facts> found;
    cpu.retired.listen(
        [&](const Retirement&) { found = found.value_or(facts_of(run.simulation())); });
    run.until(100);
    expected.registers["ip"] += code.size();
    expected.learn(after, mode);
    REQUIRE(found);
    CHECK(found->registers == expected.registers);
    CHECK((found->memory == expected.memory));
}

} // namespace

TEST_CASE("awkward stack and call instructions do what a real processor does") {
    for (const KnownCase& known : known_cases) {
        for (const auto& [mode, after] :
             {std::pair{Mode::x32, known.after_32}, {Mode::x64, known.after_64}}) {
            if (after != nullptr) {
                check_known_case(known, mode, after);
            }
        }
    }
}

} // namespace callsim::x86
