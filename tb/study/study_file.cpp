#include "callsim/run/toml_file.hpp"
#include "callsim/sim/spelling.hpp"
#include "callsim/study/measure.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

namespace callsim::study {
namespace {

using Axis = std::vector<std::shared_ptr<const Choice>>;
using Keyed = std::pair<std::string, const toml::node*>;

const std::vector<std::string> study_keys = {
    "programs", "traces",   "machines",   "board",  "config", "input", "max_cycles",
    "timeout",  "settings", "parameters", "labels", "title",  "chart", "case"};

/// A table's values by their dotted names, in the file's order.
std::vector<Keyed> values_of(const toml::table& table) {
    std::vector<Keyed> values;
    for_each_value(table, [&](const std::string& key, const toml::node& node) {
        values.emplace_back(key, &node);
    });
    std::ranges::sort(values, [](const Keyed& one, const Keyed& other) {
        return one.second->source().begin < other.second->source().begin;
    });
    return values;
}

/// A list's elements, or a single value as a list of one.
std::vector<const toml::node*> elements_of(const std::string& key, const toml::node& node) {
    if (!node.is_array()) {
        return {&node};
    }
    std::vector<const toml::node*> elements;
    for (const toml::node& element : *node.as_array()) {
        elements.push_back(&element);
    }
    if (elements.empty()) {
        fail_at(node.source(), key + " has no values");
    }
    return elements;
}

Json json_of(const std::string& key, const toml::node& node) {
    if (node.is_integer()) {
        return node.as_integer()->get();
    }
    if (node.is_floating_point()) {
        return node.as_floating_point()->get();
    }
    return node.is_boolean() ? Json(node.as_boolean()->get()) : Json(text_value(key, node));
}

[[noreturn]] void refuse_size(const toml::node& node) {
    fail_at(node.source(), fmt::format("the study has more than {} points; split it", most_points));
}

[[noreturn]] void refuse_key(const std::string& key, const toml::node& node,
                             const std::vector<std::string>& known) {
    fail_at(node.source(),
            fmt::format(R"(unknown key "{}"; did you mean "{}"?)", key, closest_name(key, known)));
}

/// Its elements, with each range such as "4..32" written out.
Axis axis_of(Choice::Kind kind, const std::string& column, const toml::node& node) {
    Axis axis;
    for (const toml::node* element : elements_of(column, node)) {
        const auto add = [&](Json value) {
            if (axis.size() == most_points) {
                refuse_size(*element);
            }
            axis.push_back(std::make_shared<Choice>(
                Choice{kind, column, std::move(value), place_of(element->source())}));
        };
        const std::string text = element->is_string() ? text_of(*element) : "";
        const std::size_t dots = text.find("..");
        const auto first = parse_number(text.substr(0, dots));
        const auto last =
            dots == std::string::npos ? std::nullopt : parse_number(text.substr(dots + 2));
        if (!first || !last) {
            add(json_of(column, *element));
        } else if (*first > *last) {
            fail_at(element->source(), "a range must rise");
        } else {
            for (std::uint64_t step = 0; step <= *last - *first; ++step) {
                add(*first + step);
            }
        }
    }
    return axis;
}

/// One cross product: the study's own keys, with those of one of its cases over them.
class Case {
public:
    Case(const toml::table& table, const std::vector<Keyed>& keys, std::filesystem::path folder)
        : table_{table}, folder_{std::move(folder)} {
        for (const auto& [key, node] : keys) {
            take(key, *node);
        }
    }

    void add_points(Study& study) const {
        if (programs_.empty() == traces_.empty()) {
            fail_at(table_.source(), "give either programs or traces");
        }
        const auto& files = programs_.empty() ? traces_ : programs_;
        std::size_t count = files.size() * machines_.size();
        for (const Axis& axis : axes_) {
            count = std::min(count, most_points + 1) * axis.size();
        }
        if (study.points.size() + count > most_points) {
            refuse_size(table_);
        }
        for (const toml::node* file : files) {
            for (const toml::node* machine : machines_) {
                const auto subject = std::make_shared<Subject>(subject_of(*file, machine));
                study.inputs.insert(study.inputs.end(), subject->program.inputs.begin(),
                                    subject->program.inputs.end());
                cross({subject, {}}, study.points);
            }
        }
    }

private:
    void take(const std::string& key, const toml::node& node) {
        static const std::map<std::string, Choice::Kind> kinds = {
            {"settings", Choice::Kind::setting},
            {"parameters", Choice::Kind::parameter},
            {"labels", Choice::Kind::label}};
        constexpr std::int64_t longest_timeout = 1'000'000;
        const std::string head = key.substr(0, key.find('.'));
        if (kinds.contains(head) && head != key) {
            add_axis(axis_of(kinds.at(head), key.substr(head.size() + 1), node), node);
        } else if (key == "programs" || key == "traces" || key == "machines") {
            (key == "programs" ? programs_
             : key == "traces" ? traces_
                               : machines_) = elements_of(key, node);
        } else if (key == "board") {
            const std::string board = text_value(key, node);
            request_.board = extension_of(board) == ".toml" ? (folder_ / board).string() : board;
        } else if (key == "config") {
            request_.config = folder_ / text_value(key, node);
        } else if (key == "input") {
            common_.input = text_value(key, node);
        } else if (key == "max_cycles") {
            common_.max_cycles = number_value(key, node);
        } else if (key == "timeout") {
            common_.timeout = std::chrono::seconds{number_value(key, node, longest_timeout)};
        } else if (kinds.contains(key)) {
            fail_at(node.source(), key + " takes a table");
        } else if (head == "title" || head == "chart" || head == "case") {
            fail_at(node.source(),
                    head + R"( belongs to the whole study, as title = "...", [chart] or [[case]])");
        } else {
            refuse_key(head, node, study_keys);
        }
    }

