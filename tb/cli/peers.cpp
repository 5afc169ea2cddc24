#include "callsim/cli/peers.hpp"

#include "callsim/devices/scripted_terminal.hpp"
#include "callsim/run/procedure_names.hpp"
#include "callsim/run/simulation.hpp"
#include "callsim/toolchain/image/formats.hpp"
#include "callsim/toolchain/support/processes.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <fmt/core.h>

#include <bit>

namespace callsim::cli {
namespace {

std::optional<HostResult> run_peer(std::vector<std::string> arguments,
                                   const ScratchFolder& folder) {
    try {
        HostResult result =
            run_host_program({std::move(arguments), "", folder.path(), std::chrono::hours{2}});
        return result.succeeded() ? std::optional{std::move(result)} : std::nullopt;
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

double big_endian_word(std::array<unsigned char, 4> bytes) {
    return __builtin_bswap32(std::bit_cast<std::uint32_t>(bytes));
}

} // namespace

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

/// It runs for a second, the shortest pause that its scripts have.
double hercules_speed(const Program& program) {
    const Address counter = address_of(program, "ROUNDS");
    ScriptedTerminal terminal;
    Simulation ours{program, terminal};
    std::string storage(counter + 0x1000, '\0');
    ours.board().peek(0, {reinterpret_cast<unsigned char*>(storage.data()), storage.size()});
    storage[6] = static_cast<char>(program.entry() >> 8); // the restart PSW
    storage[7] = static_cast<char>(program.entry());
    std::array<unsigned char, 4> rounds{};
    ours.run(20'000'000);
    ours.board().peek(counter, rounds);
    const double a_round =
        static_cast<double>(ours.processor().instructions()) / big_endian_word(rounds);

    const ScratchFolder folder;
    folder.write("image", storage);
    // No console port is named, so it opens no socket.
    folder.write("cnf", "ARCHMODE S/370\nMAINSIZE 2\nNUMCPU 1\nMAXCPU 1\nTODPRIO 0\nCPUPRIO "
                        "0\n000E 1403 /dev/null\n");
    folder.write(
        "hercules.rc",
        fmt::format(
            "loadcore image 0\nrestart\npause 1\nstop\npause 1\nsavecore rounds {:x} {:x}\nquit\n",
            counter, counter + 3));
    run_peer({"hercules", "-d", "-f", "cnf"}, folder);
    if (!std::filesystem::exists(folder / "rounds")) {
        return 0;
    }
    read_file(folder / "rounds").copy(reinterpret_cast<char*>(rounds.data()), rounds.size());
    return big_endian_word(rounds) * a_round;
}

} // namespace callsim::cli
