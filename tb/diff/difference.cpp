#include "callsim/diff/difference.hpp"

#include <fmt/format.h>

#include <set>

namespace callsim::diff {
namespace {

using nlohmann::ordered_json;

constexpr int difference_schema = 1;

template <typename Key>
std::vector<Row> largest_first(const std::map<Key, Row>& by_key) {
    std::vector<Row> rows;
    rows.reserve(by_key.size());
    for (const auto& [key, row] : by_key) {
        rows.push_back(row);
    }
    std::ranges::stable_sort(rows, std::greater{},
                             [](const Row& row) { return std::abs(row.change()); });
    return rows;
}

std::vector<Row> rows_of(const Parts& a, const Parts& b) {
    std::map<std::string, Row> rows;
    for (const auto& [name, cycles] : a) {
        rows[name] = {name, cycles};
    }
    for (const auto& [name, cycles] : b) {
        rows.try_emplace(name, Row{name}).first->second.b = cycles;
    }
    return largest_first(rows);
}

/// Two runs may reach one file by different paths, so a file goes by its last name, unless one run
/// has two files of that name.
class FileNames {
public:
    void add_run(const std::vector<SavedRun::Line>& lines) {
        std::map<std::string, std::string> paths;
        for (const SavedRun::Line& line : lines) {
            const auto known = paths.try_emplace(last_name(line.file), line.file).first;
            if (known->second != line.file) {
                ambiguous_.insert(known->first);
            }
        }
    }

    std::string operator()(const std::string& path) const {
        return ambiguous_.contains(last_name(path)) ? path : last_name(path);
    }

private:
    static std::string last_name(const std::string& path) {
        return path.substr(path.rfind('/') + 1);
    }

    std::set<std::string> ambiguous_;
};

void compare_lines(Difference& difference, const std::vector<SavedRun::Line>& a,
                   const std::vector<SavedRun::Line>& b) {
    FileNames name_of;
    name_of.add_run(a);
    name_of.add_run(b);
    std::map<std::pair<std::string, std::int64_t>, Row> rows;
    const auto row_of = [&](const SavedRun::Line& line) -> Row& {
        const std::string file = line.number == 0 ? "" : name_of(line.file);
        Row& row = rows[{file, line.number}];
        row.name = line.number == 0 ? "(no source line)" : fmt::format("{}:{}", file, line.number);
        if (!line.text.empty()) {
            difference.is_source_edited |= !row.text.empty() && row.text != line.text;
            row.text = line.text;
        }
        return row;
    };
    for (const SavedRun::Line& line : a) {
        row_of(line).a += line.cycles;
    }
    for (const SavedRun::Line& line : b) {
        row_of(line).b += line.cycles;
    }
    difference.lines = largest_first(rows);
}

/// The names are distinct, and looking each one up would take quadratic time.
void append_member(ordered_json& object, const std::string& name, ordered_json value) {
    object.get_ref<ordered_json::object_t&>().emplace_back(name, std::move(value));
}

ordered_json changes_of(const std::vector<Row>& rows) {
    auto changes = ordered_json::object();
    for (const Row& row : rows) {
        append_member(changes, row.name, row.change());
    }
    return changes;
}

ordered_json outline_of(const SavedRun& run) {
    return {{"file", run.name},
            {"machine", run.machine},
            {"stop", run.stop},
            {"image_hash", run.image_hash.empty() ? ordered_json{} : ordered_json(run.image_hash)},
            {"cycles", run.cycles}};
}

} // namespace

Difference::Difference(SavedRun first, SavedRun second)
    : a{std::move(first)}, b{std::move(second)}, causes{rows_of(a.causes, b.causes)},
      procedures{rows_of(a.procedures, b.procedures)} {
    for (const auto& [name, value] : a.settings) {
        settings[name].first = value;
    }
    for (const auto& [name, value] : b.settings) {
        settings[name].second = value;
    }
    std::erase_if(settings, [](const auto& setting) {
        return setting.second.first == setting.second.second;
    });
    if (a.lines && b.lines) {
        compare_lines(*this, *a.lines, *b.lines);
    }
}

ordered_json to_json(const Difference& difference) {
    auto settings = ordered_json::object();
    for (const auto& [name, values] : difference.settings) {
        append_member(settings, name,
                      {{"a", ordered_json(values.first)}, {"b", ordered_json(values.second)}});
    }
    ordered_json result = {{"schema", difference_schema},
                           {"a", outline_of(difference.a)},
                           {"b", outline_of(difference.b)},
                           {"settings", std::move(settings)},
                           {"cycles", difference.b.cycles - difference.a.cycles},
                           {"causes", changes_of(difference.causes)},
                           {"procedures", changes_of(difference.procedures)}};
    if (difference.lines) {
        result["lines"] = changes_of(*difference.lines);
    }
    return result;
}

} // namespace callsim::diff
