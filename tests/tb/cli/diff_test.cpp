#include "command.hpp"

#include <regex>

namespace callsim::testing {
namespace {

using OrderedJson = nlohmann::ordered_json;

/// As the first release wrote it, less what diff does not read: it has no hash and no lines.
OrderedJson small_run() {
    return OrderedJson::parse(R"({
        "schema": 1, "machine": "samson", "stop": "halt", "cycles": 100,
        "settings": {"cache.size": 0, "memory.model": "sram", "sim.dmi": true},
        "causes": {"fetch": 40, "call": 50, "spill": 10},
        "procedures": [{"name": "main", "own_cycles": 30}, {"name": "p", "own_cycles": 60},
                       {"name": "p", "own_cycles": 10}]})");
}

struct Explanation {
    std::string table; ///< with single blanks
    OrderedJson statistics;
};

Explanation explained(const ScratchFolder& folder) {
    const Outcome outcome = run_script(folder, R"("$0" diff a.json b.json --stats d.json)");
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return {std::regex_replace(outcome.out, std::regex{" +"}, " "),
            OrderedJson::parse(read_file(folder / "d.json"))};
}

Explanation explained(const OrderedJson& a, const OrderedJson& b) {
    const ScratchFolder folder;
    folder.write("a.json", a.dump());
    folder.write("b.json", b.dump());
    return explained(folder);
}

OrderedJson source_line(const std::string& file, int line, const std::string& text, int cycles) {
    return {{"file", file}, {"line", line}, {"text", text}, {"cycles", cycles}};
}

TEST_CASE("diff gives the settings, and then the largest changes first") {
    OrderedJson b = small_run();
    b.merge_patch(OrderedJson::parse(R"({
        "machine": "pdp11", "stop": "limit", "cycles": 80,
        "settings": {"cache.size": 64, "sim.dmi": null},
        "causes": {"fetch": 65, "call": 5, "spill": null, "trap": 10},
        "procedures": [{"name": "main", "own_cycles": 30}, {"name": "q\n", "own_cycles": 50}]})"));
    const auto [table, statistics] = explained(small_run(), b);
    CHECK(table == "A: a.json, 100 cycles on samson\n"
                   "B: b.json, 80 cycles on pdp11, stopped by: limit\n"
                   "B less A: -20 cycles (-20.00%)\n"
                   "Cycles of different machines are not the same length.\n"
                   "\nsetting A B\ncache.size 0 64\nsim.dmi true -\n"
                   "\ncause A B B less A\ncall 50 5 -45\nfetch 40 65 +25\nspill 10 0 -10\n"
                   "trap 0 10 +10\n"
                   "\nprocedure A B B less A\np 70 0 -70\nq\\x0a 0 50 +50\n(the rest) 30 30 0\n"
                   "\nFor the cycles by source line, make both files with "
                   "`callsim run --stats FILE --lines`.\n");
    CHECK(statistics["cycles"] == -20);
    CHECK(statistics["causes"].dump() == R"({"call":-45,"fetch":25,"spill":-10,"trap":10})");
    CHECK(statistics["procedures"].dump() == R"({"p":-70,"q\n":50,"main":0})");
    CHECK(statistics["settings"].dump() ==
          R"({"cache.size":{"a":0,"b":64},"sim.dmi":{"a":true,"b":null}})");
    CHECK(!statistics.contains("lines"));
}

TEST_CASE("the changes between real runs sum to the whole, in the file and in the table") {
    const auto [options, remark] = GENERATE(table<std::string, std::string>({
        {"--machine pdp11 --set memory.wait_states=1", "Both ran the same image."},
        {"--machine pdp11 --set compiler.convention=mark-jmp", "They ran different images."},
        {"--machine s360", "not the same length"},
    }));
    const ScratchFolder folder;
    folder.write("e.pas", read_file(example("pascal/evaluator.pas")));
    run_script(folder, R"("$0" run e.pas --machine pdp11 --stats a.json --lines
                          "$0" run "$PWD/e.pas" --stats b.json --lines )" +
                           options);
    const auto [table, statistics] = explained(folder);
    CHECK_THAT(table, Catch::Contains(remark) && !Catch::Contains("The source differs"));
    const auto whole = json_in(folder / "b.json")["cycles"].get<std::int64_t>() -
                       json_in(folder / "a.json")["cycles"].get<std::int64_t>();
    CHECK(statistics["cycles"] == whole);
    for (const char* parts : {"causes", "procedures", "lines"}) {
        std::vector<std::int64_t> sizes;
        std::int64_t sum = 0;
        for (const OrderedJson& change : statistics.at(parts)) {
            sum += change.get<std::int64_t>();
            sizes.push_back(std::abs(change.get<std::int64_t>()));
        }
        CHECK(sum == whole);
        CHECK(std::ranges::is_sorted(sizes, std::greater{}));
    }
    const std::regex row{R"(\n[^\n]*? \d+ \d+ ([-+]\d+))"};
    std::int64_t printed = 0;
    for (std::sregex_iterator at{table.begin(), table.end(), row}, end; at != end; ++at) {
        printed += std::stoll((*at)[1]);
    }
    CHECK(printed == 3 * whole);
}

