#include "callsim/boards/i8086/conform.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <nlohmann/json.hpp>

namespace callsim::i8086 {
namespace {

TEST_CASE("every captured case agrees in registers, memory and each clock of the bus") {
    const Conformance result = conform(testing::outside_reference_file("i8086/v1"));
    CAPTURE(result.failures);
    CHECK(result.cases >= 32'200);
    CHECK(result.passed == result.cases);
}

TEST_CASE("a case that differs is listed by its opcode, with the first difference") {
    const auto [place, value, message] = GENERATE(table<std::string, nlohmann::json, std::string>({
        {"/cycles/9/8", "Tw", "clock 9"},
        {"/final/regs/sp", 1, "sp"},
        {"/final/ram/0/1", 1, "memory"},
    }));
    const std::string text =
        testing::run_program(
            {"gzip", "-dc", testing::outside_reference_file("i8086/v1/E8.json.gz")})
            .out;
    nlohmann::json cases = nlohmann::json::parse(text);
    cases[3][nlohmann::json::json_pointer{place}] = value;
    const testing::ScratchFolder folder;
    const Conformance result = conform(folder.write("E8.json", cases.dump()));
    CHECK(result.passed == result.cases - 1);
    REQUIRE(result.failures.size() == 1);
    CHECK_THAT(result.failures[0], Catch::StartsWith("E8: 1 of " + std::to_string(cases.size())) &&
                                       Catch::Contains(message));
    CHECK_THROWS_AS(conform(folder.write("E9.json", text.substr(0, 1000))), InputError);
}

} // namespace
} // namespace callsim::i8086
