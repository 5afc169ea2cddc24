#include "callsim/run/examples.hpp"

#include "callsim/toolchain/support/input_error.hpp"

/// Made by cmake/Embed.cmake.
std::map<std::string_view, std::string_view> callsim_embedded_firmware();

namespace callsim {

const std::map<std::string_view, std::string_view>& examples() {
    static const auto files = callsim_embedded_firmware();
    return files;
}

std::string read_example(const std::filesystem::path& path) {
    const auto found = examples().find(path.lexically_normal().string());
    if (found == examples().end()) {
        throw InputError{path.string() + ": error: there is no such example"};
    }
    return std::string{found->second};
}

} // namespace callsim
