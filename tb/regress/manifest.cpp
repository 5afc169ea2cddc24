#include "callsim/regress/manifest.hpp"

#include "callsim/cosim/rtl_choice.hpp"
#include "callsim/matrix/matrix.hpp"
#include "callsim/regress/expectations.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/sim/spelling.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace callsim::regress {
namespace {

constexpr std::uint64_t most_runs = 50'000;
constexpr std::size_t most_megabytes = 200;
constexpr std::size_t bytes_a_key = 128; // beside its text
constexpr std::string_view settings_prefix = "settings.";

struct Key {
    std::string name;
    const toml::node* node;
    bool is_default;
};

void add_keys(std::vector<Key>& keys, const toml::table& table, const std::string& prefix,
              bool is_default) {
    for (const auto& [part, node] : table) {
        std::string name = prefix + std::string{part.str()};
        if (node.is_table() && !is_one_value(name, *node.as_table())) {
            add_keys(keys, *node.as_table(), name + ".", is_default);
            continue;
        }
        // A study spells these two in the plural.
        if (name == "programs" || name == "machines") {
            name.pop_back();
            if (table.contains(name)) {
                fail_at(node.source(), fmt::format("give {0} or {0}s, not both", name));
            }
        }
        keys.push_back({name, &node, is_default});
    }
}

/// The defaults that a table does not give itself, and then its own keys in the file's order.
std::vector<Key> keys_of(const toml::table& table, std::vector<Key> defaults, bool is_default) {
    std::vector<Key> own;
    add_keys(own, table, "", is_default);
    std::ranges::stable_sort(own, [](const Key& one, const Key& other) {
        return one.node->source().begin < other.node->source().begin;
    });
    std::set<std::string_view> given;
    for (const Key& key : own) {
        given.insert(key.name);
    }
    std::erase_if(defaults, [&given](const Key& key) { return given.contains(key.name); });
    defaults.insert(defaults.end(), own.begin(), own.end());
    return defaults;
}

/// A [[test]], with its defaults. Each combination of its axes is a run.
struct Test {
    const toml::table* table;
    std::vector<matrix::Axis> axes{};
    std::vector<Key> others{};
};

Test test_of(const toml::table& table, const std::vector<Key>& defaults) {
    Test test{&table};
    std::vector<Key> keys = keys_of(table, defaults, false);
    std::ranges::stable_sort(keys, {}, [](const Key& key) {
        return key.name == "program" ? 0 : key.name == "machine" ? 1 : 2;
    });
    for (const Key& key : keys) {
        if (key.name.starts_with(settings_prefix)) {
            test.axes.emplace_back(key.name, *key.node);
        } else if (key.name == "program" || key.name == "machine" || key.name == "board" ||
                   key.name == "config") {
            test.axes.emplace_back(key.name, *key.node, matrix::Axis::Ranges::kept_as_text);
        } else {
            test.others.push_back(key);
        }
    }
    if (keys.empty() || keys.front().name != "program") {
        fail_at(table.source(), "this test names no program");
    }
    return test;
}

std::vector<std::string> tags_value(const toml::node& node) {
    if (!node.is_array()) {
        fail_at(node.source(), R"(tags takes a list, as in ["quick", "mark"])");
    }
    std::vector<std::string> tags;
    for (const toml::node& tag : *node.as_array()) {
        tags.push_back(text_value("a tag", tag));
    }
    return tags;
}

/// A tool's flags, with each file or folder that is beside the manifest named as it is from here.
std::string flags_from(const std::filesystem::path& folder, const std::string& flags) {
    std::vector<std::string> words = cosim::split_words(flags);
    bool is_moved = false;
    bool is_name = false;
    for (std::string& word : words) {
        const std::size_t start = word.starts_with("-I") ? 2 : word.starts_with("+incdir+") ? 8 : 0;
        const std::filesystem::path file = folder / word.substr(start);
        const bool is_path = !is_name && start < word.size();
        is_name = word == "-D" || word == "-U" || word == "-x" || word.starts_with("--top");
        if (std::error_code unreadable; is_path && !folder.empty() && exists(file, unreadable)) {
            word = word.substr(0, start) + file.string();
            is_moved = true;
        }
    }
    return is_moved ? cosim::join_words(words) : flags;
}

void set_choice(ProgramRequest& program, const std::string& key, const matrix::Value& value,
                const std::filesystem::path& folder) {
    if (key == "program") {
        program.path = folder / text_value(key, *value.node);
    } else if (key == "machine") {
        program.machine = text_value(key, *value.node);
    } else if (key == "board") {
        const std::string board = text_value(key, *value.node);
        program.board = extension_of(board) == ".toml" ? (folder / board).string() : board;
    } else if (key == "config") {
        program.config = folder / text_value(key, *value.node);
    } else {
        const std::string setting = key.substr(settings_prefix.size());
        std::string text = value.text();
        if (setting == "regstack.rtl") {
            text = cosim::rtl_files_from(folder, text);
        } else if (setting == "gcc.flags" || setting == "regstack.rtl_flags") {
            text = flags_from(folder, text);
        }
        program.assignments.push_back(setting + "=" + text);
    }
}

void set_key(Entry& entry, const std::string& key, const toml::node& node,
             const std::filesystem::path& folder) {
    constexpr std::int64_t longest_timeout = 1'000'000;
    if (key == "name") {
        entry.name = text_value(key, node);
    } else if (key == "load_at") {
        entry.program.load_at = number_value(key, node);
    } else if (key == "start") {
        entry.program.start = number_value(key, node);
    } else if (key == "tags") {
        entry.tags = tags_value(node);
    } else if (key == "input") {
        entry.input = text_value(key, node);
    } else if (key == "arguments") {
        entry.program.invocation.arguments = arguments_value(node);
    } else if (key == "root") {
        entry.program.invocation.root = folder / text_value(key, node);
        entry.program.invocation.changes = Invocation::Changes::discarded;
    } else if (key == "max_cycles") {
        entry.max_cycles = number_value(key, node);
    } else if (key == "timeout") {
        entry.timeout = std::chrono::seconds{number_value(key, node, longest_timeout)};
    } else {
        const std::string meant = closest_name(
            key.substr(0, key.find('.')),
            {"name",       "program",  "programs",  "machine",    "machines", "board",
             "config",     "settings", "load_at",   "start",      "tags",     "input",
             "max_cycles", "timeout",  "status",    "output",     "cycles",   "instructions",
             "counters",   "causes",   "registers", "procedures", "memory",   "call_costs",
             "arguments",  "root"});
        fail_at(node.source(), fmt::format(R"(unknown key "{}"; did you mean "{}"?)", key, meant));
    }
}

/// What ${NAME} stands for in a run's name and tags.
using Labels = std::map<std::string, std::string, std::less<>>;

std::string label_of(const matrix::Axis& axis) {
    return axis.key().substr(axis.key().starts_with(settings_prefix) ? settings_prefix.size() : 0);
}

class Expansion {
public:
    explicit Expansion(std::filesystem::path folder) : folder_{std::move(folder)} {}

