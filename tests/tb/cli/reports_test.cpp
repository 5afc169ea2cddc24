// Each kind of report in a real browser.

#include "command.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

namespace callsim::testing {
namespace {

using Json = nlohmann::json;

/// Opens a report with a probe after its own scripts, and returns what the probe's expression
/// gives.
Json seen_in(const std::filesystem::path& report, const std::string& expression) {
    const ScratchFolder folder;
    const auto page = folder.write("page.html", read_file(report) + R"(<script>
        const drawn = (id) => Chart.getChart(id).data;
        const seen = )" + expression + R"(;
        seen.fetched = performance.getEntriesByType("resource").length;
        document.documentElement.textContent = "SEEN" + encodeURIComponent(JSON.stringify(seen)) + "NEES";
        </script>)");
    Words command = {oracle("chromium", "chromium"),
                     "--headless",
                     "--disable-gpu",
                     "--disable-quic",
                     "--no-first-run",
                     "--disable-background-networking",
                     "--disable-component-update",
                     "--disable-sync",
                     "--host-resolver-rules=MAP * ~NOTFOUND",
                     "--enable-logging=stderr",
                     "--window-size=1200,900",
                     "--user-data-dir=" + (folder / "profile").string(),
                     "--dump-dom",
                     "file://" + page.string()};
    if (geteuid() == 0) {
        command.insert(command.begin() + 1, "--no-sandbox");
    }
    const Outcome outcome = run_program(command);
    REQUIRE_THAT(outcome.err, !Catch::Contains("CONSOLE"));
    std::string text;
    for (std::size_t at = outcome.out.find("SEEN") + 4; at < outcome.out.rfind("NEES"); ++at) {
        const bool is_escape = outcome.out[at] == '%';
        text += is_escape ? static_cast<char>(std::stoi(outcome.out.substr(at + 1, 2), nullptr, 16))
                          : outcome.out[at];
        at += is_escape ? 2 : 0;
    }
    Json seen = Json::parse(text);
    CHECK(seen["fetched"] == 0);
    return seen;
}

TEST_CASE("a run's report draws its statistics, and steps through the register stack") {
    const ScratchFolder folder;
    run_callsim({"run", example("samson/abc.sam"), "--report", folder / "r.html", "--stats",
                 folder / "s.json"});
    const Json seen = seen_in(folder / "r.html", R"({
        causes: Object.fromEntries(drawn("causes").labels.map((name, at) => [name, drawn("causes").datasets[0].data[at]])),
        flame: drawn("flame").datasets[0].data[0].x[1],
        spilled: drawn("history").datasets[2].data.pop().y,
        transfers: drawn("bus").datasets.map((dataset) => dataset.label),
        steps: data.steps.map(() => {
            const view = [byId("step-title").textContent, document.querySelectorAll("[data-ring=int] .resident").length,
                          document.querySelector("[data-ring=int]").lastChild.textContent];
            byId("next").click();
            return view;
        })})");
    const Json statistics = json_in(folder / "s.json");
    for (const auto& cause : statistics["causes"].items()) {
        CHECK(seen["causes"].value(cause.key(), 0) == cause.value());
    }
    CHECK(seen["flame"] == statistics["cycles"]);
    CHECK(seen["spilled"] == statistics["counters"]["cpu.stacks.int.spilled"]);
    CHECK(std::ranges::count(seen["transfers"], "spill or fill") == 1);
    // A's 7 words and B's 8 fill all but one register, so calling C spills two.
    const auto in_c = std::ranges::find_if(seen["steps"], [](const Json& step) {
        return step[0].get<std::string>().ends_with("a call of c");
    });
    REQUIRE(in_c != seen["steps"].end());
    CHECK((*in_c)[1] == 7 + 8 - 2);
    CHECK((*in_c)[2] == "2 spilled");
}

TEST_CASE("a long run's report is small, and every machine's opens") {
    const ScratchFolder folder;
    const std::string machine = GENERATE("pdp11", "s360", "i8086", "x86-64", "samson");
    run_callsim({"run", example(machine == "samson" ? "samson/deep.sam" : "pascal/nesting.pas"),
                 "--machine", machine, "--report", folder / "r.html"});
    CHECK(std::filesystem::file_size(folder / "r.html") < 5'000'000);
    CHECK(seen_in(folder / "r.html",
                  R"({frames: byId("frames").querySelectorAll("tbody").length})")["frames"] == 2);
}

TEST_CASE("a comparison's report draws its rows") {
    const ScratchFolder folder;
    run_callsim({"compare", example("pascal/fib.pas"), "--report", folder / "r.html", "--stats",
                 folder / "s.json"});
    const Json seen = seen_in(folder / "r.html", R"({cycles: drawn("cycles").datasets[0].data,
                                                     cycles_a_call: drawn("cycles_a_call").datasets[0].data})");
    const Json rows = json_in(folder / "s.json")["rows"];
    REQUIRE(seen["cycles"].size() == rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        CHECK(seen["cycles"][row] == rows[row]["cycles"]);
        CHECK(seen["cycles_a_call"][row] == rows[row]["cycles_a_call"]);
    }
}

