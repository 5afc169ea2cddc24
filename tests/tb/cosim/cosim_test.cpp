#include "callsim/cosim/data_check.hpp"
#include "callsim/cosim/lockstep.hpp"
#include "callsim/cosim/plan.hpp"
#include "callsim/sim/hierarchy.hpp"
#include "callsim/stack_bench/random_program.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/support/files.hpp"

#include <regex>
#include <set>

using namespace callsim;
using namespace callsim::regstack;
using namespace callsim::testing;

namespace {

using Assignments = std::vector<std::pair<std::string, std::string>>;

Plan plan_with(const Assignments& assignments) {
    Settings settings;
    declare_settings(settings);
    for (const auto& [name, value] : assignments) {
        settings.set("regstack." + name, value);
    }
    return cosim::plan_from(settings);
}

/// A model that stores one word with a bit flipped.
class Corrupting : public Unit {
public:
    Corrupting(const sc_core::sc_module_name& name, const Config& config)
        : Unit{name}, model_{"model", config} {}

    [[nodiscard]] Status status() const override {
        Status shown = model_.status();
        shown.mem_wdata ^= shown.mem_index == 2 ? 1 : 0;
        return shown;
    }
    Answer answer(const Inputs& inputs, Cycles now) override { return model_.answer(inputs, now); }
    void clock(const Inputs& inputs, Cycles now) override { model_.clock(inputs, now); }

private:
    Model model_;
};

std::optional<Mismatch> mismatch_in_two_calls(const UnitFactory& make_unit) {
    StackBench bench{{{Config{.name = "int", .registers = 8}}, make_unit}};
    try {
        bench.run([&] {
            bench.call(0x10, 8);
            bench.call(0x20, 3);
        });
    } catch (const Mismatch& mismatch) {
        return mismatch;
    }
    return std::nullopt;
}

} // namespace

TEST_CASE("model, rtl and both take the same cycles and make the same transfers", "[lockstep]") {
    const std::string design = GENERATE("plain", "pipelined");
    const std::string policy = GENERATE("lazy", "block", "background");
    const std::string skip = GENERATE("false", "true");
    const Cycles wait_states = GENERATE(0, 3);
    const auto run = [&](const char* impl, const char* compare) {
        return run_random_program(plan_with({{"impl", impl},
                                             {"compare", compare},
                                             {"design", design},
                                             {"policy", policy},
                                             {"block", "3"},
                                             {"skip_unchanged", skip},
                                             {"word_cycles", wait_states == 0 ? "1" : "4"}}),
                                  {.wait_states = wait_states});
    };
    CAPTURE(design, policy, skip, wait_states);
    const Record both = run("both", "cycles");
    CHECK(both.transfers.size() > 100);
    CHECK((run("model", "cycles") == both));
    CHECK((run("rtl", "cycles") == both));
    CHECK((run("both", "data") == both));
}

TEST_CASE("the RTL and the model agree wherever a run is stopped") {
    const std::string design = GENERATE("plain", "pipelined");
    const std::string policy = design == "plain" ? "background" : "lazy";
    for (Cycles limit = 200; limit < 260; ++limit) {
        const auto run = [&](const char* impl) {
            return run_random_program(
                plan_with({{"impl", impl}, {"design", design}, {"policy", policy}}),
                {.wait_states = 2, .limit = limit});
        };
        CAPTURE(design, limit);
        CHECK((run("model") == run("rtl")));
    }
}

TEST_CASE("every flip-flop of the plain design ends in _q, as the skipping of rests assumes") {
    const std::regex assignment{R"((\w+)(\[[^\]]*\])?\s*<=)"};
    std::set<std::string> assigned;
    for (const std::string file : {"regstack", "regstack_check", "regstack_engine"}) {
        const std::string text = read_file(source_file("rtl/" + file + ".sv"));
        for (std::sregex_iterator match{text.begin(), text.end(), assignment}, end; match != end;
             ++match) {
            assigned.insert((*match)[1]);
        }
    }
    REQUIRE(assigned.contains("file_q"));
    std::erase_if(assigned, [](const std::string& name) { return name.ends_with("_q"); });
    CAPTURE(assigned);
    CHECK(assigned.empty());
}

