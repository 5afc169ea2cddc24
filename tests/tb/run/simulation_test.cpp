#include "callsim/memory/memory.hpp"
#include "callsim/run/child.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing_runs/runs.hpp"

#include <nlohmann/json.hpp>

namespace callsim::testing {
namespace {

/// Counts the microseconds of whatever kernel it is in.
class Ticker : public sc_core::sc_module {
public:
    unsigned ticks = 0;

    explicit Ticker(const sc_core::sc_module_name& name) : sc_module{name} {
        sc_core::sc_spawn([this] {
            for (;; ++ticks) {
                sc_core::wait(1, sc_core::SC_US);
            }
        });
    }
};

/// 269 cycles at 3 MHz.
Program short_program() {
    return firmware("programs/pdp11/timed/mark-jmp.mac");
}
constexpr Cycles short_cycles = 269;
constexpr unsigned short_microseconds = 89;

Memory device(const char* name) {
    return Memory{name, 2, {Timebase{3'000'000}}};
}
constexpr Range device_range{0177300, 2};

template <typename Action>
void check_error(const Action& action, const std::string& part) {
    std::string message;
    try {
        action();
    } catch (const std::exception& error) {
        message = error.what();
    }
    INFO(message);
    CHECK(message.find(part) != std::string::npos);
}

TEST_CASE("a module built before the first Simulation runs in it, with no second kernel") {
    const auto ticks = run_in_child([](const Ask&) {
        forbid_fresh_kernels();
        const Ticker ticker{"ticker"};
        Run{short_program()}.until();
        return ticker.ticks;
    });
    CHECK(ticks.get<unsigned>() >= short_microseconds);
}

TEST_CASE("a program that forbids fresh kernels is refused a second Simulation") {
    const auto run_twice = [](const Ask&) {
        forbid_fresh_kernels();
        Run{short_program()}.until();
        return Run{short_program()}.until().cycles();
    };
    check_error([&] { run_in_child(run_twice); }, "may not make a second SystemC kernel");
}

TEST_CASE("a module built before a Simulation runs in it under a Kernel, time after time") {
    for (int round = 0; round < 2; ++round) {
        const Kernel kernel;
        const Ticker ticker{"ticker"};
        Run{short_program()}.until();
        CHECK(ticker.ticks >= short_microseconds);
    }
}

TEST_CASE("Simulations follow one another, each with the modules built after it") {
    for (int round = 0; round < 3; ++round) {
        Run run{short_program()};
        const Ticker ticker{"ticker"};
        CHECK(run.until().cycles() == short_cycles);
        CHECK(ticker.ticks >= short_microseconds);
    }
}

TEST_CASE("a Simulation follows a bench that has run, and one that was refused") {
    const Kernel kernel;
    if (GENERATE(true, false)) {
        const Ticker ticker{"ticker"};
        sc_core::sc_start(1, sc_core::SC_US);
    } else {
        check_error([] { Run{program_from("high.mac", ".=170000\nHALT")}; }, "does not fit");
    }
    CHECK(Run{short_program()}.until().cycles() == short_cycles);
}

TEST_CASE("a bench runs after the first Simulation has ended, and another Simulation after it") {
    Run{short_program()}.until();
    const Ticker ticker{"ticker"};
    sc_core::sc_start(5.5, sc_core::SC_US);
    CHECK(ticker.ticks == 5);
    CHECK(Run{short_program()}.until().cycles() == short_cycles);
}

TEST_CASE("a module that a second Simulation would leave behind is an error") {
    const Kernel kernel;
    std::optional<Run> first{short_program()};
    if (GENERATE(true, false)) {
        first.reset();
    }
    const Ticker ticker{"ticker"};
    check_error([] { Run{short_program()}; }, "\"ticker\" would never run");
}

TEST_CASE("under a Kernel, SystemC refuses a module after a Simulation has run") {
    const Kernel kernel;
    Run{short_program()}.until();
    check_error([] { Ticker{"ticker"}; }, "insert module failed");
}

TEST_CASE("a device of one Simulation cannot be attached to another") {
    const Kernel kernel;
    Run first{short_program()};
    Memory memory = device("device");
    first.simulation().board().attach(memory.socket, device_range);
    Run second{short_program()};
    check_error([&] { second.simulation().board().attach(memory.socket, device_range); },
                "\"device\" is in the kernel of another simulation");
}

TEST_CASE("a Simulation waits while a later one lives, and then runs") {
    Run first{short_program()};
    {
        Run second{short_program()};
        check_error([&] { first.until(); }, "while a later Simulation");
        CHECK(second.until().cycles() == short_cycles);
    }
    CHECK(first.until().cycles() == short_cycles);
}

} // namespace
} // namespace callsim::testing