    void add_axis(Axis axis, const toml::node& node) {
        const std::string& column = axis.front()->column;
        if (is_result_column(column)) {
            fail_at(node.source(),
                    fmt::format(R"("{}" is a column of the results; choose another name)", column));
        }
        std::erase_if(axes_,
                      [&](const Axis& earlier) { return earlier.front()->column == column; });
        axes_.push_back(std::move(axis));
    }

    [[nodiscard]] Subject subject_of(const toml::node& file, const toml::node* machine) const {
        Subject subject = common_;
        subject.name = text_value("a file", file);
        ProgramRequest request = request_;
        request.path = folder_ / subject.name;
        request.machine = machine != nullptr ? text_value("a machine", *machine) : "";
        subject.replay = traces_.empty() ? std::nullopt : std::optional{replay_settings()};
        try {
            read_file(request.path);
            subject.program = subject.replay && translators_of(request.path).empty()
                                  ? Program{.name = request.path, .inputs = {request.path}}
                                  : configure_program(request);
        } catch (const InputError& error) {
            fail_at(file.source(), without_severity(error.what()));
        }
        return subject;
    }

    /// The last axis runs fastest.
    void cross(const Point& begun, std::vector<Point>& points) const {
        std::vector<std::size_t> digits(axes_.size());
        for (std::size_t carried = 1; carried != 0;) {
            Point& point = points.emplace_back(begun);
            for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
                point.choices.push_back(axes_[axis][digits[axis]]);
            }
            for (carried = axes_.size();
                 carried != 0 && ++digits[carried - 1] == axes_[carried - 1].size(); --carried) {
                digits[carried - 1] = 0;
            }
        }
    }

    const toml::table& table_;
    std::filesystem::path folder_;
    std::vector<const toml::node*> programs_;
    std::vector<const toml::node*> traces_;
    std::vector<const toml::node*> machines_{nullptr};
    ProgramRequest request_{};
    Subject common_{};
    std::vector<Axis> axes_;
};

void take_chart_key(Json& chart, const std::string& key, const toml::node& node) {
    const std::vector<std::string> known = {"x", "y", "beside", "series", "pareto", "log_x"};
    if (key == "series" || key == "pareto") {
        for (const toml::node* column : elements_of(key, node)) {
            chart[key].push_back(text_value("a column", *column));
        }
        if (key == "pareto" && chart[key].size() != 2) {
            fail_at(node.source(), "pareto takes two columns");
        }
    } else if (key == "log_x") {
        if (!node.is_boolean()) {
            fail_at(node.source(), "log_x takes true or false");
        }
        chart[key] = node.as_boolean()->get();
    } else if (std::ranges::count(known, key) != 0) {
        chart[key] = text_value(key, node);
    } else {
        refuse_key(key, node, known);
    }
}

} // namespace

Settings Point::settings() const {
    Settings settings = subject->replay.value_or(subject->program.settings);
    for (const auto& choice : choices) {
        try {
            if (choice->kind == Choice::Kind::setting) {
                settings.set(choice->column, choice->text(), choice->origin);
            }
        } catch (const SettingError& error) {
            throw InputError{
                fmt::format("{}: error: {} (for {})", choice->origin, error.what(),
                            subject->replay ? "a trace" : subject->program.machine->name)};
        }
    }
    return settings;
}

Study read_study(const std::filesystem::path& path) {
    Study study{.title = path.stem(), .text = read_file(path), .inputs = {path}};
    const toml::table file = read_toml(path, [&study](const auto&) { return study.text; });
    std::vector<Keyed> common;
    std::vector<const toml::node*> cases;
    for (const auto& [key, node] : values_of(file)) {
        if (key == "title") {
            study.title = text_value(key, *node);
        } else if (key.starts_with("chart.")) {
            take_chart_key(study.chart, key.substr(key.find('.') + 1), *node);
        } else if (key.substr(0, key.find('.')) != "case") {
            common.emplace_back(key, node);
        } else if (node->is_array_of_tables()) {
            cases = elements_of(key, *node);
        } else {
            fail_at(node->source(), "a case is written [[case]]");
        }
    }
    if (cases.empty()) {
        Case{file, common, path.parent_path()}.add_points(study);
    }
    for (const toml::node* table : cases) {
        std::vector<Keyed> keys = common;
        std::ranges::copy(values_of(*table->as_table()), std::back_inserter(keys));
        Case{*table->as_table(), keys, path.parent_path()}.add_points(study);
    }
    for (const Point& point : study.points) {
        static_cast<void>(point.settings());
    }
    return study;
}

} // namespace callsim::study