TEST_CASE("a comparison's report names the values of a varied setting") {
    const ScratchFolder folder;
    run_callsim({"compare", example("pdp11/jsr.mac"), "--vary", "memory.wait_states=0,3",
                 "--report", folder / "r.html"});
    const Json seen = seen_in(folder / "r.html", R"({labels: drawn("cycles").labels})");
    CHECK(seen["labels"].get<Words>() ==
          Words{"pdp11 · memory.wait_states=0", "pdp11 · memory.wait_states=3"});
}

TEST_CASE("a study's report draws its curves, the optimum and the Pareto front") {
    const ScratchFolder folder;
    const auto study = folder.write("s.toml", "traces = '" + example("pascal/hanoi.pas") + R"('
        machines = 'samson'
        settings.spill.episode_cost = 8
        settings.regstack.policy = ['flush', 'restore', 'lazy', 'block', 'background']
        settings.regstack.int.registers = '16..32'
        chart = {y = 'cost', beside = 'optimum'})");
    run_callsim({"sweep", study, "-o", folder.path()});
    const Json seen = seen_in(folder / "report.html", R"({
        curves: Object.fromEntries(drawn("curves").datasets.map(
            (set) => [set.label, Object.fromEntries(set.data.map(({x, y}) => [x, y]))])),
        front: drawn("pareto").datasets[0].data.map(({x, y}) => [x, y])})");
    const Json points = json_in(folder / "results.json")["points"];
    for (const Json& point : points) {
        const Json& registers = point["regstack.int.registers"];
        CHECK(seen["curves"][point["regstack.policy"].get<std::string>()][registers.dump()] ==
              point["cost"]);
        CHECK(seen["curves"]["optimum"][registers.dump()] == point["optimum"]);
        const bool is_beaten = std::ranges::any_of(points, [&](const Json& other) {
            const Json& fewer = other["regstack.int.registers"];
            return fewer <= registers && other["cost"] <= point["cost"] &&
                   (fewer < registers || other["cost"] < point["cost"]);
        });
        CHECK((std::ranges::count(seen["front"], Json::array({registers, point["cost"]})) == 0) ==
              is_beaten);
    }
}

TEST_CASE("a program or a procedure named like markup stays text in every report") {
    const ScratchFolder folder;
    std::filesystem::create_directory(folder / "<");
    const std::string name = "</script><img src=x>";
    folder.write(name + ".c", "void f(void) __asm__(\"\\\"" + name +
                                  "\\\"\"); void f(void) {} int main(void) { f(); }");
    folder.write("s.toml", "title = '" + name + "'\nprograms = ['" + name +
                               ".c']\nmachines = ['x86-32', 'x86-64']");
    const Outcome outcome = run_script(folder, "p='" + name + R"(.c'
        "$0" run "$p" --machine x86-64 --report run.html && "$0" compare "$p" --report compare.html &&
        "$0" sweep s.toml -o out --report sweep.html)");
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    for (const std::string kind : {"run", "compare", "sweep"}) {
        const Json seen = seen_in(folder / (kind + ".html"), R"({images: document.images.length,
            title: byId("title").textContent, cells: [...document.querySelectorAll("td")].map((cell) => cell.textContent)})");
        CHECK(seen["images"] == 0);
        CHECK_THAT(seen["title"], Catch::StartsWith(name));
        CHECK((kind != "run" || std::ranges::count(seen["cells"], Json(name)) == 1));
    }
}

} // namespace
} // namespace callsim::testing
