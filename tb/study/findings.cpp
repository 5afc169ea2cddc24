#include "callsim/study/findings.hpp"

#include "callsim/study/baseline.hpp"
#include "callsim/study/layouts.hpp"
#include "callsim/study/measure.hpp"
#include "callsim/study/results.hpp"
#include "callsim/study/synthesis.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace callsim::study {
namespace {

Json result_of_layouts(std::span<const Json> runs) {
    Json result = mean_of_layouts(runs);
    for (std::size_t index = 1; index < runs.size() && result["status"] == "ok"; ++index) {
        if (runs[index]["output_hash"] != runs[0]["output_hash"]) {
            result.update(failure(fmt::format("it printed something else with {}={} than with 1",
                                              layout_setting, index + 1)));
        }
    }
    return result;
}

/// Equal for points that must print the same: those of one program, parameters, arguments and
/// input.
std::string job_of(const Point& point) {
    nlohmann::json job = {{"program", point.subject->name},
                          {"input", point.subject->input},
                          {"arguments", point.subject->arguments},
                          {"root", point.subject->root}};
    for (const auto& choice : point.choices) {
        if (choice->kind == Choice::Kind::parameter) {
            job["parameters"][choice->column] = choice->text();
        }
    }
    return job.dump();
}

/// What most points of a job print is taken as right, or in a tie what the earliest does.
void fail_odd_outputs(const Study& study, std::vector<Json>& results) {
    using Points = std::vector<std::size_t>;
    std::map<std::string, std::map<std::string, Points>> jobs;
    for (std::size_t point = 0; point < results.size(); ++point) {
        if (study.points[point].subject->has_same_output && results[point]["status"] == "ok" &&
            results[point].contains("output_hash")) {
            jobs[job_of(study.points[point])][results[point]["output_hash"]].push_back(point);
        }
    }
    for (const auto& [job, outputs] : jobs) {
        const auto right = std::ranges::max_element(outputs, {}, [](const auto& output) {
            return std::pair{output.second.size(), ~output.second.front()};
        });
        for (const auto& [hash, points] : outputs) {
            for (const std::size_t point : hash == right->first ? Points{} : points) {
                results[point].update(failure(
                    fmt::format("its output differs from that of point {}, of the same program; "
                                "if it should, write same_output = false",
                                right->second.front() + 1)));
            }
        }
    }
}

/// A study may have given a column of its own the name of a figure that came later.
std::set<std::string> drop_hidden_figures(const Study& study, std::vector<Json>& results) {
    std::set<std::string> chosen;
    for (const Point& point : study.points) {
        for (const auto& choice : point.choices) {
            chosen.insert(choice->column);
        }
    }
    std::set<std::string> hidden;
    for (Json& result : results) {
        for (auto figure = result.begin(); figure != result.end();) {
            if (chosen.contains(figure.key())) {
                hidden.insert(figure.key());
                figure = result.erase(figure);
            } else {
                ++figure;
            }
        }
    }
    return hidden;
}

} // namespace

Findings findings_of(const Study& study, std::vector<Json> runs) {
    std::vector<Json> results;
    auto run = runs.begin();
    for (const Point& point : study.points) {
        const unsigned layouts = point.subject->layouts;
        results.push_back(layouts == 0 ? std::move(*run) : result_of_layouts({run, layouts}));
        run += std::max(layouts, 1U);
        if (results.back()["status"] == "ok") {
            add_synthesis_figures(results.back(), point, study.synthesis);
        }
    }
    fail_odd_outputs(study, results);
    add_ratios(study, results);

    Findings findings{.means = geometric_means(study, results)};
    if (const auto lone = std::ranges::find(study.baselines, std::optional<std::size_t>{});
        lone != study.baselines.end()) {
        findings.warnings.push_back(fmt::format(
            "the baseline has nothing to compare {} points with; the first is point {}",
            std::ranges::count(study.baselines, *lone), lone - study.baselines.begin() + 1));
    }
    for (const std::string& column : drop_hidden_figures(study, results)) {
        findings.warnings.push_back(fmt::format(
            R"(the study's own column "{}" takes the place of the figure of that name)", column));
    }
    for (std::size_t point = 0; point < results.size(); ++point) {
        findings.rows.push_back(row_of(study.points[point], std::exchange(results[point], {})));
    }
    for (const std::string& column : unknown_chart_columns(study, findings.rows)) {
        findings.warnings.push_back(
            fmt::format(R"(the chart names "{}", which no point has)", column));
    }
    return findings;
}

} // namespace callsim::study
