// What the outline of SAMSON says, on the processor.

#include "callsim/run/examples.hpp"
#include "callsim/run/recordings.hpp"
#include "callsim/testing/environment.hpp"

#include "guest.hpp"

#include <sstream>

using namespace callsim;
using testing::Guest;
using testing::main_of;

namespace {

using Numbers = std::vector<std::uint64_t>;

/// The data of the bus trace's rows that have this initiator and kind.
Numbers data_moved(const Guest& guest, const std::string& initiator_and_kind) {
    Numbers data;
    std::istringstream trace{guest.bus_trace()};
    for (std::string row; std::getline(trace, row);) {
        if (row.find(initiator_and_kind) != row.npos) {
            data.push_back(std::stoull(row.substr(row.rfind(',') + 1)));
        }
    }
    return data;
}

std::string either_impl() {
    return GENERATE("regstack.impl=model", "regstack.impl=rtl");
}

/// The firmware with one text replaced wherever it stands.
Guest altered(const std::string& name, const std::string& from, const std::string& to) {
    return Guest{prepare_program(
        {.path = "programs/samson/" + name + ".sam"}, [&](const std::filesystem::path& path) {
            std::string text = read_example(path);
            for (std::size_t at = 0; (at = text.find(from)) != text.npos;) {
                text.replace(at, from.size(), to);
            }
            return text;
        })};
}

} // namespace

TEST_CASE("40 registers are three stacks, each of which spills only when it is full") {
    const auto [push, stack, registers] = GENERATE(table<std::string, std::string, unsigned>(
        {{"LD 1|", "int", 16}, {"RLD 1|", "real", 8}, {"ALD 1|", "address", 16}}));
    const unsigned excess = GENERATE(0, 1);
    std::string pushes;
    for (unsigned word = 1; word < registers + excess; ++word) {
        pushes += push;
    }
    const Guest guest =
        Guest::of_source(main_of(push + "CALL f|RET") + ".proc f|" + pushes + "RET|.end");
    for (const std::string other : {"int", "real", "address"}) {
        CHECK(guest.counter("stacks." + other + ".spilled") == (other == stack ? excess : 0));
    }
}

TEST_CASE("a push renumbers the registers, and moves no word") {
    Guest guest = Guest::of_source(main_of("LD 7|GET 0|EXPECT 7|LD 8|GET 1|EXPECT 7|"
                                           "LD 9|GET 2|EXPECT 7|GET 0|EXPECT 9|HALT"),
                                   {either_impl()});
    guest.require_halt();
    CHECK(guest.cause("execute") == 12);
    CHECK(guest.reg("z_live") == 3);
}

TEST_CASE("spills and fills are a small share of all but the deepest recursion") {
    const auto [name, most_percent] = GENERATE(table<std::string, Cycles>(
        {{"array-loop", 0}, {"jostling", 1}, {"fib", 1}, {"hanoi", 3}, {"ackermann", 20}}));
    const Guest guest = Guest::of_firmware(name);
    CHECK(100 * (guest.cause("spill") + guest.cause("fill")) <= most_percent * guest.cycles());
    CHECK(guest.counter("stacks.int.spilled") == guest.counter("stacks.int.filled"));
}

TEST_CASE("a call claims the callee's whole need, in which its arguments count") {
    // The path that is taken pushes nothing. main keeps 2 words, and f needs 3 with its 2
    // arguments.
    const std::string text = main_of("LD 1|LD 2|LD 3|LD 0|CALL f|EXPECT 2|EXPECT 1|RET") +
                             ".proc f zz|JZ done|LD 0|LD 0|RET|done: RET|.end";
    const auto [registers, spilled] =
        GENERATE(table<std::string, Numbers>({{"5", {}}, {"4", {1}}}));
    Guest guest = Guest::of_source(text, {"regstack.int.registers=" + registers});
    guest.require_halt();
    CHECK(data_moved(guest, "int_spill,write") == spilled);
}

TEST_CASE("when A calls B calls C, two words spill, they are A's, and B's stay") {
    Guest guest = Guest::of_firmware("abc", {either_impl()});
    guest.require_halt();
    CHECK(data_moved(guest, "int_spill,write") == Numbers{11, 12});
    CHECK(data_moved(guest, "int_spill,read") == Numbers{12, 11});
    CHECK(guest.cause("spill") == 8);
}

TEST_CASE("a call trace gives each procedure's need") {
    const testing::ScratchFolder folder;
    testing::Run run{testing::firmware("programs/samson/abc.sam")};
    Recordings recordings{run.simulation(), {.call_trace = folder / "abc.trace"}};
    recordings.finish(run.until().stop());
    CHECK(read_file(folder / "abc.trace") ==
          "call main 1\ncall a 7\ncall b 8\ncall c 3\nret\nret\nret\nret\n");
}

TEST_CASE("C's return fills nothing") {
    Guest guest = altered("abc", "EXPECT  21", "HALT");
    guest.require_halt();
    CHECK(guest.counter("stacks.int.spilled") == 2);
    CHECK(guest.counter("stacks.int.filled") == 0);
}

