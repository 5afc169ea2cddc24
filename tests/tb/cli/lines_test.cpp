// The profile by source line, in each of its forms.

#include "callsim/regress/manifest.hpp"
#include "callsim/run/shell.hpp"

#include "command.hpp"

#include <regex>
#include <sstream>

namespace callsim::testing {
namespace {

using namespace std::string_view_literals;
using CyclesByName = std::map<std::string, std::uint64_t>;

nlohmann::json profile_of(Words words, const std::string& input = {}) {
    const ScratchFolder folder;
    words.insert(words.begin(), "run");
    words.insert(words.end(), {"--stats", folder / "s.json", "--lines"});
    const Outcome outcome = run_callsim(words, input);
    INFO(outcome.err);
    REQUIRE(outcome.status != 2);
    return json_in(folder / "s.json");
}

CyclesByName nonzero(CyclesByName cycles) {
    std::erase_if(cycles, [](const auto& entry) { return entry.second == 0; });
    return cycles;
}

/// Each part's causes sum to its cycles, and each cause sums over the parts to the run's.
void check_adds_up(const nlohmann::json& run) {
    for (const auto& [parts, field] :
         {std::pair{"lines", "cycles"}, std::pair{"procedures", "own_cycles"}}) {
        CyclesByName sums;
        for (const nlohmann::json& part : run[parts]) {
            std::uint64_t own = 0;
            for (const auto& [cause, cycles] : part.at("causes").get<CyclesByName>()) {
                sums[cause] += cycles;
                own += cycles;
            }
            if (own != part[field] || own > run["cycles"]) {
                FAIL_CHECK(part.dump());
            }
        }
        INFO(parts);
        CHECK(nonzero(sums) == nonzero(run["causes"].get<CyclesByName>()));
    }
}

TEST_CASE("lines and procedures add up to the run, cause by cause, in all firmware") {
    for (const regress::Entry& entry :
         regress::read_manifest(source_file("firmware/regress.toml"))) {
        INFO(entry.name);
        Words words = command_words(entry.program);
        words.insert(words.end(), {"--max-cycles", "200000"});
        check_adds_up(profile_of(words, entry.input));
    }
}

TEST_CASE("lines and procedures add up wherever a run stops, and while it waits for memory") {
    const ScratchFolder folder;
    const std::string source = folder.write(
        "a.pas", "procedure p(n: integer); begin if n > 0 then p(n - 1) end;\nbegin p(1) end.");
    const std::string machine = GENERATE("pdp11", "samson", "s360", "i8086", "x86-32");
    const std::string image = folder / "a.elf";
    REQUIRE(run_callsim({"build", source, "--machine", machine, "-o", image}).status == 0);
    const Words slow = {image,           "--set", "memory.model=dram", "--set",
                        "cache.size=64", "--set", "dma.period=37"};
    for (const Words& words : {Words{image}, slow}) {
        const auto whole = profile_of(words)["cycles"].get<std::uint64_t>();
        for (std::uint64_t limit = 0; limit <= whole; limit += 1 + (whole - limit) / 6) {
            INFO(machine << " to cycle " << limit << " of " << whole);
            Words stopped = words;
            stopped.insert(stopped.end(), {"--max-cycles", std::to_string(limit)});
            check_adds_up(profile_of(stopped));
        }
    }
}

TEST_CASE("a line's cycles are those of its instructions in the trace") {
    const ScratchFolder folder;
    const std::string program =
        folder.write("loop.mac", ".=1000\nMOV #5,R1\n1$: ADD #2,R0\n; no code\nSOB R1,1$\nHALT\n");
    const nlohmann::json run = profile_of({program, "--trace", folder / "trace"});
    const std::map<std::string, int> line_at = {{"001000", 2}, {"001004", 3}, {"001010", 5}};
    std::map<int, std::uint64_t> traced;
    std::istringstream trace{read_file(folder / "trace")};
    for (std::string row; std::getline(trace, row);) {
        std::uint64_t start = 0;
        std::uint64_t clocks = 0;
        std::string pc;
        if (std::istringstream{row} >> start >> clocks >> pc && line_at.contains(pc)) {
            traced[line_at.at(pc)] += clocks;
        }
    }
    std::map<int, std::uint64_t> profiled;
    for (const nlohmann::json& line : run["lines"]) {
        profiled[line["line"].get<int>()] = line["cycles"].get<std::uint64_t>();
    }
    CHECK(profiled == traced);
    CHECK(run["lines"][1]["text"] == "1$: ADD #2,R0");
    CHECK(run["lines"][1]["file"] == program);
}

TEST_CASE("profiling the lines changes no other statistic, and happens only when asked") {
    const ScratchFolder folder;
    const std::string program = example("s360/display.bal");
    run_callsim({"run", program, "--stats", folder / "s.json"});
    nlohmann::json plain = json_in(folder / "s.json");
    nlohmann::json profiled = profile_of({program});
    plain.erase("host");
    profiled.erase("host");
    CHECK(profiled.erase("lines") == 1);
    CHECK(plain == profiled);
    check_refused({"run", program, "--lines"}, "--stats");
}

TEST_CASE("the annotated source has all of the program, and the library's lines that ran") {
    const ScratchFolder folder;
    const Outcome outcome = run_callsim({"run", example("pascal/fib.pas"), "--machine", "samson",
                                         "--annotate", "--stats", folder / "s.json"});
    CHECK(outcome.out == "fib(18) = 2584\n");
    const nlohmann::json run = json_in(folder / "s.json");
    std::string squeezed = std::regex_replace(outcome.err, std::regex{" +"}, " ");
    std::string heading = "cycles";
    Words causes;
    for (const char* cause : {"fetch", "execute", "memory", "call", "return", "spill", "fill"}) {
        heading += std::string{" "} + cause;
        causes.emplace_back(cause);
    }
    CHECK_THAT(squeezed, Catch::Contains(heading + " line " + example("pascal/fib.pas")));
    CHECK_THAT(squeezed, Catch::Contains(heading + " line runtime/pascal/text.pas"));
    CHECK_THAT(squeezed, Catch::Contains(" program fibonacci(output);\n"));
    CHECK_THAT(squeezed, !Catch::Contains("readinteger"));
    for (const nlohmann::json& line : run["lines"]) {
        std::string row = line["cycles"].dump();
        for (const std::string& cause : causes) {
            row += " " + (line["causes"].contains(cause) ? line["causes"][cause].dump() : ".");
        }
        row += line["line"] == 0
                   ? " (no source line)"
                   : " " + line["line"].dump() + " " + line["text"].get<std::string>().substr(0, 3);
        CHECK_THAT(squeezed, Catch::Contains(row));
    }
}

TEST_CASE("an image is annotated with its source, without it, or without any lines") {
    const ScratchFolder folder;
    folder.write("a.mac", ".=1000\nNOP ; \x1b[2J\nHALT\n");
    const Outcome outcome = run_script(folder, R"(
        "$0" build a.mac -o a.elf; "$0" build a.mac -o a.lda
        "$0" run a.elf --annotate
        "$0" run a.elf --callgrind a.mac; grep -c NOP a.mac
        rm a.mac; mkfifo a.mac; "$0" run a.elf --annotate
        "$0" run a.lda --annotate)");
    CHECK(outcome.status == 0);
    CHECK(outcome.out == "1\n");
    for (const char* part : {"2  NOP ; \\x1b[2J\n", "a.mac: error: this output is also an input",
                             "a.mac (its text cannot be read)", "(no source line)"}) {
        CHECK_THAT(outcome.err, Catch::Contains(part));
    }
}

/// Cycles by function, as Valgrind's own reader finds them in a profile.
CyclesByName read_by_valgrind(const std::filesystem::path& profile, const std::string& inclusive) {
    const Outcome outcome =
        run_program({oracle("callgrind_annotate", "valgrind"), "--threshold=100", "--auto=no",
                     "--show=Cycles", "--show-percs=no", "--inclusive=" + inclusive, profile});
    REQUIRE(outcome.status == 0);
    CHECK(outcome.err.empty());
    CyclesByName cycles;
    const std::regex function_row{R"( *([0-9,]+) +(?:.*:|(?=PROGRAM))(.*?)(?: at [0-9A-F]+)?)"};
    std::istringstream rows{outcome.out};
    for (std::string row; std::getline(rows, row);) {
        if (std::smatch match; std::regex_match(row, match, function_row)) {
            std::string digits = match[1];
            std::erase(digits, ',');
            cycles[match[2]] += std::stoull(digits);
        }
    }
    return nonzero(cycles);
}

TEST_CASE("Valgrind reads each procedure's own and total cycles from the Callgrind file") {
    const auto [program, machine] = GENERATE(table<std::string, std::string>({
        {"pascal/btree.pas", "samson"},
        {"pascal/evaluator.pas", "x86-32"},
        {"pascal/fib.pas", "i8086"},
        {"pdp11/printf-mark-jmp.mac", "pdp11"},
        {"s360/display.bal", "s360"},
        {"samson/coroutines.sam", "samson"},
        {"x86/calls.c", "x86-64"},
    }));
    INFO(program);
    const ScratchFolder folder;
    const nlohmann::json run = profile_of({example(program), "--machine", machine, "--max-cycles",
                                           "1500000", "--callgrind", folder / "profile"});
    for (const auto& [inclusive, field] :
         {std::pair{"no", "own_cycles"}, std::pair{"yes", "total_cycles"}}) {
        // Its totals count twice the part of a procedure that lies in another file.
        if (inclusive == "yes"sv && (machine == "pdp11" || machine == "s360")) {
            continue;
        }
        CyclesByName expected = {{"PROGRAM TOTALS", run["cycles"].get<std::uint64_t>()}};
        for (const nlohmann::json& procedure : run["procedures"]) {
            expected[procedure["name"].get<std::string>()] += procedure[field].get<std::uint64_t>();
        }
        CHECK(read_by_valgrind(folder / "profile", inclusive) == nonzero(expected));
    }
}

TEST_CASE("the Callgrind file counts calls by their line, and keeps a file's name as text") {
    const ScratchFolder folder;
    folder.write("(2) a\nfn=b.mac", ".=1000\nMOV #1000,SP\nMOV #3,R1\n1$: JSR PC,P\nSOB R1,1$\n"
                                    "HALT\nP: RTS PC\n");
    REQUIRE(run_script(folder, R"("$0" run ./*.mac --callgrind profile)").status == 0);
    const std::string profile = read_file(folder / "profile");
    CHECK_THAT(profile, Catch::Contains("fl=(1) ./(2) a\\x0afn=b.mac\n"));
    CHECK_THAT(profile, Catch::Contains("\ncalls=3 7\n4 "));
    CHECK(read_by_valgrind(folder / "profile", "no").contains("P"));
}

TEST_CASE("an image's hash follows its bytes and its entry, but not its format or the hardware") {
    const ScratchFolder folder;
    const std::string program = folder.write("a.mac", ".=1000\nS: NOP\nNOP\nHALT\n.END S\n");
    const auto hash_of = [](const Words& words) { return profile_of(words).at("image_hash"); };
    const nlohmann::json hash = hash_of({program});
    REQUIRE(run_callsim({"build", program, "-o", folder / "a.lda"}).status == 0);
    CHECK(hash_of({folder / "a.lda"}) == hash);
    CHECK(hash_of({program, "--set", "memory.wait_states=2"}) == hash);
    CHECK(hash_of({program, "--start", "0o1002"}) != hash);
    CHECK(hash_of({folder.write("b.mac", ".=1000\nS: NOP\nCLC\nHALT\n.END S\n")}) != hash);
}

} // namespace
} // namespace callsim::testing
