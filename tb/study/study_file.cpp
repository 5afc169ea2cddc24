#include "callsim/matrix/matrix.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/sim/spelling.hpp"
#include "callsim/study/baseline.hpp"
#include "callsim/study/layouts.hpp"
#include "callsim/study/measure.hpp"
#include "callsim/study/surroundings.hpp"
#include "callsim/study/synthesis.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::study {
namespace {

using matrix::Axis;
using matrix::Keyed;

const std::vector<std::string> study_keys = {
    "programs", "traces",      "machines",   "board",     "config",    "input", "max_cycles",
    "timeout",  "settings",    "parameters", "labels",    "title",     "chart", "case",
    "layouts",  "same_output", "baseline",   "synthesis", "arguments", "root"};

const std::map<std::string, Choice::Kind> choice_kinds = {{"settings", Choice::Kind::setting},
                                                          {"parameters", Choice::Kind::parameter},
                                                          {"labels", Choice::Kind::label}};

std::string head_of(const std::string& key) {
    return key.substr(0, key.find('.'));
}

bool flag_value(const std::string& key, const toml::node& node) {
    if (!node.is_boolean()) {
        fail_at(node.source(), key + " takes true or false");
    }
    return node.as_boolean()->get();
}

Json json_of(const std::string& key, const matrix::Value& value) {
    const toml::node& node = *value.node;
    if (value.number) {
        return *value.number;
    }
    if (node.is_integer()) {
        return node.as_integer()->get();
    }
    if (node.is_floating_point()) {
        return node.as_floating_point()->get();
    }
    return node.is_boolean() ? Json(node.as_boolean()->get()) : Json(text_value(key, node));
}

[[noreturn]] void refuse_key(const std::string& key, const toml::node& node,
                             const std::vector<std::string>& known) {
    fail_at(node.source(),
            fmt::format(R"(unknown key "{}"; did you mean "{}"?)", key, closest_name(key, known)));
}

/// One cross product: the study's own keys, with those of one of its cases over them.
class Case {
public:
    Case(const toml::table& table, const std::vector<Keyed>& keys, std::filesystem::path folder)
        : table_{table} {
        common_.folder = std::move(folder);
        for (const auto& [key, node] : keys) {
            take(key, *node);
        }
        if (files_.size() != 1) {
            fail_at(table_.source(), "give either programs or traces");
        }
    }

    void count_into(matrix::Limit& limit) const {
        std::vector<Axis> all = subject_axes();
        all.insert(all.end(), axes_.begin(), axes_.end());
        limit.add(all, table_, std::max(common_.layouts, 1U));
        const std::uint64_t subjects = files_.front().size() * (machines_ ? machines_->size() : 1);
        limit.add_bytes(subjects *
                            (common_.input.size() + sizeof(std::string) * common_.arguments.size()),
                        table_);
    }

    void add_points(Study& study) const {
        std::vector<Choices> choices;
        for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
            choices.push_back(choices_of(kinds_[axis], axes_[axis]));
        }
        const std::vector<Axis> subjects = subject_axes();
        for_each_combination(subjects, [&](std::span<const std::size_t> which) {
            const auto subject = std::make_shared<Subject>(subject_of(
                *subjects[0][which[0]].node, machines_ ? subjects[1][which[1]].node : nullptr));
            study.inputs.insert(study.inputs.end(), subject->program.inputs.begin(),
                                subject->program.inputs.end());
            for_each_combination(axes_, [&](std::span<const std::size_t> digits) {
                Point& point = study.points.emplace_back(Point{subject, {}});
                for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
                    point.choices.push_back(choices[axis][digits[axis]]);
                }
            });
        });
    }

