#include "callsim/boards/s360/hercules.hpp"

#include "callsim/boards/peer.hpp"
#include "callsim/devices/scripted_terminal.hpp"
#include "callsim/run/procedure_names.hpp"
#include "callsim/run/simulation.hpp"

#include <fmt/format.h>

#include <bit>

namespace callsim::s360 {
namespace {

double big_endian_word(std::array<unsigned char, 4> bytes) {
    return __builtin_bswap32(std::bit_cast<std::uint32_t>(bytes));
}

} // namespace

double hercules_speed(const Program& program, double /*seconds*/) {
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

} // namespace callsim::s360
