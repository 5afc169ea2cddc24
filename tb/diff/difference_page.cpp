#include "callsim/diff/difference.hpp"
#include "callsim/report/page.hpp"

#include <fmt/format.h>

namespace callsim::diff {
namespace {

/// The largest changes, and the rest as one row, so that each column still sums.
nlohmann::ordered_json page_rows(const std::vector<Row>& rows) {
    constexpr std::size_t most_listed = 1000;
    constexpr std::size_t longest_text = 200;
    auto listed = nlohmann::ordered_json::array();
    Row rest;
    for (const Row& row : rows) {
        if (listed.size() < most_listed) {
            listed.push_back({report::shortened(row.name, longest_text), row.a, row.b,
                              report::shortened(row.text, longest_text)});
        } else {
            rest.a += row.a;
            rest.b += row.b;
        }
    }
    if (rows.size() > most_listed) {
        listed.push_back(
            {fmt::format("(the other {})", rows.size() - most_listed), rest.a, rest.b, ""});
    }
    return listed;
}

} // namespace

std::string to_page(const Difference& difference, const std::string& command) {
    nlohmann::ordered_json data = to_json(difference);
    data["causes"] = page_rows(difference.causes);
    data["procedures"] = page_rows(difference.procedures);
    if (difference.lines) {
        data["lines"] = page_rows(*difference.lines);
    }
    data["is_source_edited"] = difference.is_source_edited;
    data["command"] = command;
    return report::page("diff.html", {"diff.js"}, data);
}

} // namespace callsim::diff