TEST_CASE("both reports the first output that differs, with its cycle and both values") {
    const auto mismatch = mismatch_in_two_calls([](const Config& config) {
        Config other = config;
        other.policy = "block";
        return std::make_unique<cosim::Lockstep>("both", config, other);
    });
    REQUIRE(mismatch);
    // Nine cycles of the first call, one of the second, and three words of four cycles.
    CHECK(mismatch->cycle == 22);
    CHECK(mismatch->signal == "int.ready_o");
    CHECK(mismatch->model == 1);
    CHECK(mismatch->rtl == 0);
}

TEST_CASE("comparing only data lets other timing pass, and catches a wrong word") {
    const auto checked = [](const UnitFactory& make_unit) {
        return mismatch_in_two_calls([&](const Config& config) {
            return std::make_unique<cosim::DataCheck>("both", config, make_unit);
        });
    };
    CHECK(!checked([](Config config) {
        config.policy = "block";
        return std::make_unique<cosim::RtlUnit>("rtl", config);
    }));
    const auto mismatch =
        checked([](const Config& config) { return std::make_unique<Corrupting>("rtl", config); });
    REQUIRE(mismatch);
    CHECK(mismatch->signal == "int.mem_wdata_o");
    CHECK(mismatch->rtl == 0x11);
}

TEST_CASE("the RTL refuses what the model refuses, however large the number", "[lockstep]") {
    const std::string impl = GENERATE("both", "rtl");
    StackBench bench{plan_with({{"impl", impl}, {"design", GENERATE("plain", "pipelined")}})};
    bench.run([&] {
        bench.call(1, 2);
        CHECK_THROWS_WITH(bench.stack().read(512), Catch::Contains("register 512 is beyond"));
        CHECK_THROWS_WITH(bench.stack().pop(513), Catch::Contains("underflow"));
        CHECK_THROWS_WITH(bench.stack().push(1), Catch::Contains("beyond the need of 2"));
        CHECK_THROWS_WITH(bench.stack().call({0, 514}), Catch::Contains("need of 514"));
        CHECK(bench.stack().read(1) == 1);
    });
}

TEST_CASE("the pipelined unit has registers 0 and 1 at hand, and one that was named ahead") {
    StackBench bench{plan_with({{"impl", GENERATE("model", "both")}, {"design", "pipelined"}})};
    RegisterStack& stack = bench.stack();
    const auto cycles_to_read = [&](unsigned number) {
        const Cycles before = bench.timeline.now();
        CHECK(stack.read(number) == number);
        bench.tick();
        return bench.timeline.now() - before;
    };
    bench.run([&] {
        stack.call({0, 4});
        for (const Word word : {3, 2, 1, 0}) {
            bench.tick();
            stack.push(word);
        }
        bench.tick();
        CHECK(cycles_to_read(0) == 1);
        CHECK(cycles_to_read(1) == 1);
        CHECK(cycles_to_read(3) == 2);
        stack.name_ahead(2);
        CHECK(cycles_to_read(1) == 1);
        CHECK(cycles_to_read(2) == 1);
        CHECK(cycles_to_read(1) == 1);
    });
    CHECK(stack.read_waits.value() == 1);
}

TEST_CASE("a stack with the default settings is co-simulated as it is synthesised") {
    Config config = plan_with({{"design", GENERATE("plain", "pipelined")}}).stacks[int_stack];
    const cosim::Variant lean = cosim::variant_for(config);
    CHECK((lean.is_lean && lean.width == 32 && lean.design == config.design));
    config.policy = "block";
    CHECK(!cosim::variant_for(config).is_lean);
}

TEST_CASE("a policy that the RTL lacks is an error") {
    CHECK_THROWS_WITH(StackBench{plan_with({{"impl", "both"}, {"policy", "restore"}})},
                      Catch::Contains("only the model has the policy \"restore\""));
}

TEST_CASE("the RTL's inner signals are probes, on the same cycles as the model's") {
    StackBench bench{plan_with({{"impl", "both"}})};
    ProbeLog log{bench.stacks};
    bench.run([&] {
        bench.call(0xa, 14);
        bench.call(0xb, 5);
        bench.tick();
    });
    CHECK(log["int.both.rtl.regstack.stored_q"].size() == 4);
    CHECK(log["int.both.rtl.regstack.stored_q"] == log["int.both.model.stored"]);
    CHECK(log["int.both.rtl.regstack.file_q_1"] == log["int.both.model.file_1"]);
    CHECK(log["int.both.rtl.regstack.engine_background_q"].size() == 1);
}
