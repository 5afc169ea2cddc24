#pragma once

#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/toolchain/support/files.hpp"

#include <nlohmann/json.hpp>

namespace callsim::testing {

using Words = std::vector<std::string>;

inline Outcome run_callsim(Words arguments, const std::string& input = {}) {
    arguments.insert(arguments.begin(), CALLSIM_PROGRAM);
    return run_program(arguments, input);
}

/// Runs a shell script in a folder, with callsim as $0.
inline Outcome run_script(const ScratchFolder& folder, const std::string& script) {
    return run_program(
        {"bash", "-c", "cd \"$1\" || exit\n" + script, CALLSIM_PROGRAM, folder.path()});
}

/// Bad input gets status 2 and one line that names the cause, and nothing runs.
inline void check_refused(const Words& arguments, const std::string& cause) {
    const Outcome outcome = run_callsim(arguments);
    INFO(outcome.err);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, Catch::Contains(cause));
    CHECK(std::ranges::count(outcome.err, '\n') == 1);
}

inline nlohmann::json json_in(const std::filesystem::path& file) {
    return nlohmann::json::parse(read_file(file));
}

inline std::string example(const std::string& name) {
    return source_file("firmware/programs") / name;
}

} // namespace callsim::testing
