#include "callsim/run/input_log.hpp"
#include "callsim/testing_runs/wave_file.hpp"

#include "command.hpp"

#include <regex>

namespace callsim::testing {
namespace {

Words operator+(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

Cycles cycle_after(const std::string& text, const std::string& words) {
    const std::size_t place = text.find(words);
    INFO(text);
    REQUIRE(place != std::string::npos);
    return std::stoull(text.substr(place + words.size()));
}

/// The signals in which a waveform differs from that of the same cycles of a plain run, in which
/// the probes never sleep.
Words differences_from_plain(const std::filesystem::path& wave, const Words& run, Cycles from,
                             Cycles to, const std::string& input = {}) {
    const ScratchFolder folder;
    run_callsim(run + Words{"--wave", folder / "plain.vcd", "--wave-from", std::to_string(from),
                            "--wave-to", std::to_string(to), "--max-cycles", std::to_string(to)},
                input);
    const Waves found = read_waves(wave);
    Words names;
    for (const auto& [name, changes] : read_waves(folder / "plain.vcd")) {
        if (!found.contains(name) || found.at(name) != changes) {
            names.push_back(name);
        }
    }
    return names;
}

/// Runs with a trigger, checks the waveform, and gives the outcome with the trigger's cycle.
std::pair<Outcome, Cycles> triggered(const Words& run, const std::string& event,
                                     const std::string& input = {}) {
    const ScratchFolder folder;
    const Outcome outcome =
        run_callsim(run + Words{"--wave", folder / "a.vcd", "--wave-when", event, "--wave-before",
                                "30", "--wave-after", "20"},
                    input);
    const Cycles cycle = cycle_after(outcome.err, "trigger: at cycle ");
    CHECK_THAT(differences_from_plain(folder / "a.vcd", run, cycle - std::min<Cycles>(cycle, 30),
                                      cycle + 21, input),
               Catch::Equals(Words{}));
    return {outcome, cycle};
}

TEST_CASE("a trigger gives the very waves that a run with all probes awake gives") {
    const Words options = GENERATE(
        Words{"--machine", "pdp11"}, Words{"--machine", "samson"}, Words{"--machine", "s360"},
        Words{"--machine", "i8086"}, Words{"--machine", "x86-32"},
        Words{"--machine", "x86-64", "--set", "cache.size=256", "--set", "memory.model=dram"},
        Words{"--machine", "samson", "--set", "regstack.policy=background"},
        Words{"--machine", "samson", "--set", "regstack.impl=both"});
    CAPTURE(options);
    const Words run = Words{"run", example("pascal/fib.pas")} + options;
    const Outcome plain = run_callsim(run + Words{"--stack-at", "fib:900"});
    const auto [outcome, cycle] = triggered(run, "call:fib:900");
    CHECK(cycle == cycle_after(plain.err, "the stack at cycle "));
    CHECK(cycle > 17'000); // or the probes would not have slept
    CHECK(outcome.out == plain.out);
    CHECK(outcome.status == 0);
}

TEST_CASE("each kind of event is found in its own cycle") {
    const auto [event, cycle] = GENERATE(table<std::string, Cycles>({
        {"call:proc", 209},
        {"CALL:Start", 0},
        {"pc:proc", 209},
        {"pc:0o1036", 269}, // the HALT
        {"cpu.registers.r5=0o1036", 201},
        {"instruction=mark 3", 249},
        {"procedure=PROC", 209},
        {"cpu.bus.address[15:0]=0o1036", 269},
        {"cycle=100", 100},
    }));
    CAPTURE(event);
    const Words run{"run", example("pdp11/timed/mark-jmp.mac")};
    CHECK(triggered(run, event).second == cycle);
}

TEST_CASE("a write and a spill are found where the bus trace has them") {
    const auto [program, event, row] = GENERATE(table<std::string, std::string, std::string>({
        {"pdp11/timed/mark-jmp.mac", "write:0o771", "cpu,write,504,2"},
        {"samson/abc.sam", "spill", "int_spill,write"},
    }));
    const Words run{"run", example(program)};
    const std::string trace = run_callsim(run + Words{"--bus-trace", "/dev/stdout"}).out;
    std::smatch first;
    REQUIRE(std::regex_search(trace, first, std::regex{R"((\d+),\d+,)" + row}));
    CHECK(triggered(run, event).second == std::stoull(first[1]));
}

TEST_CASE("the second run gets the same input, and the guest's output is printed once") {
    const ScratchFolder folder;
    const Words run{"run", "--machine", GENERATE("pdp11", "i8086", "x86-64"),
                    folder.write("a.pas", "var n, i, sum: integer; begin sum := 0; "
                                          "for i := 1 to 20 do begin read(n); sum := sum + n end; "
                                          "writeln(sum:1); writeln(1 div (sum - 140)) end.")};
    std::string input;
    for (int line = 0; line < 20; ++line) {
        input += "7\n";
    }
    const Outcome outcome = triggered(run, "fault", input).first;
    CHECK(outcome.status == 1);
    CHECK(outcome.out == run_callsim(run, input).out);
    CHECK_THAT(outcome.out, Catch::StartsWith("140"));
}

TEST_CASE("a trigger in a long instruction still shows that instruction") {
    const ScratchFolder folder;
    triggered({"run", "--machine", "i8086",
               folder.write("a.asm", "org 100h\nmov di, 200h\nmov cx, 9000\nrep stosb\nret\n")},
              "cycle=60000");
}

TEST_CASE("a replayed keyboard gives each key after as many vain looks as the first time") {
    using State = Terminal::Key::State;
    struct Typist : Terminal {
        unsigned looks = 0;

        [[nodiscard]] bool is_keyboard() const override { return true; }
        void write(unsigned char /*code*/) override {}
        Key read() override {
            ++looks;
            return looks % 7 < 2 ? Key{State::typed, static_cast<unsigned char>(looks)}
                                 : Key{looks % 5 == 0 ? State::ended : State::not_yet};
        }
    } typist;
    const auto answers_of = [](Terminal& terminal) {
        std::vector<std::pair<State, unsigned char>> answers;
        while (answers.size() < 100) {
            const auto [state, code] = terminal.read();
            answers.emplace_back(state, code);
        }
        return answers;
    };
    LoggedTerminal logged{typist};
    const auto first = answers_of(logged);
    ReplayedTerminal replayed{logged.log()};
    CHECK(replayed.is_keyboard());
    CHECK((answers_of(replayed) == first));
}

TEST_CASE("an event that never happens is said so, and leaves an earlier waveform alone") {
    const auto [event, words] = GENERATE(table<std::string, std::string>({
        {"call:proc:2", "call:proc:2 never happened; the calls of proc were 1"},
        {"fault", "fault never happened"},
        {"init=1", "init=1 never happened"},
        {"cycle=9999", "cycle=9999 never happened"},
    }));
    const ScratchFolder folder;
    const Outcome outcome = run_callsim({"run", example("pdp11/timed/mark-jmp.mac"), "--wave",
                                         folder.write("a.vcd", "mine"), "--wave-when", event});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, Catch::Contains("no waveform: " + words));
    CHECK(read_file(folder / "a.vcd") == "mine");
    CHECK(std::distance(std::filesystem::directory_iterator{folder.path()}, {}) == 1);
}

TEST_CASE("a trigger's waveform is written after the cycle limit, and after Ctrl-C") {
    const ScratchFolder folder;
    const std::string run = "\"$0\" run " + example("pdp11/benchmark.mac") +
                            " --wave a.vcd --wave-when cycle=1000 --wave-signals sync";
    const auto [script, status, last] = GENERATE_COPY(table<std::string, int, unsigned>(
        {{run + " --max-cycles 1100", 3, 1100},
         {run + " --stack-at 2000 2>log & until grep -qs stack log; do sleep 0.01; done; "
                "kill -TERM $!; wait $!",
          130, 1200}}));
    CHECK(run_script(folder, script).status == status);
    const std::uint64_t period = 333'333;
    const Waves waves = read_waves(folder / "a.vcd");
    CHECK(std::stoull(value_at(waves, "pdp11.cycle", last * period), nullptr, 2) >= last - 1);
    CHECK(waves.at("pdp11.clk").rbegin()->first < (last + 10) * period);
}

TEST_CASE("a trigger that makes no sense is refused before the run") {
    const ScratchFolder folder;
    const Words run{"run", example("pdp11/jsr.mac"), "--wave", folder / "a.fst"};
    for (const auto& [event, cause] :
         std::map<std::string, std::string>{{"", "an event is"},
                                            {"call:", "an event is"},
                                            {"fault:1", "an event is"},
                                            {"call:SUMM", "did you mean \"SUM\""},
                                            {"call:SUM:0", "counted from 1"},
                                            {"write:nowhere", "there is no label"},
                                            {"spill", "pdp11 has no register stack"},
                                            {"synk=1", "did you mean \"sync\""},
                                            {"sync=2", "a number of 1 bit,"},
                                            {"r0=high", "a number of 16 bits"},
                                            {"cycle=0x1000000000000", "48 bits"}}) {
        check_refused(run + Words{"--wave-when", event}, cause);
    }
    check_refused(
        {"run", example("samson/abc.sam"), "--wave", folder / "a.fst", "--wave-when", "valid=1"},
        "samson.cpu.stacks.int.engine.valid");
    const Words waiting = run + Words{"--wave-when", "fault"};
    check_refused(waiting + Words{"--wave-signals", "sync,dni"}, "\"dni\"");
    check_refused(waiting + Words{"--trace", folder / "a.fst"}, "another output");
    check_refused(waiting + Words{"--wave-from", "1"}, "excludes");
    check_refused(run + Words{"--wave-before", "1"}, "--wave-when");
    check_refused(
        {"run", example("pdp11/jsr.mac"), "--wave", folder / "none/a.fst", "--wave-when", "fault"},
        "cannot write");
}

TEST_CASE("patterns pick signals, which keep the values that they have among all") {
    const ScratchFolder folder;
    const Words run{"run",   example("i8086/frame.asm"), "--machine", "i8086", "--wave-to", "500",
                    "--wave"};
    run_callsim(run + Words{folder / "all.vcd"});
    run_callsim(run + Words{folder / "some.fst", "--wave-signals", "ALE,registers.?p,cpu.alu"});
    const Waves all = read_waves(folder / "all.vcd");
    std::string names;
    for (const auto& [name, changes] : read_waves(folder / "some.fst")) {
        names += name.substr(name.rfind('.') + 1) + " ";
        CHECK((changes == all.at(name)));
        CHECK_THAT(read_file(folder / "some.gtkw"), Catch::Contains("\n" + name));
    }
    CHECK(names == "clk a b link result ale bp ip sp cycle ");
}

TEST_CASE("callsim signals describes each signal of the waveform") {
    const Words board = GENERATE(Words{"--machine", "pdp11", "--set", "cache.size=256", "--set",
                                       "cache.write_buffer=2", "--set", "memory.model=dram"},
                                 Words{"--machine", "samson", "--set", "regstack.impl=both"},
                                 Words{"--machine", "s360"}, Words{"--machine", "i8086"},
                                 Words{"--machine", "x86-32"}, Words{"--machine", "x86-64"});
    const ScratchFolder folder;
    run_callsim(
        Words{"run", example("pascal/fib.pas"), "--max-cycles", "1", "--wave", folder / "a.vcd"} +
        board);
    Waves unlisted = read_waves(folder / "a.vcd");
    std::istringstream listing{run_callsim(Words{"signals"} + board).out};
    for (std::string name, width, description;
         listing >> name >> width && std::getline(listing, description);) {
        CAPTURE(name);
        CHECK(unlisted.erase(name) == 1);
        CHECK(description.size() > 5);
    }
    CHECK(unlisted.empty());
}

TEST_CASE("the debugger starts and stops waveforms, and finishes one that is left open") {
    const ScratchFolder folder;
    const Words program{example("pascal/fib.pas"), "--machine", "pdp11"};
    const Outcome outcome = run_callsim(Words{"debug"} + program,
                                        "cycle 20000\nwave start " + (folder / "a.vcd").string() +
                                            "\ncycle 100\nwave stop\n" + "wave start " +
                                            (folder / "b.fst").string() + " sync,rply\nstep 3\n");
    CHECK(outcome.status == 0);
    CHECK_THAT(differences_from_plain(folder / "a.vcd", Words{"run"} + program, 20'000, 20'100),
               Catch::Equals(Words{}));
    CHECK(read_waves(folder / "b.fst").size() == 4);
    for (const std::string mistake : {"wave", "wave stop", "wave start a.txt", "wave a.fst"}) {
        CHECK(run_callsim(Words{"debug"} + program, mistake).status == 2);
    }
}

TEST_CASE("a line end in a waveform's name does not get into its save file") {
    const ScratchFolder folder;
    const Outcome outcome =
        run_callsim({"run", example("pdp11/jsr.mac"), "--wave", folder / "a\n[size] 1 1\n.fst"});
    CHECK_THAT(read_file(folder / "a\n[size] 1 1\n.gtkw"), !Catch::Contains("[size] 1 1"));
    CHECK_THAT(outcome.err, Catch::Contains(".fst' '"));
}

} // namespace
} // namespace callsim::testing
