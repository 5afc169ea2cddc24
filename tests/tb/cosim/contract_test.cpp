// The timing diagrams of the two contracts in docs/, on the model and the RTL together.

#include "callsim/cosim/lockstep.hpp"
#include "callsim/sim/kernel.hpp"
#include "callsim/testing/catch.hpp"

using namespace callsim;
using namespace callsim::regstack;

namespace {

class Diagram : sc_core::sc_module {
public:
    Diagram(const sc_core::sc_module_name& name, const Config& config)
        : sc_module{name}, unit_{"both", config, config} {}

    /// Starts with one procedure that has filled its need.
    void begin(unsigned words) {
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
        unit_.clock({.command = {.op = Op::call, .window = {0, words}}, .capacity = 100}, 0);
        for (unsigned pushed = 0; pushed < words; ++pushed) {
            unit_.clock({.command = {.op = Op::push}, .capacity = 100}, 0);
        }
    }

    /// Each string has a character a cycle.
    void play(std::map<Cycles, Command> commands, std::string_view bus_idle,
              std::string_view mem_ready) {
        for (Cycles cycle = 0; cycle < mem_ready.size(); ++cycle) {
            const Status status = unit_.status();
            ready += status.ready ? '1' : '0';
            moving += name_of(status.moving).front();
            index += status.mem_valid ? std::to_string(status.mem_index) : ".";
            stored += std::to_string(status.stored);
            unit_.clock({.command = commands[cycle],
                         .capacity = 100,
                         .bus_idle = bus_idle[cycle] == '1',
                         .mem_ready = mem_ready[cycle] == '1'},
                        cycle);
        }
    }

    /// A cycle in which port a names a register, and reads the one that was named before.
    void step(const Command& command, unsigned named, bool reads, bool bus_idle = false) {
        const Inputs inputs{
            .command = command, .a = {reads, named}, .capacity = 100, .bus_idle = bus_idle};
        const Answer answer = unit_.answer(inputs, 0);
        ready += unit_.status().ready ? '1' : '0';
        data += answer.refusal != Refusal::none ? "!" : reads ? std::to_string(answer.a) : ".";
        unit_.clock(inputs, 0);
    }

    std::string data, ready, moving, index, stored;

private:
    cosim::Lockstep unit_;
};

} // namespace

TEST_CASE("a call that spills two words stalls from the next cycle until the second is stored") {
    const Kernel kernel;
    Diagram diagram{"diagram", {.registers = 8}};
    diagram.begin(6);
    diagram.play({{0, {.op = Op::call, .window = {0, 4}}}}, "00000000", "00010010");
    CHECK(diagram.ready == "10000001");
    CHECK(diagram.moving == "issssssi");
    CHECK(diagram.index == ".000111.");
    CHECK(diagram.stored == "00001112");
}

TEST_CASE("a return that wants the word in flight waits for its spill and its fill") {
    const Kernel kernel;
    Diagram diagram{"diagram", {.registers = 8, .policy = "background", .tuning = {1, 0, 4}}};
    diagram.begin(3);
    diagram.play({{0, {.op = Op::call, .window = {0, 2}}}, {2, {.op = Op::ret, .window = {3, 3}}}},
                 "010000001", "000010010");
    CHECK(diagram.ready == "111000001");
    CHECK(diagram.moving == "iisssfffi");
    CHECK(diagram.index == "..000000.");
}

TEST_CASE("a flush, an adopt and an unwind move only the words that they must") {
    const Kernel kernel;
    Diagram diagram{"diagram", {.registers = 8}};
    diagram.begin(2);
    diagram.play({{0, {.op = Op::flush}},
                  {3, {.op = Op::adopt, .window = {1, 1}, .amount = 9}},
                  {5, {.op = Op::unwind, .window = {1, 1}, .amount = 5}}},
                 "00000000", "11111111");
    CHECK(diagram.ready == "10010101");
    CHECK(diagram.moving == "issififi");
    CHECK(diagram.index == ".01.8.3.");
    CHECK(diagram.stored == "00129843");
}

TEST_CASE("a write that changes a single bit ends the RTL's rest") {
    const Kernel kernel;
    Diagram diagram{"diagram", {.registers = 8}};
    diagram.begin(1);
    for (unsigned bits = 0; bits <= 64; ++bits) {
        const Word value = bits == 0 ? 0 : ~Word{0} >> (64 - bits);
        // A rest is kept for each state of the bus, so this one does not replace the read's.
        diagram.step({.op = Op::write, .data = value}, 0, false, true);
        diagram.data.clear();
        diagram.step({}, 0, true);
        REQUIRE(diagram.data == std::to_string(value));
    }
}

TEST_CASE("the pipelined unit reads what the last cycle wrote, and pauses after a refusal") {
    const Kernel kernel;
    Diagram diagram{"diagram", {.registers = 8, .design = Design::pipelined}};
    diagram.begin(0);
    diagram.step({.op = Op::call, .window = {0, 2}}, 0, false);
    diagram.step({.op = Op::push, .data = 5}, 0, false);
    diagram.step({.op = Op::push, .data = 6}, 1, true);
    diagram.step({.op = Op::write, .number = 1, .data = 7}, 1, true);
    diagram.step({}, 0, true);
    diagram.step({.op = Op::push, .data = 8}, 0, false);
    diagram.step({}, 0, false);
    diagram.step({}, 0, true);
    CHECK(diagram.data == "..557!.6");
    CHECK(diagram.ready == "11111101");
}
