// Each build of RTL takes seconds, so a case asks much of the few that it makes.

#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/support/files.hpp"

#include <algorithm>

using namespace callsim;
using namespace callsim::testing;
using Catch::Contains;

namespace {

/// A user's folder, with a copy of our RTL in "my rtl".
struct OwnRtl : ScratchFolder {
    OwnRtl() {
        std::filesystem::copy(source_file("rtl"), path() / "my rtl");
        std::filesystem::copy(source_file("firmware/programs/samson/abc.sam"), path());
    }

    void edit(const std::string& before, const std::string& after) const {
        std::string text = read_file(path() / "my rtl/regstack.sv");
        const std::size_t at = text.find(before);
        REQUIRE(at != std::string::npos);
        write("my rtl/regstack.sv", text.replace(at, before.size(), after));
    }

    [[nodiscard]] Outcome shell(const std::string& script) const {
        return run_program({"bash", "-c", "cd \"$1\"; callsim() { \"$0\" \"$@\"; }\n" + script,
                            CALLSIM_PROGRAM, path()});
    }
};

const std::string verify_own =
    "callsim verify regstack --rtl 'my rtl'/*.sv --design plain --depth 4 --cycles 9000 ";

std::string assertion_that(const std::string& condition) {
    return "// checks\r\nalways @(posedge clk_i) if (rst_ni) assert (" + condition +
           ") else $error(\"%0d stored\", stored_o);\r\n";
}

} // namespace

TEST_CASE("a user's RTL is built once, and again when a file that it includes changes") {
    const OwnRtl user;
    user.edit("endmodule", "`include \"checks.svh\"\nendmodule");
    user.write("my rtl/checks.svh", assertion_that("resident_o <= 9'(Depth)"));

    const Outcome together =
        user.shell(verify_own + "& " + verify_own + "& " + verify_own + "; wait");
    INFO(together.err);
    CHECK(together.err == "Verilating regstack at depth 4, with line coverage\n");
    CHECK(std::ranges::count(together.out, '\n') ==
          3 * std::ranges::count(user.shell(verify_own).out, '\n'));
    CHECK_THAT(together.out, Contains("agree for 9000 cycles") && !Contains("coverage: 0 of"));

    user.write("my rtl/checks.svh", assertion_that("stored_o != 3"));
    const Outcome failed = user.shell(verify_own);
    CHECK(failed.status == 4);
    CHECK_THAT(failed.err, Contains("\nmy rtl/checks.svh:2: assertion failed in cycle ") &&
                               Contains(": 3 stored\n"));

    const Outcome replayed = user.shell(failed.err.substr(failed.err.find("replay: ") + 8));
    CHECK(replayed.status == 4);
    CHECK(replayed.err == failed.err.substr(failed.err.find('\n') + 1));
    CHECK(std::filesystem::exists(user / "mismatch.fst"));
}

TEST_CASE("a run takes RTL and flags from its settings, and stops at a failed assertion") {
    const OwnRtl user;
    user.edit("endmodule", "`ifdef CHECKED\n" + assertion_that("stored_o < 2") +
                               "initial $display(\"hello\");\n`endif\nendmodule");
    user.write("configs/own.toml", "[regstack]\nimpl = 'both'\nreal.registers = 16\n"
                                   "rtl = '\"../my rtl\"'\nrtl_flags = '+define+CHECKED'\n");
    const std::string run = "callsim run abc.sam --config configs/own.toml ";

    const Outcome outcome = user.shell(run + "--wave w.vcd");
    CHECK(outcome.status == 4);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, Contains("my rtl/regstack.sv:") && Contains(": 2 stored") &&
                                Contains("hello\n") && Contains("replay: "));
    CHECK_THAT(read_file(user / "w.vcd"), Contains(" resident_q "));
    CHECK_THAT(user.shell(run + "--stats 'my rtl/regstack.sv'").err, Contains("also an input"));

    user.write("m.toml",
               "[[test]]\nname = 'abc'\nprogram = 'abc.sam'\nconfig = 'configs/own.toml'");
    CHECK_THAT(user.shell("callsim regress m.toml").out,
               Contains("status: expected 0, got 4") &&
                   Contains("waveform of abc: regress-waves/abc.fst"));
}

TEST_CASE("comparing data passes other timing, and catches a wrong word") {
    const OwnRtl user;
    user.edit("      .block_i,", "      .block_i(9'd1),");
    CHECK(user.shell(verify_own).status == 4);
    const Outcome data = user.shell(verify_own + "--compare data");
    CHECK(data.status == 0);
    CHECK_THAT(data.out, Contains("\nRTL and plain stack agree"));

    user.edit("mem_wdata_o = ", "mem_wdata_o = ~");
    const Outcome wrong = user.shell(verify_own + "--compare data");
    CHECK(wrong.status == 4);
    CHECK_THAT(wrong.err, Contains("the RTL and the plain stack differ") &&
                              Contains("mem_wdata_o") && Contains("--compare data"));
}

TEST_CASE("a depth that is not built in is Verilated on demand") {
    const Outcome outcome = OwnRtl{}.shell("callsim run abc.sam --set regstack.impl=both "
                                           "--set regstack.int.registers=13");
    INFO(outcome.err);
    CHECK(outcome.status == 0);
}

TEST_CASE("RTL that cannot be used is refused with the cause") {
    const OwnRtl user;
    const auto check_refusal = [&user](const std::string& options, const std::string& cause) {
        const Outcome outcome = user.shell("callsim verify regstack --depth 4 --rtl " + options);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, Contains(cause));
    };
    const std::string head = "module regstack #(parameter Depth = 1, Width = 1, IndexBits = 1)\n";
    user.write("bad/syntax.sv", head + "(input clk_i;\nendmodule\n");
    user.write("bad/ports.sv", head + "(input clk_i);\nendmodule\n");
    check_refusal("absent.sv", "absent.sv: error");
    check_refusal(".", "no .sv or .v file");
    check_refusal("bad/syntax.sv", "bad/syntax.sv:2:");
    check_refusal("bad/ports.sv", "has no input rst_ni");
    check_refusal("'my rtl' --rtl-flags=--no-such-flag", "--no-such-flag");
}
