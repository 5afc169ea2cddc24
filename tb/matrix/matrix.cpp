#include "callsim/matrix/matrix.hpp"

#include "callsim/sim/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace callsim::matrix {
namespace {

constexpr std::uint64_t uncounted = std::uint64_t{1} << 32;
constexpr std::size_t most_axes = 1000;
constexpr std::uint64_t most_megabytes = 100;
constexpr std::size_t bytes_a_value = 64;  // beside its text
constexpr std::size_t bytes_an_axis = 192; // in each table that has it

struct Span {
    std::uint64_t first;
    std::uint64_t last;
};

std::optional<Span> range_in(const toml::node& node) {
    const std::string_view text = node.value_or(std::string_view{});
    const std::size_t dots = text.find("..");
    if (dots == std::string_view::npos) {
        return std::nullopt;
    }
    const auto first = parse_number(text.substr(0, dots));
    const auto last = parse_number(text.substr(dots + 2));
    if (!first || !last) {
        return std::nullopt;
    }
    if (*first > *last) {
        fail_at(node.source(), "a range must rise");
    }
    return Span{*first, *last};
}

} // namespace

std::string Value::text() const {
    return number ? std::to_string(*number) : text_of(*node);
}

Axis::Axis(std::string key, const toml::node& node, Ranges ranges)
    : key_{std::move(key)}, node_{&node} {
    const auto add = [&](const toml::node& element) {
        const auto range = ranges == Ranges::expanded ? range_in(element) : std::nullopt;
        const std::uint64_t more = range ? std::min(range->last - range->first, uncounted) : 0;
        firsts_.push_back({&element, range ? std::optional{range->first} : std::nullopt});
        ends_.push_back(std::min((ends_.empty() ? 0 : size()) + 1 + more, uncounted));
        bytes_ = std::max(bytes_, bytes_a_value + key_.size() + text_of(element).size());
    };
    if (const toml::array* list = node.as_array()) {
        std::ranges::for_each(*list, add);
    } else {
        add(node);
    }
    if (firsts_.empty()) {
        fail_at(node.source(), key_ + " has no values");
    }
}

Value Axis::operator[](std::uint64_t index) const {
    const std::size_t element = std::ranges::upper_bound(ends_, index) - ends_.begin();
    Value value = firsts_.at(element);
    if (value.number) {
        *value.number += index - (element == 0 ? 0 : ends_[element - 1]);
    }
    return value;
}

void Limit::add(std::span<const Axis> axes, const toml::node& table, std::uint32_t repeats) {
    std::uint64_t count = repeats;
    std::uint64_t bytes = 0;
    const auto refuse_past_most = [&](const toml::node& place) {
        if (count > most_ - count_) {
            fail_at(place.source(),
                    fmt::format("the {} has more than {} {}; split it", file_kind_, most_, items_));
        }
    };
    for (const Axis& axis : axes) {
        count *= axis.size();
        bytes += axis.bytes();
        refuse_past_most(axis.node());
    }
    refuse_past_most(table);
    if (axes.size() > most_axes) {
        fail_at(
            axes[most_axes].node().source(),
            fmt::format("the {} gives its {} more than {} keys", file_kind_, items_, most_axes));
    }
    count_ += count;
    add_bytes(count * bytes + axes.size() * bytes_an_axis, table);
}

void Limit::add_bytes(std::uint64_t bytes, const toml::node& table) {
    bytes_ += bytes;
    if (bytes_ > most_megabytes << 20) {
        fail_at(table.source(),
                fmt::format("the keys and values of the {}'s {} take more than {} MB; split it",
                            file_kind_, items_, most_megabytes));
    }
}

void for_each_combination(std::span<const Axis> axes,
                          const std::function<void(std::span<const std::size_t>)>& visit) {
    std::vector<std::size_t> digits(axes.size());
    std::size_t carried = 0;
    do {
        visit(digits);
        for (carried = axes.size();
             carried != 0 && ++digits[carried - 1] == axes[carried - 1].size(); --carried) {
            digits[carried - 1] = 0;
        }
    } while (carried != 0);
}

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

std::vector<Keyed> values_over(const std::vector<Keyed>& common, const toml::table& table) {
    const std::vector<Keyed> own = values_of(table);
    std::set<std::string_view> given;
    for (const Keyed& value : own) {
        given.insert(value.first);
    }
    std::vector<Keyed> values;
    std::ranges::copy_if(common, std::back_inserter(values),
                         [&given](const Keyed& value) { return !given.contains(value.first); });
    values.insert(values.end(), own.begin(), own.end());
    return values;
}

} // namespace callsim::matrix
