#include "callsim/report/studies.hpp"

#include "callsim/report/page.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>
#include <set>

namespace callsim::report {
namespace {

using StudyJson = nlohmann::ordered_json;

constexpr std::size_t longest_study_text = 50'000;

void shorten_member(StudyJson& object, const char* name) {
    object[name] = shortened(object.value(name, ""), longest_study_text);
}

std::vector<std::string> columns_of(const StudyJson& points) {
    std::vector<std::string> columns;
    std::set<std::string> seen;
    for (const StudyJson& point : points) {
        for (const auto& cell : point.items()) {
            if (seen.insert(cell.key()).second) {
                columns.push_back(cell.key());
            }
        }
    }
    return columns;
}

/// The points that no other beats in both columns.
std::vector<std::size_t> front_of(const StudyJson& points, const StudyJson& columns) {
    std::vector<std::tuple<double, double, std::size_t>> places;
    for (std::size_t index = 0; columns.size() == 2 && index < points.size(); ++index) {
        const StudyJson x = points[index].value(columns[0].get<std::string>(), StudyJson{});
        const StudyJson y = points[index].value(columns[1].get<std::string>(), StudyJson{});
        if (x.is_number() && y.is_number() && points[index].value("status", "") == "ok") {
            places.emplace_back(x, y, index);
        }
    }
    std::ranges::sort(places);
    std::vector<std::size_t> front;
    double lowest = std::numeric_limits<double>::infinity();
    for (const auto& [x, y, index] : places) {
        if (y < lowest) {
            lowest = y;
            front.push_back(index);
        }
    }
    return front;
}

/// The order in which points get room: the front, and then the others shuffled, since a stride
/// through a grid would leave out whole values of its axes.
std::vector<std::size_t> by_priority(const StudyJson& points, const StudyJson& pareto) {
    std::vector<std::size_t> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::mt19937{});
    const std::vector<std::size_t> front = front_of(points, pareto);
    order.insert(order.begin(), front.begin(), front.end());
    return order;
}

StudyJson rows_that_fit(const StudyJson& points, const std::vector<std::string>& columns,
                        const StudyJson& pareto) {
    std::map<std::size_t, StudyJson> kept;
    std::size_t bytes = 0;
    for (const std::size_t index : by_priority(points, pareto)) {
        if (kept.contains(index)) {
            continue;
        }
        StudyJson row = StudyJson::array();
        for (const std::string& column : columns) {
            row.push_back(points[index].value(column, StudyJson{}));
        }
        if ((bytes += script_json(row).size() + 1) > max_data_bytes) {
            break;
        }
        kept.emplace(index, std::move(row));
    }
    StudyJson rows = StudyJson::array();
    for (auto& [index, row] : kept) {
        rows.push_back(std::move(row));
    }
    return rows;
}

} // namespace

std::string compare_page(const StudyJson& comparison) {
    StudyJson data = comparison;
    shorten_member(data, "output");
    return page("compare.html", {"compare.js"}, data);
}

std::string sweep_page(const StudyJson& sweep) {
    StudyJson data = StudyJson::object();
    for (const auto& member : sweep.items()) {
        if (member.key() != "points") {
            data[member.key()] = member.value();
        }
    }
    shorten_member(data, "study");
    const StudyJson& points = sweep.at("points");
    const std::vector<std::string> columns = columns_of(points);
    data["count"] = points.size();
    data["failed"] = std::ranges::count_if(
        points, [](const StudyJson& point) { return point.value("status", "") != "ok"; });
    data["columns"] = columns;
    data["rows"] = rows_that_fit(points, columns, sweep.value("pareto", StudyJson::array()));
    return page("sweep.html", {"sweep.js"}, data);
}

} // namespace callsim::report
