#include "callsim/regress/manifest.hpp"

#include "callsim/run/shell.hpp"
#include "callsim/run/toml_file.hpp"
#include "callsim/sim/spelling.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace callsim::regress {
namespace {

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

bool is_figure(std::string_view key) {
    return key == "cycles" || key == "instructions" || key.starts_with("counters.") ||
           key.starts_with("causes.") || key.starts_with("registers.");
}

void set_key(Entry& entry, const std::string& key, const toml::node& node,
             const std::filesystem::path& folder) {
    constexpr std::string_view settings = "settings.";
    constexpr std::int64_t longest_timeout = 1'000'000;
    if (key == "name") {
        entry.name = text_value(key, node);
    } else if (key == "program") {
        entry.program.path = folder / text_value(key, node);
    } else if (key == "machine") {
        entry.program.machine = text_value(key, node);
    } else if (key == "board") {
        const std::string board = text_value(key, node);
        entry.program.board = extension_of(board) == ".toml" ? (folder / board).string() : board;
    } else if (key == "config") {
        entry.program.config = folder / text_value(key, node);
    } else if (key.starts_with(settings)) {
        entry.program.assignments.push_back(key.substr(settings.size()) + "=" + text_of(node));
    } else if (key == "load_at") {
        entry.program.load_at = number_value(key, node);
    } else if (key == "start") {
        entry.program.start = number_value(key, node);
    } else if (key == "tags") {
        entry.tags = tags_value(node);
    } else if (key == "input") {
        entry.input = text_value(key, node);
    } else if (key == "max_cycles") {
        entry.max_cycles = number_value(key, node);
    } else if (key == "timeout") {
        entry.timeout = std::chrono::seconds{number_value(key, node, longest_timeout)};
    } else if (key == "status") {
        entry.status = static_cast<int>(number_value(key, node, 255));
    } else if (key == "output") {
        entry.output = text_value(key, node);
    } else if (is_figure(key)) {
        const toml::source_region& place = node.source();
        entry.figures.push_back(
            {key, number_value(key, node), place.begin.line, place.begin.column, place.end.column});
    } else {
        const std::string meant =
            closest_name(key.substr(0, key.find('.')),
                         {"name", "program", "machine", "board", "config", "settings", "load_at",
                          "start", "tags", "input", "max_cycles", "timeout", "status", "output",
                          "cycles", "instructions", "counters", "causes", "registers"});
        fail_at(node.source(), fmt::format(R"(unknown key "{}"; did you mean "{}"?)", key, meant));
    }
}

Entry entry_of(const toml::table& table, const std::filesystem::path& folder) {
    Entry entry{};
    for_each_value(table, [&](const std::string& key, const toml::node& node) {
        set_key(entry, key, node, folder);
    });
    if (!table.contains("program")) {
        fail_at(table.source(), "this test names no program");
    }
    if (entry.name.empty()) {
        entry.name = text_of(*table.get("program"));
    }
    return entry;
}

/// The offset of a place in UTF-8 text.
std::size_t offset_of(std::string_view text, std::size_t line_start, unsigned column) {
    std::size_t offset = line_start;
    for (unsigned passed = 1; passed < column; ++passed) {
        do {
            ++offset;
        } while (offset < text.size() && (text[offset] & 0xc0) == 0x80);
    }
    return offset;
}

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
        if (key != "test" || !node.is_array_of_tables()) {
            fail_at(key.source(), "a manifest holds only [[test]] tables");
        }
    }
    if (manifest.empty()) {
        throw InputError{path.string() + ": error: the manifest has no [[test]]"};
    }
    std::vector<Entry> entries;
    std::set<std::string> names;
    for (const toml::node& test : *manifest["test"].as_array()) {
        entries.push_back(entry_of(*test.as_table(), path.parent_path()));
        if (!names.insert(entries.back().name).second) {
            fail_at(test.source(),
                    fmt::format(R"(an earlier test is named "{}" too; give this one a name)",
                                entries.back().name));
        }
    }
    return entries;
}

std::string with_figures(std::string text, std::vector<Figure> figures) {
    std::vector<std::size_t> line_starts{text.starts_with("\xef\xbb\xbf") ? 3U : 0U};
    for (std::size_t end = text.find('\n'); end != std::string::npos;
         end = text.find('\n', end + 1)) {
        line_starts.push_back(end + 1);
    }
    // From the end backwards, so that earlier places stay where they are.
    std::ranges::sort(figures, std::greater{}, [](const Figure& figure) {
        return std::pair{figure.line, figure.column};
    });
    for (const Figure& figure : figures) {
        const std::size_t line_start = line_starts.at(figure.line - 1);
        const std::size_t first = offset_of(text, line_start, figure.column);
        text.replace(first, offset_of(text, line_start, figure.end_column) - first,
                     std::to_string(figure.value));
    }
    return text;
}

} // namespace callsim::regress
