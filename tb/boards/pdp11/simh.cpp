#include "callsim/boards/pdp11/simh.hpp"

#include "callsim/boards/peer.hpp"
#include "callsim/run/program.hpp"
#include "callsim/toolchain/image/formats.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pdp11 {

double simh_speed(const Program& program, double seconds) {
    const ScratchFolder folder;
    folder.write("program.lda", encode_image(program.image, "program.lda"));
    const auto time_of = [&](double instructions) {
        folder.write("script", fmt::format("set cpu 11/03\nload program.lda\nstep {:.0f}\nquit\n",
                                           instructions));
        const auto result = run_peer({"pdp11", "script"}, folder);
        return result ? result->ending.seconds : 0;
    };
    const double instructions = std::clamp(seconds * 50e6, 10e6, 2e9);
    const double spent = time_of(instructions) - time_of(1);
    return spent > 0 ? instructions / spent : 0;
}

} // namespace callsim::pdp11