TEST_CASE("a loop of 1,000 calls jostles 2,000 words each way, where the circular stack moves 2") {
    const auto [setting, words] =
        GENERATE(table<std::string, unsigned>({{"regstack.policy=restore", 2000},
                                               {"regstack.policy=lazy", 2},
                                               {"regstack.impl=rtl", 2}}));
    const Guest guest = Guest::of_firmware("jostling", {setting});
    CHECK(guest.output() == "x = 6000\n");
    CHECK(guest.counter("stacks.int.spilled") == words);
    CHECK(guest.counter("stacks.int.filled") == words);
}

TEST_CASE("the baseline saves 8 registers in 30 to 40 cycles, and calls in about 50") {
    Guest guest = Guest::of_firmware("save-all");
    guest.require_halt();
    // In 100 calls.
    CHECK(guest.counter("frames.saved_words") == 800);
    CHECK(guest.cause("save") == 3300);
    CHECK(guest.cause("restore") == 3200);
    CHECK(guest.cycles_in("saving") - guest.cycles_in("leaving") == 3300 + 3200);
}

TEST_CASE("a call takes its frame and links the dynamic chain, and a return undoes it") {
    const auto text = [](const std::string& end) {
        return main_of("LD 5|CALL f|back: HALT") +
               ".proc f z -> z|.local x, 8|INC 1|LD 100|ALLOC|" + end + "|.end";
    };
    const auto state = [](const Guest& guest) {
        return Numbers{guest.reg("fp"), guest.reg("sp"), guest.reg("z0"), guest.reg("a_live")};
    };
    const Numbers after = state(Guest::of_source(text("RET")));
    const std::uint64_t outer = after[0];
    CHECK(after == Numbers{outer, outer + 24, 6, 0});

    const Guest inside = Guest::of_source(text("HALT"));
    const std::uint64_t fp = outer + 24;
    CHECK(state(inside) == Numbers{fp, fp + 32 + 104, 6, 1});
    CHECK(inside.word(fp) == inside.label("main") + 8 + 2 + 4);
    CHECK((inside.word(fp + 4) | inside.word(fp + 6) << 16) == static_cast<int>(outer));
}

TEST_CASE("BAL leaves the return address in a register, which the program must protect") {
    const Guest guest = Guest::of_source(main_of("BAL s|RET") + ".sub s|HALT|.end");
    CHECK(guest.reg("a0") == guest.label("main") + 8 + 4);
    CHECK(guest.counter("frames.calls") == 0);
    CHECK_THAT(Guest::of_source(main_of("BAL s|RET") + ".sub s|ADROP|ALD 0|BACK|.end").ending(),
               Catch::Contains("this is not an instruction"));
}

TEST_CASE("coroutines take turns in the program's order, each with its own registers") {
    Guest guest = Guest::of_source(
        main_of(
            "SELF|LEA s|LD 512|CREATE other|LD 'a'|LD 'c'|LOOP|GET 1|OUT|LEA s|TRANSFER|NEXT|RET") +
            ".proc other a|LD '1'|more: GET 0|OUT|INC 1|AGET 0|TRANSFER|JMP more|.end|s: .space "
            "512",
        {either_impl(), "cpu.time_slice=1"});
    guest.require_halt();
    CHECK(guest.output() == "a1b2c3");
    CHECK(guest.counter("scheduler.transfers") == 6);
}

TEST_CASE("the timer interleaves processes, which keep their frames apart") {
    const std::string text = main_of("LD 'b'|LEA s|LD 512|SPAWN say|LD 'a'|CALL say|RET") +
                             ".proc say z|.local c|ST c|LD 1|LD 4|LOOP|LD c|OUT|NEXT|RET|.end|"
                             "s: .space 512";
    CHECK(Guest::of_source(text).output() == "aaaabbbb");
    const std::string mixed = Guest::of_source(text, {"cpu.time_slice=1"}).output();
    CHECK(std::ranges::is_permutation(mixed, std::string{"aaaabbbb"}));
    CHECK_THAT(mixed, Catch::Contains("abab") || Catch::Contains("baba"));
}

TEST_CASE("processes that synchronise get their results under any time slice") {
    const std::string name = GENERATE("semaphores", "spin-lock", "monitor", "messages");
    const std::string slice = GENERATE("1", "7", "61", "333");
    CAPTURE(name, slice);
    Guest guest = Guest::of_firmware(name, {"cpu.time_slice=" + slice});
    guest.require_halt();
    CHECK(guest.counter("scheduler.process_switches") > 10);
}

TEST_CASE("without its synchronisation, each of those programs fails") {
    const auto [name, instruction] = GENERATE(table<std::string, std::string>({
        {"semaphores", "vacant\n        WAIT"},
        {"spin-lock", "guard\n        LOCK"},
        {"monitor", "returned\n        NOTIFY"},
    }));
    CHECK(altered(name, instruction, name == "monitor" ? "0\nADROP\nADROP" : "0\nADROP")
              .stop()
              .reason == Stop::Reason::fault);
}

TEST_CASE("keeping the array's address in a register saves the loop its reload") {
    Guest guest = Guest::of_firmware("array-loop");
    guest.require_halt();
    // For 100 passes; entering and leaving take the rest.
    CHECK(guest.cycles_in("reloading") / 100 == 21);
    CHECK(guest.cycles_in("keeping") / 100 == 11);
}
