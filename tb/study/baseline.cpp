#include "callsim/study/baseline.hpp"

#include "callsim/study/estimate.hpp"
#include "callsim/study/measure.hpp"
#include "callsim/study/results.hpp"
#include "callsim/study/synthesis.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace callsim::study {
namespace {

using Texts = std::vector<std::string>;

/// Beside the cycles. Each becomes a column such as "ratios.body".
const Texts compared_figures = {"microseconds", "microseconds_at_fmax", "instructions",
                                "body",         "memory_traffic",       "code_size",
                                "cost"};

/// What a point has in a column. A setting that the study leaves alone has its default.
std::string value_in(const Point& point, const std::string& column) {
    const Subject& subject = *point.subject;
    if (column == "program" || column == "machine") {
        return column == "program" ? subject.name : subject.program.image.machine;
    }
    const auto is_that_setting = [&column](const std::string& name) {
        return name.size() == column.size() && upper_case(name) == upper_case(column);
    };
    for (const auto& choice : point.choices) {
        if (choice->kind == Choice::Kind::setting ? is_that_setting(choice->column)
                                                  : choice->column == column) {
            return choice->text();
        }
    }
    const auto& entries = (subject.replay ? *subject.replay : subject.program.settings).entries();
    const auto entry = std::ranges::find_if(entries, is_that_setting, &Settings::Entry::name);
    return entry == entries.end() ? "" : to_text(entry->value);
}

Texts values_in(const Point& point, const std::set<std::string>& columns) {
    Texts values;
    for (const std::string& column : columns) {
        values.push_back(value_in(point, column));
    }
    return values;
}

/// The points that have one of the baseline's values in each of its columns.
std::vector<std::size_t> members_of(const std::vector<Point>& points,
                                    const std::vector<Choice>& baseline) {
    std::map<std::string, std::set<std::string>> wanted;
    for (const Choice& choice : baseline) {
        wanted[choice.column].insert(choice.text());
    }
    std::vector<std::size_t> members;
    std::map<std::string, std::set<std::string>> found;
    for (std::size_t index = 0; index < points.size(); ++index) {
        if (std::ranges::all_of(wanted, [&](const auto& column) {
                const std::string value = value_in(points[index], column.first);
                return column.second.contains(value);
            })) {
            members.push_back(index);
            for (const auto& [column, values] : wanted) {
                found[column].insert(value_in(points[index], column));
            }
        }
    }
    for (const Choice& choice : baseline) {
        if (!found[choice.column].contains(choice.text())) {
            throw InputError{fmt::format("{}: error: no point has {} = {}{}", choice.origin,
                                         choice.column, choice.value.dump(),
                                         wanted.size() > 1 ? " and the rest of the baseline" : "")};
        }
    }
    return members;
}

bool is_ok(const Json& result) {
    return result["status"] == "ok";
}

Json mean_of_programs(const Study& study, const std::vector<Json>& results,
                      const std::vector<std::size_t>& group) {
    std::vector<Ratio> cycles;
    bool has_interval = false;
    for (const std::size_t point : group) {
        if (!results[point].contains("ratio")) {
            return failure(study.points[point].subject->name + " has no ratio");
        }
        cycles.push_back(cycles_ratio(results[point], results[*study.baselines[point]]));
        has_interval = has_interval || results[point].contains("ratio_interval");
    }
    Json mean = {{"status", "ok"}, {"error", ""}, {"programs", group.size()}};
    mean.update(ratio_columns(geometric_mean(cycles), has_interval));
    for (const std::string& figure : compared_figures) {
        const std::string column = "ratios." + figure;
        std::vector<Ratio> ratios;
        for (const std::size_t point : group) {
            if (results[point].contains(column)) {
                ratios.push_back({results[point][column].get<double>()});
            }
        }
        if (ratios.size() == group.size()) {
            mean[column] = geometric_mean(ratios).value;
        }
    }
    for (const char* column : synthesis_figures) {
        if (results[group.front()].contains(column)) {
            mean[column] = results[group.front()][column];
        }
    }
    return mean;
}

std::string cell_of(const Json& row, const std::string& column) {
    if (column == "difference") {
        return difference_text(row);
    }
    const Json value = row.value(column, Json("-"));
    if (value.is_array()) {
        return fmt::format("{:.3f} to {:.3f}", value[0].get<double>(), value[1].get<double>());
    }
    return value.is_string() ? value.get<std::string>()
           : column.starts_with("ratio") && value.is_number()
               ? fmt::format("{:.3f}", value.get<double>())
               : value.dump();
}

} // namespace