private:
    using Choices = std::vector<std::shared_ptr<const Choice>>;

    static Choices choices_of(Choice::Kind kind, const Axis& axis) {
        Choices choices;
        for (std::size_t index = 0; index < axis.size(); ++index) {
            const matrix::Value value = axis[index];
            choices.push_back(std::make_shared<Choice>(Choice{
                kind, axis.key(), json_of(axis.key(), value), place_of(value.node->source())}));
        }
        return choices;
    }

    void take(const std::string& key, const toml::node& node) {
        constexpr std::int64_t longest_timeout = 1'000'000;
        const std::string head = head_of(key);
        if (choice_kinds.contains(head) && head != key) {
            add_axis(choice_kinds.at(head), {key.substr(head.size() + 1), node});
        } else if (key == "programs" || key == "traces") {
            files_.emplace_back(key, node, Axis::Ranges::kept_as_text);
        } else if (key == "machines") {
            machines_.emplace(key, node, Axis::Ranges::kept_as_text);
        } else if (key == "board") {
            const std::string& board = common_.board = text_value(key, node);
            request_.board =
                extension_of(board) == ".toml" ? (common_.folder / board).string() : board;
        } else if (key == "config") {
            common_.config = text_value(key, node);
            request_.config = common_.folder / common_.config;
        } else if (key == "arguments") {
            request_.invocation.arguments = arguments_value(node);
            common_.arguments = shell_command(request_.invocation.arguments);
        } else if (key == "root") {
            common_.root = text_value(key, node);
            request_.invocation.root = common_.folder / common_.root;
            request_.invocation.changes = Invocation::Changes::discarded;
        } else if (key == "input") {
            common_.input = text_value(key, node);
        } else if (key == "max_cycles") {
            common_.max_cycles = number_value(key, node);
        } else if (key == "timeout") {
            common_.timeout = std::chrono::seconds{number_value(key, node, longest_timeout)};
        } else if (key == "layouts") {
            common_.layouts = static_cast<unsigned>(number_value(key, node, most_points));
            layouts_ = &node;
        } else if (key == "same_output") {
            common_.has_same_output = flag_value(key, node);
        } else if (choice_kinds.contains(key)) {
            fail_at(node.source(), key + " takes a table");
        } else if (head == "title" || head == "chart" || head == "case") {
            fail_at(node.source(),
                    head + R"( belongs to the whole study, as title = "...", [chart] or [[case]])");
        } else if (head == "baseline" || head == "synthesis") {
            fail_at(
                node.source(),
                head +
                    R"( belongs to the whole study, as baseline.KEY = VALUE or synthesis = "FILE")");
        } else {
            refuse_key(head, node, study_keys);
        }
    }

    void add_axis(Choice::Kind kind, Axis axis) {
        if (is_result_column(axis.key())) {
            fail_at(
                axis.node().source(),
                fmt::format(R"("{}" is a column of the results; choose another name)", axis.key()));
        }
        if (const auto [earlier, is_new] = places_.emplace(axis.key(), axes_.size()); !is_new) {
            kinds_[earlier->second] = kind;
            axes_[earlier->second] = std::move(axis);
        } else {
            kinds_.push_back(kind);
            axes_.push_back(std::move(axis));
        }
    }

    [[nodiscard]] std::vector<Axis> subject_axes() const {
        std::vector<Axis> axes = files_;
        if (machines_) {
            axes.push_back(*machines_);
        }
        return axes;
    }

    [[nodiscard]] Subject subject_of(const toml::node& file, const toml::node* machine) const {
        Subject subject = common_;
        subject.name = text_value("a file", file);
        ProgramRequest request = request_;
        request.path = subject.folder / subject.name;
        request.machine = machine != nullptr ? text_value("a machine", *machine) : "";
        const bool is_replay = files_.front().key() == "traces";
        try {
            const bool is_elf = first_bytes(request.path, 4) == "\177ELF";
            subject.program = is_replay && !is_elf && translators_of(request.path).empty()
                                  ? Program{.name = request.path, .inputs = {request.path}}
                                  : configure_program(request);
        } catch (const InputError& error) {
            fail_at(file.source(), without_severity(error.what()));
        }
        if (is_replay) {
            subject.replay = replay_settings(subject.program.settings);
        }
        if (subject.layouts != 0) {
            check_layouts(subject);
        }
        return subject;
    }

    void check_layouts(const Subject& subject) const {
        if (subject.replay) {
            fail_at(layouts_->source(), "a trace of calls has no layout");
        }
        if (const std::string why = why_no_layouts(subject.program, subject.layouts);
            !why.empty()) {
            fail_at(layouts_->source(), why + "; a [[case]] may have layouts = 0");
        }
        for (const Axis& axis : axes_) {
            if (upper_case(axis.key()) == upper_case(layout_setting)) {
                fail_at(axis.node().source(), "the layouts choose this setting");
            }
        }
    }

    const toml::table& table_;
    std::vector<Axis> files_; ///< the programs or the traces
    std::optional<Axis> machines_;
    const toml::node* layouts_ = nullptr;
    ProgramRequest request_{};
    Subject common_{};
    std::vector<Axis> axes_;
    std::vector<Choice::Kind> kinds_;           ///< of each axis
    std::map<std::string, std::size_t> places_; ///< of each column among the axes
};

