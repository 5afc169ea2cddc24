#include "callsim/report/studies.hpp"

#include "callsim/report/page.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <span>

namespace callsim::report {
namespace {

using StudyJson = nlohmann::ordered_json;

constexpr std::size_t longest_study_text = 50'000;

void shorten_member(StudyJson& object, const char* name, std::size_t limit = longest_study_text) {
    object[name] = shortened(object.value(name, ""), limit);
}

/// A page's numbers are doubles, so a greater whole number goes as its digits.
StudyJson exact(const StudyJson& value) {
    constexpr double most_exact = 0x1p53;
    return value.is_number_integer() && std::abs(value.get<double>()) >= most_exact
               ? StudyJson(value.dump())
               : value;
}

/// One column of a study. Most have few different values, so each is written once.
class Column {
public:
    Column(std::string name, std::size_t rows) : name_{std::move(name)}, picks_(rows) {}

    void set(std::size_t row, const StudyJson& value) {
        const auto [place, is_new] = places_.try_emplace(value, values_.size());
        if (is_new) {
            values_.push_back(exact(value));
        }
        picks_[row] = place->second;
    }

    /// With one pick if every row has the same.
    [[nodiscard]] StudyJson json() const {
        const bool is_constant = std::ranges::equal(std::span{picks_}.subspan(1),
                                                    std::span{picks_}.first(picks_.size() - 1));
        return {{"name", name_},
                {"values", values_},
                {"picks", is_constant ? std::vector{picks_.front()} : picks_}};
    }

private:
    std::string name_;
    StudyJson values_ = StudyJson::array({nullptr});
    std::map<StudyJson, std::size_t> places_{{nullptr, 0}};
    std::vector<std::size_t> picks_;
};

StudyJson by_columns(const StudyJson& rows) {
    std::vector<Column> columns;
    std::map<std::string, std::size_t> places;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (const auto& cell : rows[row].items()) {
            const auto [place, is_new] = places.try_emplace(cell.key(), columns.size());
            if (is_new) {
                columns.emplace_back(cell.key(), rows.size());
            }
            columns[place->second].set(row, cell.value());
        }
    }
    StudyJson table = {{"count", rows.size()}, {"columns", StudyJson::array()}};
    for (const Column& column : columns) {
        table["columns"].push_back(column.json());
    }
    return table;
}

} // namespace

std::string compare_page(const StudyJson& comparison) {
    constexpr std::size_t longest_other_output = 1000;
    StudyJson data = comparison;
    shorten_member(data, "output");
    for (StudyJson& row : data["rows"]) {
        row.erase("settings");
        if (row.contains("output")) {
            shorten_member(row, "output", longest_other_output);
        }
    }
    return page("compare.html", {"compare.js"}, data);
}

std::string sweep_page(const StudyJson& sweep) {
    StudyJson data = StudyJson::object();
    for (const auto& member : sweep.items()) {
        const bool is_table = member.key() == "points" || member.key() == "means";
        data[member.key()] = is_table ? by_columns(member.value()) : member.value();
    }
    shorten_member(data, "study");
    return page("sweep.html", {"points.js", "curves.js", "pareto.js", "sweep.js"}, data);
}

} // namespace callsim::report
