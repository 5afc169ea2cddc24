#include "callsim/testing/environment.hpp"

#include "callsim/toolchain/support/processes.hpp"

#include <unistd.h>

#include <algorithm>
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
    return source_file("tests/reference") / relative;
}

fs::path outside_reference_file(const fs::path& relative) {
    const fs::path folder = variable("CALLSIM_REFERENCE");
    if (folder.empty() || !fs::exists(folder / relative)) {
        skip("CALLSIM_REFERENCE does not name a folder that holds " + relative.string() +
             "; tests/reference/README.md says where to get it");
    }
    return folder / relative;
}

std::vector<fs::path> released_folders() {
    const std::string named = variable("CALLSIM_RELEASED");
    const fs::path root = named.empty() ? source_file("../shared/released") : fs::path{named};
    std::vector<fs::path> folders;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator{root, absent}) {
        if (entry.is_directory()) {
            folders.push_back(fs::canonical(entry));
        }
    }
    if (folders.empty()) {
        skip(root.string() + " holds no release's files; CALLSIM_RELEASED names their folder");
    }
    std::ranges::sort(folders);
    return folders;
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
    const auto [ending, out, err] = run_host_program({arguments, input});
    return {ending.kind == Ending::Kind::exited ? ending.code : 128 + ending.code, out, err};
}

} // namespace callsim::testing