void take_chart_key(Json& chart, const std::string& key, const toml::node& node) {
    const std::vector<std::string> known = {"x", "y", "beside", "series", "pareto", "log_x"};
    if (key == "series" || key == "pareto") {
        const Axis columns{key, node, Axis::Ranges::kept_as_text};
        for (std::size_t index = 0; index < columns.size(); ++index) {
            chart[key].push_back(text_value("a column", *columns[index].node));
        }
        if (key == "pareto" && chart[key].size() != 2) {
            fail_at(node.source(), "pareto takes two columns");
        }
    } else if (key == "log_x") {
        chart[key] = flag_value(key, node);
    } else if (std::ranges::count(known, key) != 0) {
        chart[key] = text_value(key, node);
    } else {
        refuse_key(key, node, known);
    }
}

/// The column may be written as the study chooses it, as in "settings.cache.size".
void take_baseline_key(std::vector<Choice>& baseline, std::string column, const toml::node& node) {
    if (const std::string head = head_of(column); choice_kinds.contains(head) && head != column) {
        column.erase(0, head.size() + 1);
    }
    const Axis values{column, node, Axis::Ranges::kept_as_text};
    for (std::size_t index = 0; index < values.size(); ++index) {
        baseline.push_back(
            {Choice::Kind::label, column, json_of(column, values[index]), place_of(node.source())});
    }
}

void take_synthesis(Study& study, const std::filesystem::path& folder, const toml::node& node) {
    const std::filesystem::path file = folder / text_value("synthesis", node);
    study.inputs.push_back(file);
    study.synthesis = parse_synthesis(file, read_file(file));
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
    Study study{.title = path.stem(),
                .text = read_file(path),
                .inputs = {path},
                .synthesis = own_synthesis()};
    const toml::table file = read_toml(path, [&study](const auto&) { return study.text; });
    std::vector<Keyed> common;
    std::vector<Choice> baseline;
    const toml::array* tables = nullptr;
    for (const auto& [key, node] : matrix::values_of(file)) {
        if (key == "title") {
            study.title = text_value(key, *node);
        } else if (key.starts_with("chart.")) {
            take_chart_key(study.chart, key.substr(key.find('.') + 1), *node);
        } else if (key.starts_with("baseline.")) {
            take_baseline_key(baseline, key.substr(key.find('.') + 1), *node);
        } else if (key == "synthesis") {
            take_synthesis(study, path.parent_path(), *node);
        } else if (head_of(key) != "case") {
            common.emplace_back(key, node);
        } else if (node->is_array_of_tables()) {
            tables = node->as_array();
        } else {
            fail_at(node->source(), "a case is written [[case]]");
        }
    }
    matrix::Limit limit{most_points, "study", "points"};
    std::vector<Case> cases;
    if (tables == nullptr) {
        cases.emplace_back(file, common, path.parent_path()).count_into(limit);
    } else {
        for (const toml::node& node : *tables) {
            const toml::table& table = *node.as_table();
            cases.emplace_back(table, matrix::values_over(common, table), path.parent_path())
                .count_into(limit);
        }
    }
    for (const Case& one : cases) {
        one.add_points(study);
    }
    for (const Point& point : study.points) {
        static_cast<void>(point.settings());
    }
    label_surroundings(study.points);
    if (!baseline.empty()) {
        study.baselines = baselines_of(study.points, baseline);
    }
    return study;
}

} // namespace callsim::study
