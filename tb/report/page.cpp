#include "callsim/report/page.hpp"

#include <nlohmann/json.hpp>

#include <map>

std::map<std::string_view, std::string_view> callsim_embedded_chart();
std::map<std::string_view, std::string_view> callsim_embedded_page();

namespace callsim::report {
namespace {

/// Replaces each {{name}} of a frame. What is put in is not searched again.
std::string fill_frame(std::string_view frame,
                       const std::map<std::string_view, std::string>& parts) {
    std::string text;
    for (std::size_t open = 0; (open = frame.find("{{")) != std::string_view::npos;) {
        const std::size_t close = frame.find("}}", open);
        text += frame.substr(0, open);
        text += parts.at(frame.substr(open + 2, close - open - 2));
        frame.remove_prefix(close + 2);
    }
    text += frame;
    return text;
}

std::string script_element(std::string_view script) {
    return "<script>\n" + std::string{script} + "</script>\n";
}

} // namespace

std::string script_json(const nlohmann::ordered_json& data) {
    const std::string dumped =
        data.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
    std::string text;
    text.reserve(dumped.size());
    std::string_view rest = dumped;
    for (std::size_t at = 0; (at = rest.find('<')) != std::string_view::npos;
         rest.remove_prefix(at + 1)) {
        text.append(rest.substr(0, at)).append("\\u003c");
    }
    text += rest;
    return text;
}

std::string page(std::string_view body, const std::vector<std::string_view>& scripts,
                 const nlohmann::ordered_json& data) {
    return page_around(body, scripts, script_json(data));
}

std::string page_around(std::string_view body, const std::vector<std::string_view>& scripts,
                        std::string data) {
    const auto files = callsim_embedded_page();
    std::string elements = script_element(callsim_embedded_chart().at("chart.min.js"));
    for (const std::string_view script :
         {"common.js", "view.js", "table.js", "charts.js", "terms.js"}) {
        elements += script_element(files.at(script));
    }
    for (const std::string_view script : scripts) {
        elements += script_element(files.at(script));
    }
    return fill_frame(files.at("frame.html"), {{"style", std::string{files.at("style.css")}},
                                               {"body", std::string{files.at(body)}},
                                               {"data", std::move(data)},
                                               {"scripts", elements}});
}

std::string shortened(std::string text, std::size_t limit) {
    if (text.size() > limit) {
        constexpr unsigned continuation = 0x80;
        while (limit != 0 && (static_cast<unsigned char>(text[limit]) & 0xC0U) == continuation) {
            --limit;
        }
        text.replace(limit, std::string::npos, "…");
    }
    return text;
}

} // namespace callsim::report