TEST_CASE("diff matches lines by their file's last name, unless that is ambiguous") {
    OrderedJson a = small_run();
    OrderedJson b = small_run();
    a["lines"] = {source_line("old/m.c", 3, "f();", 70), source_line("x/u.h", 1, "", 20),
                  source_line("y/u.h", 1, "", 10)};
    b["lines"] = {source_line("new/m.c", 3, "g();", 75), source_line("x/u.h", 1, "", 22),
                  source_line("", 0, "", 3)};
    const auto [table, statistics] = explained(a, b);
    CHECK(statistics["lines"].dump() ==
          R"json({"y/u.h:1":-10,"m.c:3":5,"(no source line)":3,"x/u.h:1":2})json");
    CHECK_THAT(table, Catch::Contains("m.c:3 70 75 +5 g();\n") &&
                          Catch::Contains("The source differs") &&
                          Catch::Contains("No setting differs.\n\nNo cause differs."));
}

TEST_CASE("diff refuses what is not a run's statistics, and names the file and the field") {
    const ScratchFolder folder;
    const std::string good = folder.write("good.json", "\xEF\xBB\xBF" + small_run().dump());
    const auto check_text = [&](const std::string& text, const std::string& cause) {
        check_refused({"diff", good, folder.write("bad.json", text)}, "bad.json" + cause);
    };
    check_text("", ":1: error: the JSON ends too soon");
    check_text("{\n\"schema\": 1,\n}", ":3: error: this is not JSON");
    check_text("[1e999]", ": error: a number is too large");
    check_text(std::string(200000, '[') + std::string(200000, ']'), ": error: these are not");
    for (const auto& [patch, cause] : std::map<std::string, std::string>{
             {R"({"rows": []})", "these are not the statistics of one run"},
             {R"({"schema": 2})", R"("schema" is 2)"},
             {R"({"causes": null})", R"("causes" is missing)"},
             {R"({"cycles": "100"})", R"("cycles" must be a whole number)"},
             {R"({"cycles": 18446744073709551615})", R"("cycles" must be a whole number)"},
             {R"({"causes": {"call": -1}})", R"("causes.call" must be a whole number)"},
             {R"({"causes": {"call": 49}})", R"("causes" do not add up to the run's 100)"},
             {R"({"causes": {"call": 9223372036854775807}})", R"("causes" do not add up)"},
             {R"({"settings": {"a": [1]}})", R"("settings.a" must be a number)"},
             {R"({"procedures": [{"name": 1}]})", R"("procedures[0].name" must be a string)"},
             {R"({"procedures": []})", R"("procedures" do not add up)"},
             {R"({"lines": {}})", R"("lines" must be an array)"}}) {
        OrderedJson bad = small_run();
        bad.merge_patch(OrderedJson::parse(patch));
        check_text(bad.dump(), ": error: " + cause);
    }
    check_refused({"diff", good, folder / "none.json"}, "none.json: error: cannot read");
    check_refused({"diff", good, good, "--stats", good}, "this output is also an input");
}

} // namespace
} // namespace callsim::testing
