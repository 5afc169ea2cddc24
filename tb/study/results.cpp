#include "callsim/study/results.hpp"

#include "callsim/report/studies.hpp"
#include "callsim/study/surroundings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace callsim::study {
namespace {

constexpr int results_schema = 1;

/// In order of first appearance, but with what was chosen before what was measured.
std::vector<std::string> columns_in(const Json& rows) {
    std::vector<std::string> columns;
    std::set<std::string> seen;
    std::set<std::string> chosen;
    for (const Json& row : rows) {
        bool is_chosen = true;
        for (const auto& cell : row.items()) {
            is_chosen = is_chosen && cell.key() != "status";
            if (seen.insert(cell.key()).second) {
                columns.push_back(cell.key());
                if (is_chosen) {
                    chosen.insert(cell.key());
                }
            }
        }
    }
    std::stable_partition(columns.begin(), columns.end(),
                          [&chosen](const std::string& column) { return chosen.contains(column); });
    return columns;
}

/// An interval becomes two columns, as "cycles_interval.low" and "cycles_interval.high".
Json with_plain_cells(Json rows) {
    for (Json& row : rows) {
        for (const std::string column : {"cycles_interval", "ratio_interval"}) {
            if (const Json interval = row.value(column, Json{}); interval.is_array()) {
                row.erase(column);
                row[column + ".low"] = interval[0];
                row[column + ".high"] = interval[1];
            }
        }
    }
    return rows;
}

std::string csv_text(std::string text) {
    if (text.find_first_of("=+-@\t\r\n") == 0) {
        text.insert(0, "'");
    }
    if (text.find_first_of(",;\"\t\r\n") == std::string::npos) {
        return text;
    }
    std::string quoted = "\"";
    for (const char letter : text) {
        quoted.append(letter == '"' ? 2 : 1, letter);
    }
    return quoted + '"';
}

/// The last axis that is numbers throughout, or else the last of any kind.
Json default_x(const Json& document) {
    Json x = document["axes"].empty() ? Json("program") : document["axes"].back();
    for (const Json& axis : document["axes"]) {
        const auto is_number = [column = axis.get<std::string>()](const Json& row) {
            return row.value(column, Json{}).is_number();
        };
        if (std::all_of(document["points"].begin(), document["points"].end(), is_number)) {
            x = axis;
        }
    }
    return x;
}

} // namespace

Json axes_of(const Json& rows) {
    Json axes = Json::array();
    for (const std::string& column : columns_in(rows)) {
        if (column == "status") {
            break;
        }
        const Json first = rows.front().value(column, Json{});
        if (std::any_of(rows.begin(), rows.end(),
                        [&](const Json& row) { return row.value(column, Json{}) != first; })) {
            axes.push_back(column);
        }
    }
    return axes;
}

Json row_of(const Point& point, const Json& result) {
    Json row = {{"program", point.subject->name},
                {"machine", point.subject->program.image.machine}};
    for (const auto& choice : point.choices) {
        row[choice->column] = choice->value;
    }
    row.update(result);
    return row;
}

std::string csv_of(const Json& rows) {
    const Json plain = with_plain_cells(rows);
    const std::vector<std::string> columns = columns_in(plain);
    std::map<std::string, std::size_t> places;
    std::vector<std::string> cells;
    for (const std::string& column : columns) {
        places.emplace(column, cells.size());
        cells.push_back(csv_text(column));
    }
    std::string csv = fmt::format("{}\n", fmt::join(cells, ","));
    for (const Json& row : plain) {
        cells.assign(columns.size(), "");
        for (const auto& cell : row.items()) {
            const Json& value = cell.value();
            cells[places[cell.key()]] = value.is_string() ? csv_text(value)
                                        : value.is_null() ? ""
                                                          : value.dump();
        }
        csv += fmt::format("{}\n", fmt::join(cells, ","));
    }
    return csv;
}

Json document_of(const Study& study, Json rows) {
    Json document = {{"schema", results_schema},
                     {"title", study.title},
                     {"study", study.text},
                     {"axes", axes_of(rows)}};
    document["points"] = std::move(rows);
    return document;
}

std::string report_of(const Study& study, Json document, const std::string& command) {
    Json chart = {{"x", default_x(document)}, {"y", "cycles"}};
    chart.update(study.chart);
    if (!chart.contains("pareto")) {
        chart["pareto"] = Json::array({chart["x"], chart["y"]});
    }
    document["points"] = with_plain_cells(std::move(document["points"]));
    if (document.contains("means")) {
        document["means"] = with_plain_cells(std::move(document["means"]));
    }
    document["columns"] = columns_in(document["points"]);
    document["work"] = work_columns(study);
    document.update(chart);
    document["command"] = command;
    return report::sweep_page(document);
}

std::vector<std::string> unknown_chart_columns(const Study& study, const Json& rows) {
    const std::vector<std::string> known = columns_in(rows);
    std::vector<std::string> unknown;
    for (const Json& name : study.chart.flatten()) {
        if (name.is_string() && std::ranges::count(known, name.get<std::string>()) == 0) {
            unknown.push_back(name);
        }
    }
    return unknown;
}

} // namespace callsim::study
