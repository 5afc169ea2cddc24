#include "callsim/study/surroundings.hpp"

#include "callsim/report/page.hpp"

#include <fmt/format.h>

#include <set>

namespace callsim::study {
namespace {

using Surrounding = std::string Subject::*;

bool is_chosen(const std::vector<Point>& points, const std::string& column) {
    return std::ranges::any_of(points, [&](const Point& point) {
        return std::ranges::count(point.choices, column, &Choice::column) != 0;
    });
}

/// A board goes with its machine, so only the work is held against those of other machines.
bool varies_for_a_program(const std::set<const Subject*>& subjects, Surrounding which) {
    std::map<std::pair<std::string, std::string>, const Subject*> firsts;
    return std::ranges::any_of(subjects, [&](const Subject* subject) {
        const bool is_hardware = which == &Subject::board || which == &Subject::config;
        const std::string machine = is_hardware ? subject->program.image.machine : "";
        return firsts.try_emplace({subject->name, machine}, subject).first->second->*which !=
               subject->*which;
    });
}

void add_label(std::vector<Point>& points, const std::string& column, Surrounding which) {
    constexpr std::size_t longest = 60;
    std::map<std::string_view, std::shared_ptr<const Choice>> labels;
    std::map<const Subject*, std::shared_ptr<const Choice>> known;
    for (Point& point : points) {
        auto& label = known[point.subject.get()];
        if (!label) {
            const std::string& text = *point.subject.*which;
            const std::string shown =
                (which != &Subject::input && which != &Subject::arguments) || text.size() <= longest
                    ? text
                    : fmt::format("{} ({})", report::shortened(text, longest), labels.size() + 1);
            label = labels
                        .try_emplace(text, std::make_shared<Choice>(
                                               Choice{Choice::Kind::label, column, shown}))
                        .first->second;
        }
        point.choices.push_back(label);
    }
}

} // namespace

void label_surroundings(std::vector<Point>& points) {
    std::set<const Subject*> subjects;
    for (const Point& point : points) {
        subjects.insert(point.subject.get());
    }
    for (const auto& [column, which] : {std::pair{"board", &Subject::board},
                                        {"config", &Subject::config},
                                        {"arguments", &Subject::arguments},
                                        {"root", &Subject::root},
                                        {"input", &Subject::input}}) {
        if (varies_for_a_program(subjects, which) && !is_chosen(points, column)) {
            add_label(points, column, which);
        }
    }
}

std::vector<std::string> work_columns(const Study& study) {
    std::set<std::string> columns = {"program", "arguments", "root", "input"};
    for (const Point& point : study.points) {
        for (const auto& choice : point.choices) {
            if (choice->kind == Choice::Kind::parameter) {
                columns.insert(choice->column);
            }
        }
    }
    return {columns.begin(), columns.end()};
}

} // namespace callsim::study
