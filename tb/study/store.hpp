#pragma once

#include "callsim/study/study.hpp"

namespace callsim::study {

/// A 128-bit hash of a sequence of texts.
class Digest {
public:
    Digest& add(std::string_view part);
    [[nodiscard]] std::string text() const;

private:
    std::array<std::uint64_t, 2> state_{};
};

/// The finished points of a study, a file each. A file appears whole or not at all, so any number
/// of processes may add to it and be killed.
class Store {
public:
    /// Throws InputError if the folder cannot be made.
    explicit Store(std::filesystem::path folder);

    /// Covers what a point runs, its settings and limits, and the build of callsim.
    [[nodiscard]] std::string key_of(const Point& point, const std::string& build_digest) const;

    /// Empty if it is not there, or is damaged.
    [[nodiscard]] std::optional<Json> find(const std::string& key) const;
    void put(const std::string& key, const Json& result) const;
    void forget(const std::string& key) const;

private:
    [[nodiscard]] std::filesystem::path file_of(const std::string& key) const {
        return folder_ / (key + ".json");
    }

    std::filesystem::path folder_;
    Digest version_;
};

} // namespace callsim::study
