#include "callsim/run/statistics.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"

#include "programs.hpp"

#include <Zydis/Zydis.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>
#include <set>

namespace callsim::x86 {
namespace {

/// Random bytes that Zydis takes for x87, SSE or SSE2 without MMX. Each names memory by ESI alone,
/// and of the general registers only EAX.
class RandomFloats {
public:
    std::set<ZydisMnemonic> mnemonics;

    RandomFloats(Mode mode, unsigned seed) : mode_{mode}, random_{seed} {}

    std::vector<std::uint8_t> next() {
        while (true) {
            std::vector<std::uint8_t> bytes = candidate();
            ZydisDisassembledInstruction decoded;
            if (ZYAN_SUCCESS(ZydisDisassembleIntel(mode_ == Mode::x64
                                                       ? ZYDIS_MACHINE_MODE_LONG_64
                                                       : ZYDIS_MACHINE_MODE_LONG_COMPAT_32,
                                                   0, bytes.data(), bytes.size(), &decoded)) &&
                is_wanted(decoded) && counts_[decoded.info.mnemonic] <= 4 + total_ / 100) {
                ++counts_[decoded.info.mnemonic];
                ++total_;
                mnemonics.insert(decoded.info.mnemonic);
                bytes.resize(decoded.info.length);
                return bytes;
            }
        }
    }

private:
    std::uint8_t below(unsigned count) { return static_cast<std::uint8_t>(random_() % count); }

    std::vector<std::uint8_t> candidate() {
        std::vector<std::uint8_t> bytes;
        if (below(3) == 0) {
            bytes.push_back(0xD8 + below(8));
        } else {
            if (const std::uint8_t prefix =
                    std::array<std::uint8_t, 4>{0, 0x66, 0xF2, 0xF3}[below(4)]) {
                bytes.push_back(prefix);
            }
            if (mode_ == Mode::x64 && below(2) == 0) {
                bytes.push_back(0x40 | below(16));
            }
            bytes.insert(bytes.end(), {0x0F, below(256)});
        }
        const bool is_on_memory = below(3) == 0;
        bytes.push_back(is_on_memory ? 0x46 | below(8) << 3 : 0xC0 | below(64));
        bytes.push_back(is_on_memory ? 16 * below(4) : below(2) == 0 ? below(20) : below(256));
        bytes.push_back(below(256));
        return bytes;
    }

    static bool is_wanted(const ZydisDisassembledInstruction& decoded) {
        // These could unmask an exception, tell of the host's addresses, or are for older chips.
        static const std::set<std::string_view> others = {
            "fldcw",        "fldenv",        "frstor",        "fnstenv", "fnsave",
            "feni8087_nop", "fdisi8087_nop", "fsetpm287_nop", "ldmxcsr", "fxsave",
            "fxsave64",     "fxrstor",       "fxrstor64",     "emms"};
        const ZydisISAExt set = decoded.info.meta.isa_ext;
        return (set == ZYDIS_ISA_EXT_X87 || set == ZYDIS_ISA_EXT_SSE ||
                set == ZYDIS_ISA_EXT_SSE2) &&
               !others.contains(ZydisMnemonicGetString(decoded.info.mnemonic)) &&
               std::string_view{decoded.text}.find("cvtpi2") == std::string_view::npos &&
               std::all_of(decoded.operands, decoded.operands + decoded.info.operand_count_visible,
                           is_allowed);
    }

    static bool is_allowed(const ZydisDecodedOperand& operand) {
        if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
            return operand.mem.base == ZYDIS_REGISTER_RSI || operand.mem.base == ZYDIS_REGISTER_ESI;
        }
        const ZydisRegisterClass kind = ZydisRegisterGetClass(operand.reg.value);
        return operand.type != ZYDIS_OPERAND_TYPE_REGISTER || kind == ZYDIS_REGCLASS_XMM ||
               kind == ZYDIS_REGCLASS_X87 ||
               (kind != ZYDIS_REGCLASS_MMX && ZydisRegisterGetId(operand.reg.value) == 0);
    }

    Mode mode_;
    std::mt19937_64 random_;
    std::map<ZydisMnemonic, unsigned> counts_;
    unsigned total_ = 0;
};

std::vector<std::string> lines_in(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream{text};
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

} // namespace

TEST_CASE("random x87 and SSE2 instructions leave the same state as on the host processor") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    constexpr unsigned trials = 4000;
    RandomFloats random{mode, 1 + Catch::rngSeed()};
    std::vector<std::string> instructions;
    while (instructions.size() < trials) {
        instructions.push_back(fmt::format("{:#x}", fmt::join(random.next(), ", ")));
    }
    const testing::ScratchFolder folder;
    folder.write("trials.s", fmt::format(".balign 16; .byte {}; ret\n",
                                         fmt::join(instructions, "; ret\n.balign 16; .byte ")));
    REQUIRE(
        testing::run_program(
            {"gcc", "-O1", "-static", "-no-pie", mode == Mode::x64 ? "-m64" : "-m32",
             fmt::format("-DTRIALS={}", trials), "-Wa,-I" + folder.path().string(),
             testing::source_file("tests/systemc/cpu/x86/float_trials.c"), "-o", folder / "trials"})
            .status == 0);
    const std::vector<std::string> hosts = lines_in(testing::run_program({folder / "trials"}).out);
    Run run{prepare_program({.path = folder / "trials"})};
    run.until(1'000'000'000);
    INFO(machine_for(mode) << ": " << describe_stop(run.simulation(), run.stop()));
    const std::vector<std::string> ours = lines_in(run.output());
    REQUIRE(hosts.size() == trials);
    REQUIRE(ours.size() == trials);
    std::vector<std::string> differing;
    for (unsigned trial = 0; trial < trials; ++trial) {
        if (ours[trial] != hosts[trial]) {
            differing.push_back(instructions[trial]);
        }
    }
    CAPTURE(differing);
    CHECK(differing.empty());
    CHECK(random.mnemonics.size() >= 230);
}

TEST_CASE(
    "the C library rounds, traps and reads the environment of floating point as on the host") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    Run run{build(mode, "round.c", R"(#define _GNU_SOURCE
        #include <fenv.h>
        #include <stdio.h>
        volatile double one = 1, three = 3, zero = 0;
        int main(void) {
            fenv_t before;
            feholdexcept(&before);
            fesetround(FE_UPWARD);
            volatile double up = one / three;
            int raised = fetestexcept(FE_ALL_EXCEPT);
            fesetenv(&before);
            volatile double near = one / three;
            printf("%a %a %d\n", up, near, raised == FE_INEXACT);
            fflush(stdout);
            feenableexcept(FE_DIVBYZERO);
            printf("%f\n", one / zero);
        })")};
    CHECK(run.until().output() == "0x1.5555555555556p-2 0x1.5555555555555p-2 1\n");
    CHECK_THAT(run.stop().message,
               Catch::Contains("division by zero, which the program has unmasked"));
}

TEST_CASE("CPUID names what the core has, and nothing more") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    Run run{build(mode, "features.c", R"(#include <cpuid.h>
        #include <stdio.h>
        int main(void) {
            unsigned a, b, c, d;
            int has_it = __get_cpuid(1, &a, &b, &c, &d);
            printf("%d %d %d %d", has_it, (d & bit_SSE2) != 0, (d & bit_MMX) != 0, (c & (bit_SSE3 | bit_AVX)) != 0);
        })")};
    CHECK(run.until().output() == "1 1 0 0");
}

} // namespace callsim::x86
