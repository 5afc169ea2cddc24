#include "callsim/run/examples.hpp"

#include "callsim/observe/output_file.hpp"
#include "callsim/toolchain/support/files.hpp"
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

void write_examples(const std::filesystem::path& folder) {
    OutputFiles outputs{{}};
    for (const auto& [name, source] : examples()) {
        const std::filesystem::path path = folder / name;
        if (!std::filesystem::exists(path)) {
            std::error_code reported_by_open;
            std::filesystem::create_directories(path.parent_path(), reported_by_open);
            outputs.open(path).write(source);
        } else if (read_file(path) != source) {
            throw InputError{path.string() + ": error: this file has been changed, and would be "
                                             "overwritten; choose another folder"};
        }
    }
    outputs.commit();
}

} // namespace callsim
