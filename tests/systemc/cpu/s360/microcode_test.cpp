// The micro-program is what makes the results and the times.

#include "callsim/cpu/s360/cpu.hpp"
#include "callsim/cpu/s360/micro_program.hpp"
#include "callsim/cpu/s360/microcode_text.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"

#include "random_cases.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <regex>
#include <set>

namespace callsim::s360 {
namespace {

using micro::Place;
using micro::Unit;

bool has_unit(const MicroProgram::Step& step, Unit unit) {
    return std::ranges::any_of(step.orders,
                               [&](const auto& order) { return order.action.unit == unit; });
}

bool is_padding(const MicroProgram::Step& step) {
    return has_unit(step, Unit::padding) || has_unit(step, Unit::decimal);
}

/// Why the datapath could not do a step in one cycle; empty if it could.
std::string conflict_in(const MicroProgram::Step& step) {
    const auto is_word_register = [](Place place) {
        return (place >= Place::l && place <= Place::h) || place == Place::iar;
    };
    std::multiset<Unit> units;
    std::set<Place> local_words;
    for (const MicroProgram::Order& order : step.orders) {
        const micro::Action& action = order.action;
        units.insert(action.unit);
        if (action.unit == Unit::shifter && action.a != micro::sum) {
            units.insert(Unit::adder);
        }
        for (const micro::Operand& operand : {action.target, action.a, action.b}) {
            if (micro::is_in_local_store(operand.place)) {
                local_words.insert(operand.place);
            }
        }
        if (action.unit == Unit::path && action.function == micro::Function::move &&
            is_word_register(action.target.place) && is_word_register(action.a.place)) {
            return "a word passes the adder by";
        }
        if (action.unit == Unit::mover && action.a.width > 8 && action.a.place >= Place::l &&
            action.a.place <= Place::h) {
            return "the mover takes more than a byte";
        }
    }
    for (const Unit unit : {Unit::adder, Unit::shifter, Unit::mover, Unit::storage}) {
        if (units.count(unit) > 1) {
            return "a unit is used twice";
        }
    }
    return local_words.size() > 1 ? "it has two words of local store" : "";
}

TEST_CASE("a microword uses the adder, the mover, local store and storage once at most") {
    for (const MicroProgram::Routine& routine : micro_program().routines) {
        for (const MicroProgram::Step& step : routine.steps) {
            INFO(step.place << step.transfers);
            CHECK(conflict_in(step).empty());
        }
    }
}

/// One case of an instruction. What follows it is long enough to need the next fetch.
class Trial {
public:
    explicit Trial(Storage storage) : storage_{std::move(storage)} {
        storage_.put(0x60, 0x0002'0000'0000'0060, 8);
        storage_.put(0x68, 0x0002'0000'0000'0068, 8);
        storage_.put_hex(0x200, "980F0800 82000840"); // LM and LPSW
        storage_.put_hex(layout::target, "4100 41EE 0700 0A02");
        const Word next = code() + length_of(storage_.bytes[code()]);
        storage_.put_hex(next, "41FFF123 0A01");
    }

    /// Puts other instructions in its place.
    Trial& with(std::string_view hex) {
        storage_.put_hex(code(), hex);
        return *this;
    }

    [[nodiscard]] Program program(const testing::Assignments& settings = {}) const {
        Program program = storage_.program(0x200);
        program.settings.set("memory.size", "8192");
        for (const std::string& setting : settings) {
            const std::size_t equals = setting.find('=');
            program.settings.set(setting.substr(0, equals), setting.substr(equals + 1));
        }
        return program;
    }

private:
    [[nodiscard]] Word code() const { return static_cast<Word>(storage_.get(layout::psw + 5, 3)); }

    Storage storage_;
};

struct Ending {
    std::vector<Double> seen; ///< all that the program could: registers, PSW and storage
    Cycles cycles = 0;
};

/// No instruction may count on what another has left, so each finds rubbish in the working
/// registers. `visited` gains the address of each step that runs.
Ending ending_of(const Program& program, const MicroProgram& followed, Word rubbish,
                 std::set<unsigned>* visited = nullptr) {
    ScriptedTerminal terminal;
    Simulation simulation{program, terminal};
    Processor& cpu = simulation.processor();
    const auto unit = [&](const char* name) {
        return sc_core::sc_find_object(fmt::format("{}.{}", cpu.name(), name).c_str());
    };
    dynamic_cast<Sequencer&>(*unit("sequencer")).follow(followed);
    auto& working = dynamic_cast<WorkingRegisters&>(*unit("working"));
    auto& work = dynamic_cast<WorkArea&>(*unit("work_area"));
    std::minstd_rand random{rubbish};
    const auto any_word = [&] {
        const auto bits = static_cast<Word>(3 * random());
        return bits >> random() % 2 * 29;
    };
    cpu.executed.listen([&](const Execution& /*done*/) {
        for (unsigned name = 0; name < WorkingRegisters::buffer; ++name) {
            working.write(static_cast<WorkingRegisters::Name>(name), any_word());
        }
        std::ranges::generate(work.words, any_word);
    });
    if (visited != nullptr) {
        cpu.micro_steps.listen([&](const MicroEvent& step) {
            if (step.label.front() != ' ') {
                visited->insert(std::stoi(std::string{step.label}, nullptr, 16));
            }
        });
    }
    Ending ending{{static_cast<Double>(simulation.run(4000).reason)}, cpu.cycles()};
    for (std::size_t number = 0; number <= GeneralRegisters::count; ++number) {
        ending.seen.push_back(cpu.read_register(number));
    }
    Storage after{layout::end};
    after.read_from(simulation.board());
    ending.seen.push_back(std::hash<std::string>{}({after.bytes.begin(), after.bytes.end()}));
    return ending;
}

/// These only choose the quicker of two ways to one result, in steps that do other work too.
bool is_short_cut(std::string_view routine, std::string_view transfer) {
    return (routine == "multiply" && transfer == "SUM <- R - M") ||
           (routine == "combine fields" && transfer == "S0 <- S1");
}

/// The transfers of a micro-program that have not yet been seen to matter.
class Unproven {
public:
    Unproven() {
        for (MicroProgram::Routine& routine : changed_.routines) {
            for (MicroProgram::Step& step : routine.steps) {
                for (MicroProgram::Order& order : step.orders) {
                    if (order.action.is_transfer() && !is_padding(step)) {
                        left_.push_back({&step, &order, is_short_cut(routine.name, order.text)});
                    }
                }
            }
        }
    }

    [[nodiscard]] std::size_t size() const { return left_.size(); }

    /// Whether an instruction's listing has any.
    [[nodiscard]] bool is_among(const std::string& listing) const {
        return std::ranges::any_of(left_, [&](const Suspect& suspect) {
            return listing.find("\n  " + suspect.step->place.substr(0, 4)) != std::string::npos;
        });
    }

    /// Runs a trial without each of those that it reaches, and drops those that it misses.
    void try_with(const Trial& trial) {
        const Program program = trial.program();
        std::set<unsigned> visited;
        const Ending right = ending_of(program, changed_, ++rubbish_, &visited);
        std::erase_if(left_, [&](const Suspect& suspect) {
            if (!visited.contains(suspect.step->address)) {
                return false;
            }
            const micro::Action kept = std::exchange(suspect.order->action, {});
            const Ending without = ending_of(program, changed_, rubbish_);
            suspect.order->action = kept;
            return suspect.is_short_cut ? without.cycles != right.cycles
                                        : without.seen != right.seen;
        });
    }

    [[nodiscard]] std::string as_text() const {
        std::string text;
        for (const Suspect& suspect : left_) {
            text += suspect.step->place + suspect.order->text + "\n";
        }
        return text;
    }

private:
    struct Suspect {
        const MicroProgram::Step* step;
        MicroProgram::Order* order;
        bool is_short_cut;
    };

    MicroProgram changed_ = micro_program();
    std::vector<Suspect> left_;
    Word rubbish_ = 0;
};

/// What random cases seldom or never have.
constexpr std::array rare_cases{
    "41100050 1B22 0812 0932 0A01",    // a key that is read back
    "41200001 89200010 0932 0A01",     // the key of a block that is not there
    "9C000000 41FFF123 0A01",          // a channel
    "41100005 8910001D 8B100002 0A01", // a negative number that loses a zero in SLA's moves by 1
    "41100001 8910001E 8B100002 0A01", // and a positive one that loses a one
    "41200001 8920001E 8F200002 0A01", // SLDA overflows only in its moves by 1,
    "41200005 8920001D 8F200002 0A01", // and with a negative number too
    "05C0 4F30C00E 0A01 0700 0700 0700 0700 00000300 0000000D", // CVB of -3,000,000,000,
    "05C0 4F30C00E 0A01 0700 0700 0700 0700 00000300 0000000C", // and of 3,000,000,000
};

TEST_CASE("every step is a wait or padding, or has transfers that a program's result needs") {
    for (const MicroProgram::Routine& routine : micro_program().routines) {
        for (const MicroProgram::Step& step : routine.steps) {
            INFO(step.place);
            CHECK((has_unit(step, Unit::wait) || is_padding(step) ||
                   std::ranges::any_of(
                       step.orders, [](const auto& order) { return order.action.is_transfer(); })));
        }
    }

    Unproven unproven;
    REQUIRE(unproven.size() > 500);
    RandomCases random{1};
    for (unsigned round = 0; round < 10; ++round) {
        for (const char* code : rare_cases) {
            unproven.try_with(Trial{random.make(*find_encoding("LR"))}.with(code));
        }
    }
    std::vector<std::pair<Encoding, std::string>> open;
    for (const Encoding& encoding : RandomCases::instructions()) {
        open.emplace_back(encoding, list_microcode(encoding.mnemonic));
    }
    for (unsigned round = 0; round < 3000 && !open.empty(); ++round) {
        for (const auto& [encoding, listing] : open) {
            unproven.try_with(Trial{random.make(encoding)});
        }
        std::erase_if(open, [&](const auto& each) { return !unproven.is_among(each.second); });
    }
    CHECK_THAT(unproven.as_text(), Catch::Equals(""));
}

TEST_CASE("the tables and their compiled form agree, and each cycle is a step or a named wait") {
    const testing::Assignments memory =
        GENERATE(testing::Assignments{}, testing::Assignments{"memory.wait_states=3"},
                 testing::Assignments{"cache.size=64", "memory.model=dram"});
    RandomCases random{static_cast<unsigned>(1 + memory.size() + Catch::rngSeed())};
    for (const Encoding& encoding : RandomCases::instructions()) {
        INFO(encoding.mnemonic);
        const Program program = Trial{random.make(encoding)}.program(memory);
        const auto all_of = [](testing::Run& run) {
            run.until();
            return run.results().dump() + run.bus_trace();
        };
        std::string expected;
        {
            testing::Run compiled{program};
            expected = all_of(compiled);
        }

        testing::Run watched{program};
        std::set<Cycles> busy;
        find_all<Tap<Transfer>>(watched.simulation().board())
            .at(0)
            ->listen([&](const Transfer& transfer) {
                for (Cycles cycle = 0; cycle < transfer.length; ++cycle) {
                    busy.insert(transfer.start + cycle);
                }
            });
        Cycles next = 0;
        Cycles faults = 0;
        watched.simulation().processor().micro_steps.listen([&](const MicroEvent& step) {
            const bool is_wait = step.transfer.starts_with("wait ");
            const bool is_explained =
                is_wait ? busy.contains(step.cycle) : step.label.front() != ' ';
            faults += step.cycle == next++ && is_explained ? 0 : 1;
        });
        CHECK(all_of(watched) == expected);
        CHECK(next == watched.cycles());
        CHECK(faults == 0);
    }
}

TEST_CASE("the machine's page lists all padding, and it is in no call or fixed-point instruction") {
    std::set<std::string> padded;
    for (const std::string& name : microcode_names()) {
        if (std::isupper(name.front()) != 0 &&
            list_microcode(name).find("padding") != std::string::npos) {
            padded.insert(name);
        }
    }
    // SVC's own steps are real, but the supervisor's are not.
    padded.insert("SVC");

    const std::string page = read_file(testing::source_file("docs/s360.md"));
    const std::size_t start = page.find("\n## Padding\n");
    const std::string section = page.substr(start, page.find("\n## ", start + 1) - start);
    std::set<std::string> listed;
    const std::regex row{R"(\n\| ([A-Z, ]+) \|)"};
    const std::regex mnemonic{"[A-Z]+"};
    for (std::sregex_iterator each{section.begin(), section.end(), row};
         each != std::sregex_iterator{}; ++each) {
        const std::string cell = (*each)[1];
        listed.insert(std::sregex_token_iterator{cell.begin(), cell.end(), mnemonic}, {});
    }
    CHECK(listed == padded);

    // The branches, and the fixed-point and logical instructions on registers.
    for (const Encoding& encoding : encodings) {
        const unsigned code = encoding.opcode;
        const bool is_real = code < 0x08 || (code >= 0x10 && code <= 0x50) ||
                             (code >= 0x54 && code <= 0x60) || (code >= 0x80 && code <= 0x98);
        INFO(encoding.mnemonic);
        CHECK_FALSE((is_real && padded.contains(std::string{encoding.mnemonic})));
    }
    // Nor do the routines that all instructions share have any.
    for (auto entry = static_cast<Link>(Entry::from_storage);
         entry <= static_cast<Link>(Entry::interruption); ++entry) {
        CHECK(std::ranges::none_of(micro_program()[entry].steps, is_padding));
    }
}

TEST_CASE("the listing has each instruction's routines, by any name and in either case") {
    CHECK_THAT(list_microcode("balr"), Catch::StartsWith("BALR (05)\nlink register:\n") &&
                                           Catch::Contains("L <- PSW.right") &&
                                           Catch::Contains("if #R2 != 0 go to branch and link") &&
                                           Catch::Contains("IAR <- H"));
    CHECK_THAT(list_microcode("Divide"), Catch::StartsWith("divide:\n"));
    CHECK(list_microcode("BAS").empty());
    CHECK(list_microcode("").empty());
    for (const std::string& name : microcode_names()) {
        CHECK_FALSE(list_microcode(name).empty());
    }
}

} // namespace
} // namespace callsim::s360
