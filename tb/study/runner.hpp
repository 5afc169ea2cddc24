#pragma once

#include "callsim/batch/slurm.hpp"
#include "callsim/study/measure.hpp"
#include "callsim/study/store.hpp"

namespace callsim::study {

/// Brings a study's points into a store, each in a process of its own.
class Runner {
public:
    using StopCheck = std::function<bool()>;

    Runner(const Study& study, const std::filesystem::path& store);

    /// Runs the points of a slice that are not there yet, and returns how many were. Forgetting
    /// mishaps on the way saves building each point twice.
    std::size_t run(batch::Slice slice, unsigned at_once, const StopCheck& should_stop,
                    bool forgets_mishaps = false);

    /// Drops what failed for the host's reasons, such as a timeout, so that it runs again.
    void forget_mishaps(const StopCheck& should_stop);

    [[nodiscard]] bool is_done(std::size_t point) { return result_of(point).has_value(); }
    [[nodiscard]] std::optional<Json> result_of(std::size_t point);

private:
    /// Where a point's result is: under a key or, if it could not be built, nowhere.
    struct Place {
        std::string key;
        std::string error;
    };

    const Place& place_of(std::size_t point);
    void forget_mishap(std::size_t point);
    const Build& build_of(const Point& point);

    const Study& study_;
    Store store_;
    std::vector<std::optional<Place>> places_;
    std::map<std::string, Build> builds_; ///< of the latest points
};

} // namespace callsim::study
