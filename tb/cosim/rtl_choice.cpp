#include "callsim/cosim/rtl_choice.hpp"

#include "callsim/cosim/rtl_source.hpp"
#include "callsim/regstack/settings.hpp"

#include <iomanip>
#include <sstream>

namespace callsim::cosim {

RtlChoice rtl_choice_from(const Settings& settings) {
    if (!settings.has(regstack::rtl_setting.name)) {
        return {};
    }
    const auto entry =
        std::ranges::find(settings.entries(), regstack::rtl_setting.name, &Settings::Entry::name);
    // An origin is "file:line:column", so its folder is the file's.
    const std::filesystem::path folder = std::filesystem::path{entry->origin}.parent_path();
    RtlChoice choice{.flags = split_words(settings.get(regstack::rtl_flags_setting))};
    for (const std::string& file : split_words(settings.get(regstack::rtl_setting))) {
        choice.files.push_back(folder / file);
    }
    return choice;
}

std::vector<std::filesystem::path> rtl_inputs(const RtlChoice& choice) {
    return choice.is_default() ? std::vector<std::filesystem::path>{}
                               : source_of(choice, "regstack").inputs;
}

std::vector<std::string> split_words(const std::string& text) {
    std::istringstream stream{text};
    std::vector<std::string> words;
    for (std::string word; stream >> std::quoted(word);) {
        words.push_back(word);
    }
    return words;
}

std::string rtl_files_from(const std::filesystem::path& folder, const std::string& files) {
    std::ostringstream moved;
    for (const std::string& file : split_words(files)) {
        const std::string path = (folder / file).string();
        moved << (moved.tellp() > 0 ? " " : "");
        if (path.find_first_of(" \t\n\"") == std::string::npos) {
            moved << path;
        } else {
            moved << std::quoted(path);
        }
    }
    return moved.str();
}

} // namespace callsim::cosim
