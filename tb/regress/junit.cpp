#include "callsim/regress/verdict.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace callsim::regress {
namespace {

std::string xml_text(const std::string& bytes) {
    // Through JSON and back, which replaces whatever is not UTF-8.
    using Json = nlohmann::json;
    const auto text = Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace))
                          .get<std::string>();
    std::string escaped;
    for (const unsigned char letter : text) {
        if (letter == '<' || letter == '>' || letter == '&' || letter == '"') {
            escaped += fmt::format("&#{};", letter);
        } else if (letter < ' ' && letter != '\n' && letter != '\t') {
            escaped += fmt::format("\\x{:02x}", letter); // XML has no way to hold it
        } else {
            escaped += static_cast<char>(letter);
        }
    }
    // Nor can it hold U+FFFE and U+FFFF, which become the replacement character.
    for (const std::string_view refused : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
        for (std::size_t at = 0; (at = escaped.find(refused, at)) != std::string::npos;) {
            escaped[at + 2] = '\xbd';
        }
    }
    return escaped;
}

} // namespace

std::string junit_xml(const std::string& suite, const std::vector<Verdict>& verdicts) {
    std::string cases;
    double seconds = 0;
    for (const Verdict& verdict : verdicts) {
        seconds += verdict.seconds;
        cases += fmt::format(R"(  <testcase classname="{}" name="{}" time="{:.3f}">)",
                             xml_text(suite), xml_text(verdict.name), verdict.seconds);
        if (verdict.has_figures) {
            cases += fmt::format(R"(<properties><property name="cycles" value="{}"/>)"
                                 R"(<property name="instructions" value="{}"/></properties>)",
                                 verdict.cycles, verdict.instructions);
        }
        if (!verdict.has_run) {
            cases += "<skipped/>";
        } else if (verdict.has_failed()) {
            cases +=
                fmt::format(R"(<failure message="{}">{}</failure>)",
                            xml_text(verdict.differences.front()), xml_text(verdict.explanation()));
        }
        cases += "</testcase>\n";
    }
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="{}" tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}">
{}</testsuite>
</testsuites>
)",
                       xml_text(suite), verdicts.size(),
                       std::ranges::count_if(verdicts, &Verdict::has_failed),
                       std::ranges::count(verdicts, false, &Verdict::has_run), seconds, cases);
}

} // namespace callsim::regress
