#include "callsim/regress/expectations.hpp"

#include "callsim/regress/pattern.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace callsim::regress {
namespace {

constexpr std::string_view memory_prefix = "memory.";
constexpr std::array budget_keys = {"min", "max", "near", "percent"};

bool is_figure(std::string_view key) {
    constexpr std::array groups = {"counters.", "causes.", "registers.", "procedures.",
                                   "call_costs."};
    return key == "cycles" || key == "instructions" ||
           std::ranges::any_of(groups, [key](const char* group) { return key.starts_with(group); });
}

bool has_only(const toml::table& table, std::initializer_list<std::string_view> keys) {
    return static_cast<std::size_t>(std::ranges::count_if(keys, [&table](std::string_view key) {
               return table.contains(key);
           })) == table.size();
}

Figure figure_at(const std::string& key, std::uint64_t value, const toml::node& node) {
    const toml::source_region& place = node.source();
    return {key, value, place.begin.line, place.begin.column, place.end.column};
}

Figure budget_of(const std::string& key, const toml::table& table) {
    if (const toml::node* near = table.get("near"), *share = table.get("percent");
        near != nullptr && share != nullptr && table.size() == 2) {
        const double percent = share->value_or(-1.0);
        if (!share->is_number() || !(percent >= 0 && percent <= 100)) {
            fail_at(share->source(), "percent takes a number from 0 to 100");
        }
        Figure figure = figure_at(key, number_value("near", *near), *near);
        // A tolerance such as 0.3 percent of 1000 must not be rounded down to 2.
        const auto slack = std::min(
            figure.value,
            static_cast<std::uint64_t>(static_cast<double>(figure.value) * percent / 100 + 1e-6));
        figure.budget = {figure.value - slack, figure.value + slack, percent};
        return figure;
    }
    if (table.empty() || !has_only(table, {"min", "max"})) {
        fail_at(table.source(), key + " takes a number, { min = N }, { max = N }, both of these, "
                                      "or { near = N, percent = P }");
    }
    Budget budget;
    if (const toml::node* least = table.get("min")) {
        budget.least = number_value("min", *least);
    }
    if (const toml::node* most = table.get("max")) {
        budget.most = number_value("max", *most);
    }
    if (budget.least > budget.most) {
        fail_at(table.source(), "min must not be above max");
    }
    Figure figure = figure_at(key, 0, table);
    figure.budget = budget;
    return figure;
}

Figure figure_of(const std::string& key, const toml::node& node) {
    if (key.starts_with("procedures.") && !procedure_figure(key)) {
        fail_at(node.source(), "a procedure's figure is procedures.NAME.calls, .own_cycles, "
                               ".total_cycles or .causes.CAUSE");
    }
    return node.is_table() ? budget_of(key, *node.as_table())
                           : figure_at(key, number_value(key, node), node);
}

void set_output(Entry& entry, const toml::node& node, const std::filesystem::path& folder) {
    const toml::table* table = node.as_table();
    if (table == nullptr) {
        entry.output = text_value("output", node);
        return;
    }
    if (table->size() != 1 || !has_only(*table, {"file", "pattern"})) {
        fail_at(node.source(), R"(output takes a string, { file = "..." } or { pattern = '...' })");
    }
    if (const toml::node* pattern = table->get("pattern")) {
        entry.output_pattern = text_value("pattern", *pattern);
        if (const std::string problem = problem_of_pattern(*entry.output_pattern);
            !problem.empty()) {
            fail_at(pattern->source(), "this pattern cannot be used: " + problem);
        }
        return;
    }
    const std::filesystem::path file = folder / text_value("file", *table->get("file"));
    try {
        // A guest may print any byte, and the line ends at the end count, so this is no plain_text.
        const std::string bytes = read_file(file);
        entry.output = bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
    } catch (const InputError& error) {
        fail_at(node.source(), fmt::format("cannot read the expected output ({})", error.what()));
    }
}

MemoryCheck memory_of(const std::string& key, const toml::node& node) {
    MemoryCheck check{key.substr(memory_prefix.size())};
    const auto refuse = [&key](const toml::node& place) {
        fail_at(place.source(),
                fmt::format("{} takes a word, a list of words, a string, or {{ size = 1, 2, 4 or "
                            "8, values = [...] }}; a setting is written settings.{}",
                            key, key));
    };
    const toml::node* values = &node;
    if (const toml::table* table = node.as_table()) {
        const std::int64_t size = (*table)["size"].value_exact<std::int64_t>().value_or(0);
        values = table->get("values");
        if (values == nullptr || table->size() != 2 || size > 8 ||
            !std::has_single_bit(static_cast<unsigned>(size))) {
            refuse(node);
        }
        check.size = static_cast<unsigned>(size);
    }
    const auto add = [&](const toml::node& value) {
        if (!value.is_integer()) {
            refuse(value);
        }
        check.values.push_back(value.as_integer()->get());
    };
    if (const auto* text = node.as_string()) {
        check.size = 1;
        for (const unsigned char letter : text->get()) {
            check.values.push_back(letter);
        }
    } else if (const toml::array* list = values->as_array()) {
        std::ranges::for_each(*list, add);
    } else {
        add(*values);
    }
    if (check.values.empty()) {
        refuse(node);
    }
    return check;
}

} // namespace

bool is_expectation(std::string_view key) {
    return is_given_by_run(key) || key.starts_with(memory_prefix);
}

bool is_given_by_run(std::string_view key) {
    return is_figure(key) || key == "output" || key == "status";
}

bool is_one_value(std::string_view key, const toml::table& table) {
    const auto gives = [&table](const char* inner) {
        return table.contains(inner) && !table[inner].is_table();
    };
    if (!is_expectation(key)) {
        return false;
    }
    if (table.empty() || key.find('.') == std::string_view::npos) {
        return true;
    }
    return is_figure(key) ? std::ranges::any_of(budget_keys, gives)
                          : gives("size") || gives("values");
}

void add_expectation(Entry& entry, const std::string& key, const toml::node& node,
                     const std::filesystem::path& folder) {
    if (key == "status") {
        entry.status = static_cast<int>(number_value(key, node, 255));
    } else if (key == "output") {
        set_output(entry, node, folder);
    } else if (is_figure(key)) {
        entry.figures.push_back(figure_of(key, node));
    } else {
        entry.memory.push_back(memory_of(key, node));
    }
}

std::optional<ProcedureFigure> procedure_figure(std::string_view key) {
    constexpr std::string_view prefix = "procedures.";
    if (!key.starts_with(prefix)) {
        return std::nullopt;
    }
    // A procedure's own name may have dots.
    key.remove_prefix(prefix.size());
    std::size_t end = key.rfind(".causes.");
    for (const std::string_view field : {".calls", ".own_cycles", ".total_cycles"}) {
        if (end == std::string_view::npos && key.ends_with(field)) {
            end = key.size() - field.size();
        }
    }
    if (end == std::string_view::npos) {
        return std::nullopt;
    }
    return ProcedureFigure{std::string{key.substr(0, end)}, std::string{key.substr(end + 1)}};
}

} // namespace callsim::regress