    /// Defaults are copied into every run, so a short file could ask for any amount of memory.
    void charge(std::size_t bytes, const Test& test) {
        if ((bytes_ += bytes) > most_megabytes << 20) {
            fail_at(
                test.table->source(),
                fmt::format("the manifest's tests take more than {} MB; split it", most_megabytes));
        }
    }

    void add_runs(const Test& test, std::size_t number) {
        std::size_t runs = 1;
        for (const matrix::Axis& axis : test.axes) {
            runs *= axis.size();
        }
        std::size_t run = 0;
        matrix::for_each_combination(test.axes, [&](std::span<const std::size_t> index) {
            Entry entry{.name = {}, .program = {}, .test = number};
            for (const Key& key : test.others) {
                add_key(entry, key, run, runs);
            }
            add_choices(entry, test, index);
            charge(size_of(entry), test);
            if (!names_.insert(entry.name).second) {
                fail_at(test.table->source(),
                        fmt::format(R"(an earlier test is named "{}" too; give this one a name)",
                                    entry.name));
            }
            entries.push_back(std::move(entry));
            ++run;
        });
    }

    std::vector<Entry> entries;

private:
    void add_key(Entry& entry, const Key& key, std::size_t run, std::size_t runs) const {
        if (!is_expectation(key.name)) {
            return set_key(entry, key.name, *key.node, folder_);
        }
        const toml::array* list = is_given_by_run(key.name) ? key.node->as_array() : nullptr;
        if (list != nullptr && list->size() != runs) {
            fail_at(list->source(),
                    fmt::format("a list for {} has a value for each run: {} are needed, not {}",
                                key.name, runs, list->size()));
        }
        const std::size_t figures = entry.figures.size();
        add_expectation(entry, key.name, list != nullptr ? (*list)[run] : *key.node, folder_);
        if (entry.figures.size() > figures) {
            entry.figures.back().is_default = key.is_default;
        }
    }

