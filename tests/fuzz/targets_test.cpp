#include "callsim/fuzz/targets.hpp"
#include "callsim/testing/catch.hpp"

namespace callsim::fuzz {
namespace {

TEST_CASE("every fuzz target accepts its first seed") {
    for (const auto& [name, target] : targets()) {
        INFO(name);
        CHECK_NOTHROW(target.consume(target.seeds().at(0)));
    }
}

} // namespace
} // namespace callsim::fuzz
