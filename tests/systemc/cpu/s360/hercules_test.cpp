// One storage image runs on both machines. Its driver takes the cases in turn, and replaces each
// with the state that its SVC or program interruption found.

#include "callsim/cpu/s360/isa/disassembler.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"

#include "random_cases.hpp"

#include <fmt/format.h>

#include <set>

namespace callsim::s360 {
namespace {

constexpr Word first_case = 0x2000;
constexpr Word case_bytes = layout::end - layout::work;

constexpr std::string_view driver = R"(
LOW      START 0
         USING LOW,0
WORK     EQU   LOW+X'800'
         DC    A(0,NEXT)          restart
         ORG   LOW+X'60'
         DC    A(0,CALLED,0,CHECKED)
         ORG   LOW+X'200'
NEXT     L     1,CURRENT
         C     1,LAST
         BNL   DONE
         MVC   WORK(256),0(1)
         MVC   WORK+256(256),256(1)
         MVC   WORK+512(256),512(1)
         LM    0,15,WORK
         LPSW  WORK+64
CALLED   MVC   WORK+64(8),X'20'
         B     KEEP
CHECKED  MVC   WORK+64(8),X'28'
KEEP     STM   0,15,WORK
         L     1,CURRENT
         MVC   0(256,1),WORK
         MVC   256(256,1),WORK+256
         MVC   512(256,1),WORK+512
         LA    1,768(,1)
         ST    1,CURRENT
         B     NEXT
DONE     LPSW  WAIT
         ORG   LOW+X'400'
WAIT     DC    X'0002000000000000'
CURRENT  DC    A(X'2000')
LAST     DC    A(0)
         END   NEXT
)";
constexpr Word last_case_cell = 0x40C;

Storage image_of(const std::vector<Storage>& cases) {
    Storage image{first_case};
    for (const Image::Segment& segment :
         testing::program_from("driver.bal", std::string{driver}, {"loader.origin=0"})
             .image.segments) {
        std::ranges::copy(segment.bytes, image.bytes.begin() + static_cast<long>(segment.address));
    }
    for (const Storage& each : cases) {
        image.bytes.insert(image.bytes.end(), each.bytes.begin() + layout::work, each.bytes.end());
    }
    image.put(last_case_cell, image.bytes.size());
    return image;
}

Storage after_hercules(Storage image) {
    const testing::ScratchFolder folder;
    folder.write("image", std::string{image.bytes.begin(), image.bytes.end()});
    // No console port is named, so Hercules opens no socket.
    folder.write("cnf", "ARCHMODE S/370\nMAINSIZE 8\nNUMCPU 1\nMAXCPU 1\nOSTAILOR QUIET\n"
                        "TODPRIO 0\nCPUPRIO 0\n000E 1403 /dev/null\n");
    // savecore is refused until the processor has stopped.
    const std::string script = R"sh(cd "$1" && mkfifo rc && exec 3<>rc || exit
        HERCULES_RC=rc timeout 100 "$0" -d -f cnf </dev/null &
        until_size() {
            while kill -0 $! && [ "$(stat -c %s "$1")" != "$2" ]; do echo "$3"; sleep 0.05; done
        }
        { echo 'loadcore image 0'; echo restart
          until_size stopped 8 'savecore stopped 0 7'
          printf 'savecore out 0 %x\n' $(($2 - 1))
          until_size out "$2" '#'
          echo quit; } >&3 2>/dev/null
        wait)sh";
    const testing::Outcome outcome =
        testing::run_program({"bash", "-c", script, testing::oracle("hercules", "hercules"),
                              folder.path(), std::to_string(image.bytes.size())});
    INFO(outcome.out << outcome.err);
    REQUIRE(std::filesystem::exists(folder / "out"));
    const std::string bytes = read_file(folder / "out");
    image.bytes.assign(bytes.begin(), bytes.end());
    return image;
}

Storage after_callsim(Storage image) {
    const Program program = image.program(0x200);
    ScriptedTerminal terminal;
    Simulation simulation{program, terminal};
    const Stop stop = simulation.run(100'000'000);
    INFO(stop.message);
    REQUIRE(stop.reason == Stop::Reason::halt);
    image.read_from(simulation.board());
    return image;
}

std::string instruction_of(const Storage& each) {
    const auto address = static_cast<Word>(each.get(layout::psw + 5, 3));
    const auto half = [&](Word offset) { return static_cast<Half>(each.get(address + offset, 2)); };
    return disassemble({half(0), half(2), half(4)});
}

/// The interruption codes that the cases ended with.
std::set<Double> check_against_hercules(unsigned seed, unsigned rounds) {
    RandomCases random{seed};
    std::vector<Storage> cases;
    for (unsigned round = 0; round < rounds; ++round) {
        for (const Encoding& encoding : RandomCases::instructions()) {
            cases.push_back(random.make(encoding));
        }
    }
    const Storage image = image_of(cases);
    const Storage ours = after_callsim(image);
    const Storage theirs = after_hercules(image);
    std::set<Double> codes;
    std::string differences;
    for (Word index = 0; index < cases.size(); ++index) {
        const Word start = first_case + index * case_bytes;
        const Word psw = start + layout::psw - layout::work;
        const Double code = theirs.get(psw + 2, 2);
        codes.insert(code);
        // How much of a pattern is edited before a data exception is left to the model.
        const bool is_cut_short = code == 7 && instruction_of(cases[index]).starts_with("ED");
        for (Word at = start; at < (is_cut_short ? psw + 8 : start + case_bytes); at += 4) {
            // After some interruptions Hercules gives the length of EX's subject, and not EX's.
            const bool has_wrong_length =
                at == psw + 4 && instruction_of(cases[index]).starts_with("EX ");
            if ((ours.get(at) ^ theirs.get(at)) << (has_wrong_length ? 34 : 0) != 0) {
                differences += fmt::format(
                    "case {}, {}: {:03X} was {:08X} and is {:08X}, not {:08X}; old PSW {:016X}\n",
                    index, instruction_of(cases[index]), at - start + layout::work, image.get(at),
                    ours.get(at), theirs.get(at), theirs.get(psw, 8));
                break;
            }
        }
    }
    INFO("seed " << seed << "\n" << differences);
    CHECK(differences.empty());
    return codes;
}

TEST_CASE("random cases of every instruction end as under Hercules") {
    const std::set<Double> codes = check_against_hercules(1 + Catch::rngSeed(), 100);
    for (Double code = 2; code <= 11; ++code) {
        CHECK(codes.contains(code));
    }
}

} // namespace
} // namespace callsim::s360
