#include "callsim/boards/pdp11/conform.hpp"
#include "callsim/conform/gzip.hpp"
#include "callsim/cpu/pdp11/cpu.hpp"
#include "callsim/sim/kernel.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tlm_utils/simple_target_socket.h>

#include <sstream>

using namespace callsim;
using namespace callsim::pdp11;

namespace {

constexpr Word mov_r4_r4 = 010404;
constexpr Timebase vm1_clock{3'000'000};

/// A row of the timing table.
struct Timing {
    std::string op;
    std::string variant;
    Word opcode = mov_r4_r4;
    Cycles waits = 0;
    std::string figures; ///< fetch to fetch, what it adds to the next instruction, the bus trace
};

/// A processor on a bus that gives it one opcode, and then MOV R4,R4 for every word it reads, so
/// that any operand is a good address and the next instruction is known wherever it is.
class TimingBench : public sc_core::sc_module {
public:
    TimingBench(const sc_core::sc_module_name& name, Timing row)
        : sc_module{name}, row_{std::move(row)} {
        cpu_.bus.port.socket.bind(socket_);
        socket_.register_b_transport(this, &TimingBench::b_transport);
        for (unsigned index = 0; index < pc_register; ++index) {
            cpu_.write_register(index, 03000 + 0100 * index);
        }
        cpu_.start_at(01000);
        cpu_.write_register(psw_register, row_.op == "*TBIT" && is_entry() ? trace_bit : 0);
        connect_request();
        cpu_.bus.cycles.listen([this](const BusCycle& cycle) { cycles_.push_back(cycle); });
        cpu_.retired.listen([this](const Retirement& done) { boundaries_.push_back(done.end); });
    }

    std::string measure() {
        // An interrupt follows the instruction, and a trap takes over from one that timed out.
        const bool has_second_part = is_entry() || row_.op == "*WAIT" || row_.op == "*TIMEOUT";
        for (Cycles end = 20; boundaries_.size() < (has_second_part ? 3U : 2U) && end < 2000;
             end += 20) {
            run_kernel_until(vm1_clock.at(end));
        }
        const Cycles from = is_entry() ? boundaries_.at(0) : 0;
        const Cycles to = boundaries_.at(has_second_part ? 1 : 0);
        const Cycles next = boundaries_.at(has_second_part ? 2 : 1) - to;

        constexpr std::array letters = {"F", "R", "W", "RW", "IAK"};
        std::vector<std::string> trace;
        for (const BusCycle& cycle : cycles_) {
            if (cycle.start >= from && cycle.start < to) {
                std::string kind = letters.at(static_cast<std::size_t>(cycle.kind));
                kind.back() = cycle.is_byte && kind.back() == 'W' ? 'B' : kind.back();
                trace.push_back(
                    fmt::format("{}@{}+{}", kind, cycle.start - from, cycle.end - cycle.start));
            }
        }
        return fmt::format("{},{},{}", to - from, static_cast<int>(next - (8 + row_.waits)),
                           fmt::join(trace, " "));
    }

private:
    [[nodiscard]] bool is_entry() const { return row_.variant == "entry"; }

    void connect_request() {
        using Input = InterruptLogic::Input;
        const std::map<std::string, Input> inputs = {
            {"*ACLO", Input::power_fail}, {"*IRQ2", Input::irq2}, {"*IRQ3", Input::irq3}};
        if (inputs.contains(row_.op)) {
            cpu_.interrupts.connect(request_, inputs.at(row_.op));
        } else if (row_.op == "*VIRQ" || row_.op == "*WAIT") {
            cpu_.interrupts.connect_vectored(request_, 060, row_.waits);
        }
        sc_core::sc_spawn([this] {
            wait(vm1_clock.duration(row_.op == "*WAIT" ? 40 : 1));
            request_.set(true, vm1_clock.now());
        });
    }

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
        const unsigned number = transfers_++;
        const bool pops_trace_bit = row_.variant == "straight after RTI" && number == 2;
        const Word word = number == 0 ? row_.opcode : pops_trace_bit ? Word{trace_bit} : mov_r4_r4;
        if (payload.is_read()) {
            std::memcpy(payload.get_data_ptr(), &word, sizeof word);
        }
        const bool is_silent = row_.op == "*TIMEOUT" && number == 1;
        payload.set_response_status(is_silent ? tlm::TLM_ADDRESS_ERROR_RESPONSE
                                              : tlm::TLM_OK_RESPONSE);
        delay += vm1_clock.duration(payload.get_address() == 0177716 ? 0 : row_.waits);
    }

    Timing row_;
    Cpu cpu_{"cpu", {{vm1_clock}, false}};
    tlm_utils::simple_target_socket<TimingBench> socket_{"socket"};
    InterruptLine request_{"request"};
    unsigned transfers_ = 0;
    std::vector<BusCycle> cycles_;
    std::vector<Cycles> boundaries_;
};

std::string measure(const Timing& row) {
    const Kernel kernel;
    TimingBench bench{"bench", row};
    return bench.measure();
}

Timing parse_row(const std::string& line) {
    std::istringstream fields{line};
    const auto next = [&fields](char end = ',') {
        std::string field;
        std::getline(fields, field, end);
        return field;
    };
    Timing row{.op = next(), .variant = "", .figures = ""};
    next();
    next();
    row.variant = next();
    if (const std::string opcode = next(); !opcode.empty()) {
        row.opcode = static_cast<Word>(std::stoi(opcode, nullptr, 8));
    }
    row.waits = std::stoul(next());
    row.figures = next('\r');
    return row;
}

} // namespace

TEST_CASE("every row of the timing table holds: instructions, interrupts, traps and timeouts") {
    std::istringstream lines{read_gzip(testing::reference_file("pdp11/timing.csv.gz"))};
    std::string line;
    std::getline(lines, line);
    std::size_t rows = 0;
    for (; std::getline(lines, line); ++rows) {
        const Timing row = parse_row(line);
        INFO(line);
        REQUIRE(measure(row) == row.figures);
    }
    CHECK(rows > 18'000);
}

TEST_CASE("every bus cycle of the reference programs matches") {
    const Conformance result = conform(testing::reference_file("pdp11/programs.json.gz"));
    CAPTURE(result.failures);
    CHECK(result.failures.empty());
    CHECK(result.cases == 100);
}

TEST_CASE("the instructions of a call take the clocks that the step rules give") {
    const auto with_waits = [](Word opcode, Cycles waits) {
        return measure({"", "", opcode, waits, ""});
    };
    CHECK(with_waits(006403, 0) == "25,-1,F@0+4 R@17+4");        // MARK 3
    CHECK(with_waits(006403, 7) == "39,-1,F@0+11 R@24+11");      // a wait state costs each read
    CHECK(with_waits(000207, 0) == "24,-1,F@0+4 R@16+4");        // RTS PC
    CHECK(with_waits(004767, 0) == "33,-1,F@0+4 R@10+4 W@22+6"); // JSR PC,X(PC)
    CHECK(with_waits(010546, 0) == "30,-1,F@0+4 W@17+9");        // MOV R5,-(SP)
}
