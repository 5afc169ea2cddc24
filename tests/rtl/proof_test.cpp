#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"

using namespace callsim::testing;
using Catch::Contains;

namespace {

void prove(std::vector<std::string> arguments) {
    oracle("yosys", "yosys");
    oracle("cadical", "cadical");
    arguments.insert(arguments.begin(), source_file("rtl/proof/prove.sh"));
    const Outcome outcome = run_program(arguments);
    INFO(arguments[2] << "\n" << outcome.err);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, Contains("proved for " + arguments[1]) && Contains("reached"));
}

} // namespace

// `./dev prove` has the long proofs.
TEST_CASE("a unit with every policy loses no word and ends each stall, by proof") {
    prove({"3", GENERATE("regstack", "regstack_pipelined"), "Width=2", "IndexBits=5", "HasBlock=1",
           "HasBackground=1", "HasSkip=1"});
}

TEST_CASE("a wrapper keeps the rules of its bus, by proof") {
    prove({"16", GENERATE("regstack_wishbone", "regstack_axi_lite")});
}
