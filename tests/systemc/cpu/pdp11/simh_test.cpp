#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/testing_runs/runs.hpp"
#include "callsim/toolchain/image/formats.hpp"

#include "random_programs.hpp"

#include <fmt/format.h>

#include <sstream>

using namespace callsim;
using namespace callsim::pdp11;

namespace {

using State = std::vector<std::string>;

/// Registers and data, each as SIMH prints it.
State state_of(testing::Run& run) {
    State state;
    for (std::string name : {"r0", "r1", "r2", "r3", "r4", "r5", "sp", "pc", "psw"}) {
        const std::uint64_t value = run.reg(name);
        std::ranges::transform(name, name.begin(),
                               [](char letter) { return std::toupper(letter); });
        state.push_back(fmt::format("{}:\t{:06o}", name, value));
    }
    for (unsigned address = random_data_start; address < random_data_end; address += 2) {
        state.push_back(fmt::format("{:o}:\t{:06o}", address, run.word(address)));
    }
    return state;
}

State state_under_simh(const std::filesystem::path& simh, const Image& image) {
    const testing::ScratchFolder folder;
    const auto tape = folder.write("program.lda", encode_image(image, "program.lda"));
    const auto script = folder.write(
        "script",
        fmt::format(
            "set cpu 11/03\nset cpu noeis\nset cpu nofis\nload {}\ndeposit psw 344\nstep 100000\n"
            "examine r0,r1,r2,r3,r4,r5,sp,pc,psw,{:o}-{:o}\nquit\n",
            tape.string(), random_data_start, random_data_end - 2));
    std::istringstream lines{testing::run_program({simh, script}).out};
    State state;
    for (std::string line; std::getline(lines, line);) {
        if (line.find(":\t") != std::string::npos) {
            state.push_back(line);
        }
    }
    return state;
}

} // namespace

TEST_CASE("random programs end in the same state as under SIMH") {
    const auto simh = testing::oracle("pdp11", "simh");
    const unsigned seed = GENERATE(range(0U, 100U));
    INFO("seed " << seed);
    const Program program = testing::program_from("random.mac", random_program(seed));
    const State theirs = state_under_simh(simh, program.image);

    testing::Run run{program};
    REQUIRE(run.until().stop().reason == Stop::Reason::halt);
    const State ours = state_of(run);
    REQUIRE(ours.size() == theirs.size());
    for (std::size_t i = 0; i < ours.size(); ++i) {
        REQUIRE(ours[i] == theirs[i]);
    }
}
