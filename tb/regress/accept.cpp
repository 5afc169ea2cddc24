#include "callsim/regress/accept.hpp"

#include "callsim/run/toml_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace callsim::regress {
namespace {

/// Changes to a text, by the lines and columns that TOML's parser gives.
class Edits {
public:
    explicit Edits(std::string text)
        : text_{std::move(text)}, line_starts_{text_.starts_with("\xef\xbb\xbf") ? 3U : 0U} {
        for (std::size_t end = text_.find('\n'); end != std::string::npos;
             end = text_.find('\n', end + 1)) {
            line_starts_.push_back(end + 1);
        }
    }

    void replace(const Figure& figure, std::string value) {
        const std::size_t first = offset_of(figure.line, figure.column);
        edits_[first] = {offset_of(figure.line, figure.end_column) - first, std::move(value)};
    }

    /// Gives a table more keys, each as "key = value".
    void add_to(const toml::table& table, const std::vector<std::string>& assignments) {
        const toml::source_position begin = table.source().begin;
        if (table.is_inline()) {
            edits_[offset_of(begin.line, begin.column) + 1] = {
                0, fmt::format("{}{}", fmt::join(assignments, ", "), table.empty() ? "" : ", ")};
            return;
        }
        // A key with no dot cannot be under a later header, such as [test.settings].
        toml::source_region last{begin, begin, {}};
        for (const auto& [key, node] : table) {
            if (!node.is_table() && !node.is_array_of_tables() && last.end < node.source().end) {
                last = node.source();
            }
        }
        const std::size_t start = line_starts_.at(last.begin.line - 1);
        const std::string next_line =
            (text_.find("\r\n") != std::string::npos ? "\r\n" : "\n") +
            text_.substr(start, text_.find_first_not_of(" \t", start) - start);
        const std::size_t end = text_.find_first_of("\r\n", line_starts_.at(last.end.line - 1));
        edits_[std::min(end, text_.size())] = {
            0, next_line + fmt::format("{}", fmt::join(assignments, next_line))};
    }

    [[nodiscard]] std::string result() const {
        std::string text;
        std::size_t done = 0;
        for (const auto& [offset, edit] : edits_) {
            text.append(text_, done, offset - done).append(edit.second);
            done = offset + edit.first;
        }
        return text.append(text_, done);
    }

private:
    /// A column counts characters of UTF-8.
    [[nodiscard]] std::size_t offset_of(unsigned line, unsigned column) const {
        std::size_t offset = line_starts_.at(line - 1);
        for (unsigned passed = 1; passed < column; ++passed) {
            do {
                ++offset;
            } while (offset < text_.size() && (text_[offset] & 0xc0) == 0x80);
        }
        return offset;
    }

    std::string text_;
    std::vector<std::size_t> line_starts_;
    std::map<std::size_t, std::pair<std::size_t, std::string>> edits_; ///< length, and new text
};

/// One run's use of a number in the manifest.
struct Use {
    const Entry* entry;
    const Figure* figure;
    Verdict* verdict; ///< null unless it has a new value
    std::uint64_t wanted;

    [[nodiscard]] bool has_changed() const { return verdict != nullptr; }

    [[nodiscard]] std::string text() const {
        const std::optional<Budget>& budget = figure->budget;
        if (!budget) {
            return std::to_string(wanted);
        }
        if (budget->percent) {
            return fmt::format("{{ near = {}, percent = {} }}", wanted, *budget->percent);
        }
        return budget->most == Budget{}.most
                   ? fmt::format("{{ min = {} }}", budget->least)
                   : fmt::format("{{ min = {}, max = {} }}", budget->least, budget->most);
    }
};

using Uses = std::vector<Use>;

/// One value if the runs agree, and otherwise a list.
std::string value_for(const Uses& runs) {
    std::vector<std::string> texts;
    std::ranges::transform(runs, std::back_inserter(texts), &Use::text);
    return std::ranges::count(texts, texts.front()) == std::ssize(texts)
               ? texts.front()
               : fmt::format("[{}]", fmt::join(texts, ", "));
}

/// A dotted key could clash with a table that the test already has; one in quotes cannot.
std::string key_for(const std::string& name, const toml::table& test) {
    const bool is_bare = std::ranges::all_of(name, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
    });
    if (is_bare && !test.contains(name.substr(0, name.find('.')))) {
        return name;
    }
    std::ostringstream quoted;
    quoted << toml::toml_formatter{toml::value{name}, toml::format_flags::allow_unicode_strings};
    return quoted.str();
}

