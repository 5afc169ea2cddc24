#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"

#include "source.hpp"

#include <random>

namespace callsim::s360 {
namespace {

/// With every field written out, both assemblers read these alike.
std::string random_operands(Format format, std::mt19937& random) {
    const auto r = [&] { return random() % 16; };
    const auto d = [&] { return random() % base_reach; };
    switch (format) {
    case Format::r:
        return fmt::format("{}", r());
    case Format::i:
        return fmt::format("{}", random() % 256);
    case Format::rr:
        return fmt::format("{},{}", r() & 14, r());
    case Format::rx:
        return fmt::format("{},{}({},{})", r() & 14, d(), r(), r());
    case Format::rs:
        return fmt::format("{},{},{}({})", r(), r(), d(), r());
    case Format::shift:
        return fmt::format("{},{}({})", r() & 14, d(), r());
    case Format::s:
        return fmt::format("{}({})", d(), r());
    case Format::si:
        return fmt::format("{}({}),{}", d(), r(), random() % 256);
    case Format::ss:
        return fmt::format("{}({},{}),{}({})", d(), 1 + random() % 256, r(), d(), r());
    default:
        return fmt::format("{}({},{}),{}({},{})", d(), 1 + r(), r(), d(), 1 + r(), r());
    }
}

TEST_CASE("every instruction and extended branch is encoded as by GNU as") {
    std::mt19937 random{1};
    std::string source;
    for (int round = 0; round < 20; ++round) {
        for (const Encoding& encoding : encodings) {
            // GNU as starts at ESA/390, which has dropped these or never had them.
            if (std::string_view{"SSK ISK SIO TIO HIO TCH XDECO XDECI XHEXI XHEXO"}.find(
                    encoding.mnemonic) == std::string_view::npos ||
                encoding.mnemonic.size() < 3) {
                source += fmt::format(" {} {}\n", encoding.mnemonic,
                                      random_operands(encoding.format, random));
            }
        }
        for (const ExtendedBranch& branch : extended_branches) {
            source += fmt::format(" {0} {1}(2,3)\n {0}R {2}\n", branch.mnemonic,
                                  random() % base_reach, random() % 16);
        }
    }
    const testing::ScratchFolder folder;
    const std::string package = "binutils-s390x-linux-gnu";
    const testing::Outcome outcome =
        testing::run_program({testing::oracle("s390x-linux-gnu-as", package), "-m31", "-o",
                              folder / "a.o", folder.write("a.s", source)});
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    testing::run_program({testing::oracle("s390x-linux-gnu-objcopy", package), "-O", "binary",
                          folder / "a.o", folder / "a.bin"});
    const std::string bytes = read_file(folder / "a.bin");
    const std::vector<std::uint8_t> theirs{bytes.begin(), bytes.end()};
    CHECK(assembled(source + " END\n") == fmt::format("{:02X}", fmt::join(theirs, "")));
}

} // namespace
} // namespace callsim::s360
