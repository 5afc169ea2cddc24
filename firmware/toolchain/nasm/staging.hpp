#pragma once

#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <deque>
#include <map>

namespace callsim::nasm {

/// Copies of a source and the files that it names, in a folder where nasm can read them. Each
/// source starts with a `%line`, so that nasm's messages and line tables name the original.
class Staging {
public:
    static constexpr std::string_view main_file = "file0";
    static constexpr std::string_view line_mark = "%line 0+1 `";

    /// Throws InputError if the main file is unreadable, or the program is past a limit.
    Staging(const std::filesystem::path& source, FileReader read);

    [[nodiscard]] const ScratchFolder& folder() const { return folder_; }

private:
    struct Source {
        std::filesystem::path path;
        std::string copy;
        std::string text;
    };

    std::string add(const std::filesystem::path& path, bool is_text);
    std::string add_named(std::string_view name, const std::filesystem::path& from, bool is_text);
    std::string redirect(std::string_view line, const std::filesystem::path& from);

    std::filesystem::path main_;
    FileReader read_;
    ScratchFolder folder_;
    std::map<std::pair<std::filesystem::path, bool>, std::string> copies_;
    std::deque<Source> unwritten_;
    std::size_t bytes_ = 0;
    std::size_t references_ = 0;
};

/// Makes nasm take all that follows for one line of a file.
std::string line_directive(std::string_view file, std::size_t line);

/// The text of a nasm string, in any of its three kinds of quotes; a bare word is itself.
std::string unquoted(std::string_view string);

} // namespace callsim::nasm
