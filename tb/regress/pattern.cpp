#include "callsim/regress/pattern.hpp"

#include "callsim/toolchain/support/processes.hpp"

#include <map>

namespace callsim::regress {
namespace {

/// Unlike std::regex, grep in a process of its own can neither crash us nor take for ever.
HostResult grep(const std::string& pattern, const std::string& text) {
    constexpr std::chrono::seconds time_limit{20};
    std::string line = "(?m)";
    for (const char letter : pattern) {
        line += letter == '\n' ? "\\n" : letter == '\0' ? "\\x00" : std::string{letter};
    }
    // The text is one record, and the same in every locale.
    return run_host_tool({.arguments = {"env", "LC_ALL=C", "grep", "-Pzaq", "-e", line},
                          .input = text + '\0',
                          .timeout = time_limit},
                         "coreutils", "a pattern");
}

std::string complaint_of(const HostResult& result) {
    return result.ending.code <= 1 ? "" : result.err.substr(0, result.err.find('\n'));
}

} // namespace

std::string problem_of_pattern(const std::string& pattern) {
    constexpr std::size_t longest = 10'000;
    if (pattern.size() > longest) {
        return "it is longer than " + std::to_string(longest) + " bytes";
    }
    static std::map<std::string, std::string> known;
    const auto [place, is_new] = known.try_emplace(pattern);
    if (is_new) {
        place->second = complaint_of(grep(pattern, ""));
    }
    return place->second;
}

bool is_found(const std::string& pattern, const std::string& text) {
    const HostResult result = grep(pattern, text);
    if (const std::string complaint = complaint_of(result); !complaint.empty()) {
        throw std::runtime_error{"output: " + complaint};
    }
    return result.succeeded();
}

} // namespace callsim::regress
