#pragma once

#include "callsim/boards/invocation.hpp"
#include "callsim/boards/machines.hpp"

namespace callsim {

/// A program as the command line names it.
struct ProgramRequest {
    std::filesystem::path path;
    std::string machine{}; ///< empty if the file is to tell
    std::string board{};   ///< a preset's name, or a TOML file
    std::filesystem::path config{};
    std::vector<std::string> assignments{};
    std::optional<Address> load_at{};
    std::optional<Address> start{};
    std::filesystem::path microcode{}; ///< a user's own
    Invocation invocation{};
};

/// A program that is ready to run.
struct Program {
    const Machine* machine = nullptr;
    Settings settings{};
    Image image{};
    std::string name{}; ///< for messages
    std::string listing{};
    std::vector<std::string> warnings{};
    std::vector<std::filesystem::path> inputs{};          ///< every file that was read
    std::shared_ptr<const microcode::Source> microcode{}; ///< null for the built-in
    Invocation invocation{};

    [[nodiscard]] Address entry() const;
};

/// Builds source or loads an image, and resolves the settings. Throws InputError or SettingError.
Program prepare_program(const ProgramRequest& request, const FileReader& read = read_file);

/// The same in two steps, between which settings may change. The first builds no source.
Program configure_program(const ProgramRequest& request);
void build_program(Program& program, const FileReader& read = read_file);

/// The machines that can build a file as source.
std::vector<std::string_view> translators_of(const std::filesystem::path& path);

} // namespace callsim
