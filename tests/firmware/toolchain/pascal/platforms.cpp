#include "platforms.hpp"

#include "callsim/boards/pascal.hpp"
#include "callsim/testing/catch.hpp"

namespace callsim::testing {

Outcome Platform::run(const std::filesystem::path& program, const std::string& input,
                      const std::vector<std::string>& settings) const {
    std::vector<std::string> command = {
        CALLSIM_PROGRAM, "run",   program,
        "--machine",     machine, "--max-cycles",
        "500000000",     "--set", "compiler.convention=" + convention};
    for (const std::string& setting : settings) {
        command.insert(command.end(), {"--set", setting});
    }
    return run_program(command, input);
}

Outcome Platform::run_text(const std::string& source, const std::string& input,
                           const std::vector<std::string>& settings) const {
    const ScratchFolder folder;
    return run(folder.write("test.pas", source), input, settings);
}

std::vector<Platform> platforms() {
    std::vector<Platform> all;
    for (const Machine& machine : machines()) {
        for (const std::string& convention : conventions_of(machine)) {
            all.push_back({std::string{machine.name}, convention});
        }
    }
    return all;
}

std::string free_pascal_output(const std::filesystem::path& program, const std::string& input,
                               std::vector<std::string> flags) {
    const ScratchFolder folder;
    flags.insert(flags.begin(), oracle("fpc", "fp-compiler"));
    flags.insert(flags.end(),
                 {"-FE" + folder.path().string(), "-o" + (folder / "oracle").string(), program});
    const Outcome compiled = run_program(flags);
    INFO(compiled.out);
    REQUIRE(compiled.status == 0);
    const Outcome outcome = run_program({folder / "oracle"}, input);
    INFO(outcome.out << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
}

void check_everywhere(const std::filesystem::path& program, const std::string& expected,
                      const std::string& input, const std::vector<std::string>& settings) {
    for (const Platform& platform : platforms()) {
        const Outcome outcome = platform.run(program, input, settings);
        INFO(program.string() << " on " << platform.name() << "\n" << outcome.err);
        CHECK(outcome.status == 0);
        CHECK(outcome.out == expected);
    }
}

} // namespace callsim::testing
