#include "callsim/study/layouts.hpp"

#include "callsim/boards/pascal.hpp"
#include "callsim/study/estimate.hpp"
#include "callsim/study/store.hpp"

#include <fmt/format.h>

namespace callsim::study {
namespace {

constexpr std::uint64_t most_layouts = 1000;

/// Numbers are averaged, through objects too. Anything else is the first's.
Json mean_of(const std::vector<const Json*>& values) {
    const Json& first = *values.front();
    if (first.is_object()) {
        Json mean = Json::object();
        for (const auto& member : first.items()) {
            std::vector<const Json*> members;
            for (const Json* value : values) {
                if (value->contains(member.key())) {
                    members.push_back(&(*value)[member.key()]);
                }
            }
            mean[member.key()] = mean_of(members);
        }
        return mean;
    }
    if (std::ranges::all_of(values, [&first](const Json* value) { return *value == first; }) ||
        !std::ranges::all_of(values, &Json::is_number)) {
        return first;
    }
    double sum = 0;
    for (const Json* value : values) {
        sum += value->get<double>();
    }
    return sum / static_cast<double>(values.size());
}

} // namespace

std::string why_no_layouts(const Program& program, std::uint64_t layouts) {
    if (layouts < 2 || layouts > most_layouts) {
        return fmt::format("an interval takes 2 to {} layouts, not {}", most_layouts, layouts);
    }
    if (!is_pascal(program.name) || !program.settings.has(layout_setting)) {
        return fmt::format("{} cannot be laid out at random; only Pascal source can", program.name);
    }
    const auto& entries = program.settings.entries();
    if (to_text(std::ranges::find(entries, layout_setting, &Settings::Entry::name)->value) != "0") {
        return fmt::format("the layouts choose {}, so it cannot be set as well", layout_setting);
    }
    return {};
}

Study runs_of(const Study& study) {
    Study runs{.title = study.title, .text = study.text};
    for (const Point& point : study.points) {
        if (point.subject->layouts == 0) {
            runs.points.push_back(point);
        }
        for (unsigned seed = 1; seed <= point.subject->layouts; ++seed) {
            runs.points.emplace_back(point).choices.push_back(
                std::make_shared<Choice>(Choice{Choice::Kind::setting, layout_setting, seed}));
        }
    }
    return runs;
}

Json mean_of_layouts(std::span<const Json> results) {
    std::vector<const Json*> all;
    std::vector<double> cycles;
    Digest images;
    for (const Json& result : results) {
        if (const std::string error = result.value("error", ""); !error.empty()) {
            Json failed = result;
            failed["error"] = fmt::format("with {}={}: {}", layout_setting, all.size() + 1, error);
            return failed;
        }
        all.push_back(&result);
        cycles.push_back(result["cycles"]);
        images.add(result["image_hash"].get<std::string>());
    }
    const auto [mean, margin] = estimate_of(cycles);
    Json row = mean_of(all);
    row["image_hash"] = images.text();
    row["layouts"] = results.size();
    row["cycles_interval"] = {mean - margin, mean + margin};
    return row;
}

} // namespace callsim::study