    void add_choices(Entry& entry, const Test& test, std::span<const std::size_t> index) {
        Labels labels;
        std::string suffix;
        for (std::size_t at = 0; at < index.size(); ++at) {
            const matrix::Axis& axis = test.axes[at];
            const matrix::Value value = axis[index[at]];
            set_choice(entry.program, axis.key(), value, folder_);
            const std::string label = label_of(axis);
            labels[label] = value.text();
            const bool varies = axis.node().is_array() || value.number;
            const bool is_named = entry.name.find("${" + label + "}") != std::string::npos ||
                                  (at == 0 && entry.name.empty());
            if (varies && !is_named) {
                suffix += fmt::format(", {}={}", label, value.text());
            }
        }
        const std::filesystem::path program = labels["program"];
        labels["program"] = program.stem();
        labels["folder"] = program.parent_path().filename();
        entry.name =
            (entry.name.empty() ? program.string() : filled(entry.name, labels, test)) + suffix;
        for (std::string& tag : entry.tags) {
            tag = filled(tag, labels, test);
        }
    }

    std::string filled(std::string_view text, const Labels& labels, const Test& test) {
        std::string result;
        for (std::size_t end = 0; (end = text.find('}')) != std::string_view::npos;
             text.remove_prefix(end + 1)) {
            const std::size_t start = text.rfind("${", end);
            const auto label =
                start < end ? labels.find(text.substr(start + 2, end - start - 2)) : labels.end();
            if (label == labels.end()) {
                result += text.substr(0, end + 1);
            } else {
                charge(label->second.size(), test);
                result.append(text.substr(0, start)).append(label->second);
            }
        }
        return result.append(text);
    }

    static std::size_t size_of(const Entry& entry) {
        std::size_t bytes = entry.name.size() + entry.input.size() +
                            (entry.output ? entry.output->size() : 0) +
                            (entry.output_pattern ? entry.output_pattern->size() : 0);
        for (const auto* texts : {&entry.tags, &entry.program.invocation.arguments}) {
            for (const std::string& text : *texts) {
                bytes += sizeof(std::string) + text.size();
            }
        }
        for (const Figure& figure : entry.figures) {
            bytes += sizeof figure + figure.name.size();
        }
        for (const MemoryCheck& check : entry.memory) {
            bytes += sizeof check + check.place.size() + std::span{check.values}.size_bytes();
        }
        return bytes;
    }

    std::filesystem::path folder_;
    std::set<std::string> names_;
    std::size_t bytes_ = 0;
};

} // namespace

std::vector<std::string> Entry::arguments() const {
    std::vector<std::string> words = command_words(program);
    words.insert(words.begin(), "run");
    words.insert(words.end(), {"--max-cycles", std::to_string(max_cycles)});
    return words;
}

std::vector<Entry> read_manifest(const std::filesystem::path& path) {
    const toml::table manifest = read_toml(path);
    for (const auto& [key, node] : manifest) {
        if (key == "defaults" ? !node.is_table() : key != "test" || !node.is_array_of_tables()) {
            fail_at(key.source(), "a manifest holds only [[test]] tables, and one of [defaults]");
        }
    }
    if (!manifest.contains("test")) {
        throw InputError{path.string() + ": error: the manifest has no [[test]]"};
    }
    const toml::table* common = manifest["defaults"].as_table();
    const auto defaults = common != nullptr ? keys_of(*common, {}, true) : std::vector<Key>{};

    Expansion expansion{path.parent_path()};
    matrix::Limit limit{most_runs, "manifest", "tests"};
    std::vector<Test> tests;
    for (const toml::node& table : *manifest["test"].as_array()) {
        const Test& test = tests.emplace_back(test_of(*table.as_table(), defaults));
        limit.add(test.axes, table);
        for (const Key& key : test.others) {
            expansion.charge(bytes_a_key + key.name.size(), test);
        }
    }
    for (std::size_t number = 0; number < tests.size(); ++number) {
        expansion.add_runs(tests[number], number);
    }
    return std::move(expansion.entries);
}

} // namespace callsim::regress
