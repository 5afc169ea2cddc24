#include "callsim/cosim/plan.hpp"
#include "callsim/sim/kernel.hpp"
#include "callsim/spill/replay.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"

#include <fmt/format.h>

#include <fstream>

using namespace callsim;

namespace {

using Row = std::map<std::string, std::string>;

std::vector<Row> rows_of(const std::string& name) {
    std::ifstream file{testing::reference_file("regstack/" + name)};
    std::string header;
    file >> header;
    std::vector<Row> rows;
    for (std::string line; file >> line;) {
        std::istringstream names{header};
        std::istringstream values{line};
        Row& row = rows.emplace_back();
        for (std::string column; std::getline(names, column, ',');) {
            std::getline(values, row[column], ',');
        }
    }
    REQUIRE(!rows.empty());
    return rows;
}

unsigned number_in(const Row& row, const std::string& column) {
    return static_cast<unsigned>(std::stoul(row.at(column)));
}

/// Writes the reference workloads as traces.
struct Workload {
    std::string call;
    std::string text{};

    /// fib(n) with a step of 2, and hanoi(n) with a step of 1.
    void tree(unsigned n, unsigned step) {
        text += call;
        if (n >= step) {
            tree(n - 1, step);
            tree(n - step, step);
        }
        text += "ret\n";
    }

    unsigned ackermann(unsigned m, unsigned n) {
        text += call;
        const unsigned result = m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
        text += "ret\n";
        return result;
    }

    void loop(const std::string& before, const std::string& after) {
        text = before;
        for (int pass = 0; pass < 1000; ++pass) {
            text += "call leaf 4\nret\n";
        }
        text += after;
    }
};

const spill::Trace& trace_of(const Row& row) {
    static std::map<std::string, spill::Trace> made;
    const std::string& name = row.at("workload");
    const std::string key = name + "/" + row.at("frame");
    if (!made.contains(key)) {
        Workload workload{fmt::format("call f {}\n", row.at("frame"))};
        const std::map<std::string, std::function<void()>> writers = {
            {"abc", [&] { workload.text = "call A 7\ncall B 8\ncall C 3\nret\nret\nret\n"; }},
            {"loop_7_7", [&] { workload.loop("call A 7\ncall B 7\n", "ret\nret\n"); }},
            {"loop_14", [&] { workload.loop("call A 14\n", "ret\n"); }},
            {"fib20", [&] { workload.tree(20, 2); }},
            {"hanoi10", [&] { workload.tree(10, 1); }},
            {"ack3_5", [&] { workload.ackermann(3, 5); }}};
        writers.at(name)();
        made[key] = spill::parse_trace(name, workload.text);
    }
    return made[key];
}

spill::Tally replay_row(const Row& row, const std::string& impl) {
    Settings settings;
    regstack::declare_unit_settings(settings);
    settings.set("regstack.impl", impl);
    settings.set("regstack.word_cycles", "1");
    if (row.contains("policy")) {
        settings.set("regstack.policy", row.at("policy"));
        settings.set("regstack.block", row.at("block"));
    }
    const Kernel kernel;
    spill::Replay replay{"replay", trace_of(row),
                         regstack::config_from(settings, "int", number_in(row, "registers"), 32),
                         cosim::unit_factory(settings)};
    replay.run();
    return replay.tally();
}

void check_golden_rows(const std::string& impl) {
    for (const Row& row : rows_of("golden.csv")) {
        if (impl != "model" && (row.at("policy") == "flush" || row.at("policy") == "restore")) {
            continue;
        }
        CAPTURE(row.at("workload"), row.at("frame"), row.at("registers"), row.at("policy"),
                row.at("block"));
        const spill::Tally tally = replay_row(row, impl);
        CHECK(tally.spilled == number_in(row, "spilled"));
        CHECK(tally.filled == number_in(row, "filled"));
        CHECK(tally.spill_episodes == number_in(row, "spill_episodes"));
        CHECK(tally.fill_episodes == number_in(row, "fill_episodes"));
    }
}

} // namespace

TEST_CASE("the model moves the words of every reference row") {
    check_golden_rows("model");
}

TEST_CASE("the RTL moves the words of every reference row whose policy it has") {
    check_golden_rows("rtl");
}

TEST_CASE("the lazy cost in model and RTL and the optimum are those of every reference row") {
    for (const Row& row : rows_of("optimum.csv")) {
        CAPTURE(row.at("workload"), row.at("frame"), row.at("registers"), row.at("episode_cost"));
        const spill::Prices prices{number_in(row, "word_cost"), number_in(row, "episode_cost")};
        CHECK(replay_row(row, "both").cost(prices) == number_in(row, "lazy_cost"));
        CHECK(spill::optimum(trace_of(row), number_in(row, "registers"), prices) ==
              number_in(row, "optimum_cost"));
    }
}
