#include "callsim/testing/environment.hpp"

#include "callsim/toolchain/support/files.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <sstream>

namespace callsim::testing {
namespace fs = std::filesystem;
namespace {

constexpr int skipped_status = 77;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

} // namespace

void skip(const std::string& reason) {
    if (variable("CI") == "true") {
        throw std::runtime_error{"no test may be skipped in CI: " + reason};
    }
    std::cout << "skipped: " << reason << std::endl;
    std::_Exit(skipped_status);
}

fs::path reference_file(const fs::path& relative) {
    const fs::path folder = variable("CALLSIM_REFERENCE");
    if (folder.empty() || !fs::exists(folder / relative)) {
        skip("CALLSIM_REFERENCE does not name a folder that holds " + relative.string());
    }
    return folder / relative;
}

fs::path oracle(const std::string& program, const std::string& package) {
    std::istringstream folders{variable("PATH")};
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (fs::path path = fs::path{folder} / program; access(path.c_str(), X_OK) == 0) {
            return path;
        }
    }
    skip(program + " (Debian package " + package + ") is not on PATH");
}

fs::path source_file(const fs::path& relative) {
    return CALLSIM_SOURCE_DIR / relative;
}

Outcome run_program(const std::vector<std::string>& arguments, const std::string& input) {
    const ScratchFolder streams;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, streams.write("in", input).c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, streams.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 2, streams.write("err", "").c_str(), O_WRONLY, 0);

    std::vector<char*> argv;
    argv.reserve(arguments.size() + 1);
    for (const std::string& argument : arguments) {
        argv.push_back(const_cast<char*>(argument.c_str()));
    }
    argv.push_back(nullptr);

    pid_t child = 0;
    const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error{error, std::generic_category(), arguments.front()};
    }
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            read_file(streams / "out"), read_file(streams / "err")};
}

} // namespace callsim::testing
