#include "callsim/run/shell.hpp"

#include "callsim/run/input_log.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim {
namespace {

std::string shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view{"+,-./:=_"}.find(static_cast<char>(letter)) !=
                   std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
        return word;
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? std::string_view{R"('\'')"} : std::string_view{&letter, 1};
    }
    return quoted + "'";
}

/// As `printf %b` takes it.
std::string with_escapes(std::string_view bytes) {
    std::string text;
    for (const unsigned char byte : bytes) {
        text += byte == '\n'               ? "\\n"
                : byte == '\\'             ? "\\\\"
                : byte < ' ' || byte > '~' ? fmt::format("\\0{:03o}", byte)
                                           : std::string(1, static_cast<char>(byte));
    }
    return text;
}

} // namespace

std::string as_argument(const std::filesystem::path& path) {
    return (path.string().starts_with('-') ? "./" : "") + path.string();
}

std::vector<std::string> command_words(const ProgramRequest& request) {
    std::vector<std::string> words{as_argument(request.path)};
    const auto add = [&words](const char* option, const std::string& value) {
        if (!value.empty()) {
            words.insert(words.end(), {option, value});
        }
    };
    add("--machine", request.machine);
    add("--board", request.board);
    add("--config", request.config.string());
    for (const std::string& assignment : request.assignments) {
        add("--set", assignment);
    }
    add("--microcode", request.microcode.string());
    add("--load-at", request.load_at ? std::to_string(*request.load_at) : "");
    add("--start", request.start ? std::to_string(*request.start) : "");
    add("--root", request.invocation.root.string());
    if (!request.invocation.root.empty() &&
        request.invocation.changes == Invocation::Changes::discarded) {
        words.emplace_back("--discard-changes");
    }
    return words;
}

std::string guest_arguments(const ProgramRequest& request) {
    const std::vector<std::string>& arguments = request.invocation.arguments;
    return arguments.empty() ? "" : " -- " + shell_command(arguments);
}

std::string shell_command(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        line += (line.empty() ? "" : " ") + shell_word(word);
    }
    return line;
}

std::string repeat_command(std::vector<std::string> words, Cycles limit, const InputLog& input) {
    constexpr std::size_t longest_input = 10'000;
    if (limit != never) {
        words.insert(words.end(), {"--max-cycles", std::to_string(limit)});
    }
    std::string line = shell_command(words);
    if (input.keys.size() > longest_input) {
        line = fmt::format("# Give it the same input, of which it read {} bytes.\n{}",
                           input.keys.size(), line);
    } else if (!input.keys.empty()) {
        line = shell_command({"printf", "%b", with_escapes(input.keys)}) + " | " + line;
    } else if (!input.gaps.empty()) {
        line += " < /dev/null";
    }
    const bool has_waited =
        std::ranges::count(input.gaps, Terminal::Key::State::not_yet, &InputLog::Gap::state) != 0;
    return has_waited ? "# The run waited for its input, so this takes other cycles.\n" + line
                      : line;
}

std::string replay_command(const std::string& executable, const ProgramRequest& request,
                           Cycles last) {
    constexpr Cycles shown = 200;
    std::vector<std::string> words = command_words(request);
    words.insert(words.begin(), {executable, "run"});
    words.insert(words.end(), {"--wave", "mismatch.fst", "--wave-from",
                               std::to_string(last - std::min(last, shown))});
    return shell_command(words) + guest_arguments(request);
}

} // namespace callsim