class Accepter {
public:
    Accepter(const std::string& text, const std::vector<Entry>& entries,
             std::vector<Verdict>& verdicts)
        : edits_{text} {
        std::map<std::string_view, Verdict*> by_name;
        for (Verdict& verdict : verdicts) {
            by_name[verdict.name] = &verdict;
        }
        for (const Entry& entry : entries) {
            for (const Figure& figure : entry.figures) {
                add_use(entry, figure, by_name[entry.name]);
            }
        }
    }

    Acceptance finish(const toml::array& tests) && {
        for (const auto& [place, uses] : by_place_) {
            if (std::ranges::any_of(uses, &Use::has_changed)) {
                change(uses);
            }
        }
        for (const auto& [number, names] : overrides_) {
            const toml::table& test = *tests[number].as_table();
            std::vector<std::string> assignments;
            for (const std::string& name : names) {
                assignments.push_back(key_for(name, test) + " = " +
                                      value_for(by_test_.at({number, name})));
            }
            edits_.add_to(test, assignments);
        }
        result_.text = edits_.result();
        return std::move(result_);
    }

private:
    void add_use(const Entry& entry, const Figure& figure, Verdict* verdict) {
        Use use{&entry, &figure, nullptr, figure.value};
        if (verdict != nullptr) {
            const auto found = std::ranges::find(verdict->new_figures, figure.name, &Figure::name);
            if (found != verdict->new_figures.end() && figure.budget && !figure.budget->percent) {
                note(use, "is a budget, and stays as it is");
            } else if (found != verdict->new_figures.end()) {
                use = {&entry, &figure, verdict, found->value};
            }
        }
        by_place_[{figure.line, figure.column}].push_back(use);
        by_test_[{entry.test, figure.name}].push_back(use);
    }

    void change(const Uses& uses) {
        const Use& first = uses.front();
        const bool is_agreed =
            std::ranges::count(uses, first.wanted, &Use::wanted) == std::ssize(uses);
        // The runs of one test have one `near`, and its table may not be written as one piece.
        const bool is_stuck = !is_agreed && !first.figure->is_default && first.figure->budget;
        if (is_agreed) {
            edits_.replace(*first.figure, std::to_string(first.wanted));
        } else if (!first.figure->is_default && !is_stuck) {
            edits_.replace(*first.figure, value_for(uses));
        }
        for (const Use& use : uses) {
            if (use.has_changed() && is_stuck) {
                note(use, "shares its tolerance with other runs, so it stays; give a list");
            } else if (use.has_changed()) {
                settle(use);
                if (!is_agreed && first.figure->is_default) {
                    overrides_[use.entry->test].insert(use.figure->name);
                }
            }
        }
    }

    void settle(const Use& use) {
        ++result_.count;
        std::erase_if(use.verdict->differences, [&use](const std::string& difference) {
            return difference.starts_with(use.figure->name + ": ");
        });
        if (use.figure->budget) {
            note(use,
                 fmt::format("is now near {}, and was near {}", use.wanted, use.figure->value));
        }
    }

    void note(const Use& use, const std::string& what) {
        result_.notes.push_back(fmt::format("{}: {} {}", use.entry->name, use.figure->name, what));
    }

    Edits edits_;
    std::map<std::pair<unsigned, unsigned>, Uses> by_place_;
    std::map<std::pair<std::size_t, std::string>, Uses> by_test_;
    std::map<std::size_t, std::set<std::string>> overrides_; ///< of defaults, by test
    Acceptance result_;
};

} // namespace

std::string with_figures(std::string text, std::vector<Figure> figures) {
    Edits edits{std::move(text)};
    std::erase_if(figures,
                  [](const Figure& figure) { return figure.budget && !figure.budget->percent; });
    for (const Figure& figure : figures) {
        edits.replace(figure, std::to_string(figure.value));
    }
    return edits.result();
}

Acceptance accept_figures(const std::filesystem::path& manifest, const std::string& text,
                          const std::vector<Entry>& entries, std::vector<Verdict>& verdicts) {
    const auto parsed = [&manifest](const std::string& bytes) {
        return read_toml(manifest, [&bytes](const std::filesystem::path&) { return bytes; });
    };
    const toml::table before = parsed(text);
    Acceptance acceptance = Accepter{text, entries, verdicts}.finish(*before["test"].as_array());
    parsed(acceptance.text); // the user's file is never replaced by one that cannot be read
    return acceptance;
}

} // namespace callsim::regress
