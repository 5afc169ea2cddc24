// libFuzzer's entry points. FUZZ_TARGET names the target, and its seeds are written to FUZZ_CORPUS.
// Without a target, it lists them.

#include "callsim/fuzz/targets.hpp"
#include "callsim/sim/settings.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>

namespace {

const callsim::fuzz::Target* target = nullptr;

} // namespace

/// SystemC's library refers to it, but libFuzzer's main is the one that runs.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) {
    return EXIT_FAILURE;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    const char* name = std::getenv("FUZZ_TARGET");
    if (name == nullptr) {
        for (const auto& each : callsim::fuzz::targets()) {
            fmt::print("{}\n", each.first);
        }
        std::exit(EXIT_SUCCESS);
    }
    target = &callsim::fuzz::targets().at(name);
    if (const char* corpus = std::getenv("FUZZ_CORPUS")) {
        unsigned number = 0;
        for (const std::string& seed : target->seeds()) {
            std::ofstream{fmt::format("{}/seed-{}", corpus, ++number), std::ios::binary} << seed;
        }
    }
    return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    try {
        target->consume({bytes, size});
    } catch (const callsim::InputError&) {
        // Refusing an input is right.
    } catch (const callsim::SettingError&) {
    }
    return 0;
}