std::vector<std::optional<std::size_t>> baselines_of(const std::vector<Point>& points,
                                                     const std::vector<Choice>& baseline) {
    const std::vector<std::size_t> members = members_of(points, baseline);
    std::set<std::string> telling = {"machine"};
    for (const std::size_t member : members) {
        for (const auto& choice : points[member].choices) {
            telling.insert(choice->column);
        }
    }
    std::erase_if(telling, [&](const std::string& column) {
        const std::string first = value_in(points[members.front()], column);
        return std::ranges::all_of(
            members, [&](std::size_t member) { return value_in(points[member], column) == first; });
    });
    telling.insert("program");
    for (const Choice& choice : baseline) {
        std::erase_if(telling, [named = upper_case(choice.column)](const std::string& column) {
            return upper_case(column) == named;
        });
    }
    std::map<Texts, std::size_t> by_values;
    for (const std::size_t member : members) {
        const auto [earlier, is_new] =
            by_values.emplace(values_in(points[member], telling), member);
        if (!is_new) {
            throw InputError{
                fmt::format("{}: error: points {} and {} would be the baseline of the same points",
                            baseline.front().origin, earlier->second + 1, member + 1)};
        }
    }
    std::vector<std::optional<std::size_t>> baselines;
    for (const Point& point : points) {
        const auto found = by_values.find(values_in(point, telling));
        baselines.push_back(found == by_values.end() ? std::nullopt : std::optional{found->second});
    }
    return baselines;
}

void add_ratios(const Study& study, std::vector<Json>& results) {
    for (std::size_t point = 0; point < study.baselines.size(); ++point) {
        Json& result = results[point];
        if (!study.baselines[point] || !is_ok(result) || result["cycles"] == 0) {
            continue;
        }
        const Json& baseline = results[*study.baselines[point]];
        if (!is_ok(baseline) || baseline["cycles"] == 0) {
            continue;
        }
        result.update(ratio_columns(cycles_ratio(result, baseline),
                                    result.contains("layouts") || baseline.contains("layouts")));
        for (const std::string& figure : compared_figures) {
            if (result.contains(figure) && baseline.value(figure, 0.0) != 0) {
                const double ratio = result[figure].get<double>() / baseline[figure].get<double>();
                result["ratios." + figure] = ratio;
            }
        }
    }
}

Json geometric_means(const Study& study, const std::vector<Json>& results) {
    std::map<std::string, std::size_t> places;
    std::vector<std::vector<std::size_t>> groups;
    for (std::size_t point = 0; point < study.baselines.size(); ++point) {
        // This kind of JSON sorts its keys, which two cases may give in different orders.
        nlohmann::json choices = row_of(study.points[point], Json::object());
        choices.erase("program");
        const auto [place, is_new] = places.emplace(choices.dump(), groups.size());
        groups.resize(places.size());
        groups[place->second].push_back(point);
    }
    Json means = Json::array();
    for (const std::vector<std::size_t>& group : groups) {
        Json row = row_of(study.points[group.front()], mean_of_programs(study, results, group));
        row.erase("program");
        means.push_back(std::move(row));
    }
    return means;
}

std::string means_table(const Json& means) {
    constexpr std::size_t most_rows = 50;
    Texts columns = axes_of(means);
    for (const std::string column :
         {"programs", "ratio", "ratio_interval", "difference", "ratios.microseconds",
          "ratios.microseconds_at_fmax", "luts"}) {
        const auto has_it = [&column](const Json& row) { return row.contains(column); };
        if (std::any_of(means.begin(), means.end(), has_it) &&
            std::ranges::count(columns, column) == 0) {
            columns.push_back(column);
        }
    }
    std::vector<Texts> lines(1 + std::min(means.size(), most_rows));
    for (const std::string& column : columns) {
        std::size_t width = 0;
        for (std::size_t line = 0; line < lines.size(); ++line) {
            lines[line].push_back(line == 0 ? column : cell_of(means[line - 1], column));
            width = std::max(width, lines[line].back().size());
        }
        for (Texts& line : lines) {
            line.back() = fmt::format("{:>{}}", line.back(), width);
        }
    }
    std::string text = "Geometric means over the programs, of the ratios to the baseline:\n";
    for (const Texts& line : lines) {
        text += fmt::format("{}\n", fmt::join(line, "  "));
    }
    return means.size() > most_rows
               ? text + fmt::format("These are the first {} of {}.\n", most_rows, means.size())
               : text;
}

} // namespace callsim::study
