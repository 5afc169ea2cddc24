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

std::string join_words(const std::vector<std::string>& words) {
    std::ostringstream text;
    for (const std::string& word : words) {
        text << (text.tellp() > 0 ? " " : "");
        if (!word.empty() && word.find_first_of(" \t\n\"") == std::string::npos) {
            text << word;
        } else {
            text << std::quoted(word);
        }
    }
    return text.str();
}

std::string rtl_files_from(const std::filesystem::path& folder, const std::string& files) {
    std::vector<std::string> words = split_words(files);
    for (std::string& word : words) {
        word = folder / word;
    }
    return join_words(words);
}

} // namespace callsim::cosim
