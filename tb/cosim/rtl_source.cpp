#include "callsim/cosim/rtl_source.hpp"

#include "callsim/toolchain/support/cache.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/processes.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

/// Made by cmake/Embed.cmake.
std::map<std::string_view, std::string_view> callsim_embedded_rtl();

namespace callsim::cosim {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_message_lines = 40;
constexpr std::string_view linked_folder = "linked-folder";

/// Verilator needs them on the disk, and a message should name a file that can be opened.
fs::path folder_of_our_files() {
    std::vector<std::string> parts;
    auto files = callsim_embedded_rtl();
    std::erase_if(files, [](const auto& file) { return fs::path{file.first}.has_parent_path(); });
    for (const auto& [name, text] : files) {
        parts.insert(parts.end(), {std::string{name}, std::string{text}});
    }
    CacheEntry entry{"rtl/source-" + digest_of(parts)};
    const auto is_there = [&](const auto& file) { return fs::exists(entry.folder() / file.first); };
    if (!std::ranges::all_of(files, is_there)) {
        entry.lock();
        for (const auto& file : files) {
            if (!is_there(file)) {
                entry.put(file.first, file.second);
            }
        }
    }
    return entry.folder();
}

std::vector<fs::path> default_files(const std::string& top) {
    std::vector<fs::path> files;
    std::istringstream configured{CALLSIM_RTL_SOURCES};
    for (std::string file; top == "regstack" && std::getline(configured, file, '|');) {
        files.emplace_back(file);
    }
    return files.empty() ? std::vector{folder_of_our_files()} : files;
}

std::set<fs::path> verilog_in(const fs::path& folder) {
    std::set<fs::path> files;
    std::error_code unreadable;
    for (const fs::path& file : fs::directory_iterator{folder, unreadable}) {
        // An editor's lock file has the extension too.
        if ((extension_of(file) == ".sv" || extension_of(file) == ".v") &&
            !file.filename().string().starts_with('.')) {
            files.insert(file);
        }
    }
    return files;
}

bool declares_package(const fs::path& file) {
    const std::string bytes = read_file(file);
    for (std::string_view text = plain_text(bytes, file); !text.empty();) {
        std::string_view line = take_line(text);
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        if (line.starts_with("package ") || line.starts_with("package\t")) {
            return true;
        }
    }
    return false;
}

/// Packages go first, as Verilator needs, so that `*.sv` may be given in the shell's order.
std::vector<fs::path> ordered_files(const std::vector<fs::path>& given) {
    std::vector<fs::path> files;
    for (const fs::path& path : given) {
        std::error_code unreadable;
        const auto named = fs::is_directory(path, unreadable) ? verilog_in(path) : std::set{path};
        if (named.empty()) {
            throw InputError{path.string() + ": error: this folder has no .sv or .v file"};
        }
        files.insert(files.end(), named.begin(), named.end());
    }
    std::stable_partition(files.begin(), files.end(), declares_package);
    return files;
}

/// Verilator 5.006 cuts a file's name short at a space, so it reaches such a folder by a link.
fs::path without_spaces(const fs::path& file) {
    if (file.parent_path().string().find(' ') == std::string::npos) {
        return file;
    }
    const fs::path folder = fs::canonical(file.parent_path());
    CacheEntry entry{"rtl/link-" + digest_of({folder})};
    const fs::path link = entry.folder() / linked_folder;
    entry.lock();
    if (!fs::is_symlink(link)) {
        fs::create_directory_symlink(folder, link);
    }
    return link / file.filename();
}

std::string argument_for(const fs::path& file) {
    const std::string extension = extension_of(file);
    if (extension == ".c" || extension == ".cc" || extension == ".cpp") {
        return fs::absolute(file).string(); // make runs in another folder
    }
    return (file.string().find_first_of("-+") == 0 ? "./" : "") + file.string();
}

/// Where Verilator looks for a module that no file defines.
std::set<fs::path> searched_folders(const std::vector<std::string>& arguments) {
    std::set<fs::path> folders;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        for (const std::string_view flag : {"-I", "+incdir+"}) {
            if (arguments[at].starts_with(flag)) {
                folders.emplace(arguments[at].substr(flag.size()));
            }
        }
        if (at > 0 && arguments[at - 1] == "-y") {
            folders.emplace(arguments[at]);
        }
    }
    return folders;
}

void add_included(std::string_view preprocessed, std::set<fs::path>& files) {
    while (!preprocessed.empty()) {
        const std::string_view line = take_line(preprocessed);
        if (line.starts_with("`line ") && line.ends_with("\" 1")) {
            const std::size_t start = line.find('"') + 1;
            std::error_code unreadable;
            if (const fs::path file = line.substr(start, line.rfind('"') - start);
                fs::is_regular_file(file, unreadable)) {
                files.insert(file);
            }
        }
    }
}

RtlSource look_up(const std::vector<fs::path>& given, const std::vector<std::string>& flags) {
    std::vector<fs::path> files = ordered_files(given);
    std::ranges::transform(files, files.begin(), without_spaces);
    RtlSource source{given.front(), flags, {}, {}};
    std::set<fs::path> folders;
    for (const fs::path& file : files) {
        if (const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
            folders.insert(folder).second) {
            source.arguments.push_back("-I" + folder.string());
        }
        source.arguments.push_back(argument_for(file));
    }

    std::vector<std::string> parts = source.arguments;
    parts.insert(parts.begin(), {"verilator", "-E"});
    const std::string preprocessed = run_rtl_tool(parts, source);
    parts.insert(parts.end(), {preprocessed, run_rtl_tool({"verilator", "--version"}, source)});

    std::set<fs::path> inputs{files.begin(), files.end()};
    add_included(preprocessed, inputs);
    for (const fs::path& folder : searched_folders(source.arguments)) {
        inputs.merge(verilog_in(folder));
    }
    source.inputs.assign(inputs.begin(), inputs.end());
    parts.insert(parts.end(), inputs.begin(), inputs.end());
    source.digest = digest_of(parts);
    return source;
}

} // namespace

const RtlSource& source_of(const RtlChoice& choice, const std::string& top) {
    static std::map<std::pair<std::vector<fs::path>, std::vector<std::string>>, RtlSource> known;
    const std::pair key{choice.files.empty() ? default_files(top) : choice.files, choice.flags};
    if (!known.contains(key)) {
        known.emplace(key, look_up(key.first, key.second));
    }
    return known.at(key);
}

std::string name_for_user(const fs::path& file) {
    const bool is_linked = std::find(file.begin(), file.end(), linked_folder) != file.end();
    return is_linked ? fs::proximate(file) : file;
}

std::string run_rtl_tool(const std::vector<std::string>& command, const RtlSource& source) {
    const HostResult result = run_host_tool({command}, command.front(), source.name);
    std::string messages;
    std::string_view rest = result.err;
    for (std::size_t line = 0; line < most_message_lines && !rest.empty(); ++line) {
        messages += fmt::format("{}\n", take_line(rest));
    }
    if (!result.succeeded()) {
        throw InputError{fmt::format("{}{}: error: {} could not build this RTL", messages,
                                     source.name.string(), command.front())};
    }
    // Each depth has much the same warnings.
    static std::set<std::string> shown;
    if (shown.insert(messages.substr(0, messages.find('\n'))).second) {
        fmt::print(stderr, "{}", messages);
    }
    return result.out;
}

} // namespace callsim::cosim
