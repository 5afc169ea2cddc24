#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"

using namespace callsim::testing;

namespace {

void prove(const std::string& depth) {
    oracle("yosys", "yosys");
    const Outcome outcome = run_program({source_file("rtl/proof/prove.sh"), depth});
    INFO(outcome.err);
    CHECK(outcome.status == 0);
    CHECK(outcome.out == "proved for " + depth + " registers\n");
}

} // namespace

TEST_CASE("yosys proves that 4 registers lose, duplicate and reorder no word") {
    prove("4");
}

TEST_CASE("yosys proves the same of 5 registers, whose pointers do not wrap by themselves") {
    prove("5");
}
