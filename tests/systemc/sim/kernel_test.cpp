#include "callsim/sim/kernel.hpp"
#include "callsim/testing/catch.hpp"

namespace callsim {
namespace {

TEST_CASE("a fresh kernel has the time resolution of the one that it hides") {
    const auto [value, unit, printed] =
        GENERATE(std::tuple{1, sc_core::SC_FS, "1 fs"}, std::tuple{10, sc_core::SC_PS, "10 ps"},
                 std::tuple{100, sc_core::SC_NS, "100 ns"});
    const Kernel outer;
    sc_core::sc_set_time_resolution(value, unit);
    const Kernel inner;
    CHECK(sc_core::sc_get_time_resolution().to_string() == printed);
}

TEST_CASE("a fresh kernel takes a time resolution of its own, where none was set") {
    const Kernel outer;
    const Kernel inner;
    sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
    CHECK(sc_core::sc_get_time_resolution().to_string() == "1 ns");
}

} // namespace
} // namespace callsim
