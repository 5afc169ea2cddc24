#pragma once

#include "callsim/run/toml_file.hpp"

#include <optional>
#include <span>

/// The lists and ranges of a TOML file, and their cross products. Nothing is written out until it
/// is asked for, so a size can be checked first. The file's table must outlive all of these.
namespace callsim::matrix {

/// One value of a key.
struct Value {
    const toml::node* node;                ///< as the file has it, which gives its place
    std::optional<std::uint64_t> number{}; ///< which one it is, if the node is a range

    /// As Settings::set takes it.
    [[nodiscard]] std::string text() const;
};

/// The values of one key: a single one or a list, in which a string such as "4..32" is a range.
class Axis {
public:
    enum class Ranges { expanded, kept_as_text };

    /// Throws InputError for an empty list, or a range that falls.
    Axis(std::string key, const toml::node& node, Ranges ranges = Ranges::expanded);

    [[nodiscard]] const std::string& key() const { return key_; }
    [[nodiscard]] const toml::node& node() const { return *node_; }
    /// It stops growing at 2^32, which is past any limit.
    [[nodiscard]] std::uint64_t size() const { return ends_.back(); }
    [[nodiscard]] Value operator[](std::uint64_t index) const;
    /// What a combination takes to hold the key and its longest value.
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    std::string key_;
    const toml::node* node_;
    std::vector<Value> firsts_;       ///< of each element
    std::vector<std::uint64_t> ends_; ///< the index that follows each element
    std::size_t bytes_ = 0;
};

/// Bounds what all the cross products of one file come to, in number and in memory.
class Limit {
public:
    /// The names are for the message: "the study has more than 50000 points".
    Limit(std::uint64_t most, std::string file_kind, std::string items)
        : most_{most}, file_kind_{std::move(file_kind)}, items_{std::move(items)} {}

    /// Counts the combinations of some axes, each a number of times, without making any. Throws
    /// InputError at the table if the file has now passed the limit.
    void add(std::span<const Axis> axes, const toml::node& table, std::uint32_t repeats = 1);
    /// Counts memory that the table takes beside its axes, and throws likewise.
    void add_bytes(std::uint64_t bytes, const toml::node& table);

private:
    std::uint64_t most_;
    std::string file_kind_;
    std::string items_;
    std::uint64_t count_ = 0;
    std::uint64_t bytes_ = 0;
};

/// Visits each combination, as an index into each axis. The last axis runs fastest.
void for_each_combination(std::span<const Axis> axes,
                          const std::function<void(std::span<const std::size_t>)>& visit);

/// A dotted name, and its value or list.
using Keyed = std::pair<std::string, const toml::node*>;

/// The values of a table and of the tables in it, in the file's order.
std::vector<Keyed> values_of(const toml::table& table);

/// The common values that a table does not give itself, and then its own.
std::vector<Keyed> values_over(const std::vector<Keyed>& common, const toml::table& table);

} // namespace callsim::matrix
