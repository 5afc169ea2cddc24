#include "callsim/study/runner.hpp"

#include "callsim/batch/progress_bar.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/processes.hpp"

#include <fmt/format.h>

#include <cstring>
#include <set>

namespace callsim::study {
namespace {

constexpr const char* mishap_mark = "is_mishap";
constexpr std::size_t most_kept_builds = 128;

Json mishap_of(const Ending& ending, const Subject& subject) {
    Json result = failure(ending.kind == Ending::Kind::timed_out
                              ? fmt::format("no end after {} s", subject.timeout.count())
                              : fmt::format("the simulator crashed: {}", strsignal(ending.code)));
    result[mishap_mark] = true;
    return result;
}

} // namespace

Runner::Runner(const Study& study, const std::filesystem::path& store)
    : study_{study}, store_{store}, places_(study.points.size()) {}

const Build& Runner::build_of(const Point& point) {
    const std::string identity = build_identity(point);
    if (const auto found = builds_.find(identity); found != builds_.end()) {
        return found->second;
    }
    if (builds_.size() == most_kept_builds) {
        builds_.clear();
    }
    return builds_.emplace(identity, build_for(point)).first->second;
}

const Runner::Place& Runner::place_of(std::size_t point) {
    if (!places_[point]) {
        const Build& build = build_of(study_.points[point]);
        places_[point] = {store_.key_of(study_.points[point], build.digest), build.error};
    }
    return *places_[point];
}

std::optional<Json> Runner::result_of(std::size_t point) {
    const Place& place = place_of(point);
    std::optional<Json> result =
        place.error.empty() ? store_.find(place.key) : failure(place.error);
    if (result) {
        result->erase(mishap_mark);
    }
    return result;
}

void Runner::forget_mishap(std::size_t point) {
    if (const auto result = store_.find(place_of(point).key);
        result && result->contains(mishap_mark)) {
        store_.forget(place_of(point).key);
    }
}

void Runner::forget_mishaps(const StopCheck& should_stop) {
    for (std::size_t point = 0; point < places_.size() && !should_stop(); ++point) {
        forget_mishap(point);
    }
}

std::size_t Runner::run(batch::Slice slice, unsigned at_once, const StopCheck& should_stop,
                        bool forgets_mishaps) {
    batch::ProgressBar bar{slice.end - slice.first};
    std::size_t reused = 0;
    std::size_t finished = 0;
    std::set<std::string> begun;
    const auto make_job = [&](std::size_t offset) -> std::optional<Job> {
        const std::size_t index = slice.first + offset;
        const Point& point = study_.points[index];
        const Place& place = place_of(index);
        // Points that differ only in a label share one run.
        if (!place.error.empty() || begun.contains(place.key)) {
            ++finished;
            return std::nullopt;
        }
        if (forgets_mishaps) {
            forget_mishap(index);
        }
        if (is_done(index)) {
            ++reused;
            return std::nullopt;
        }
        begun.insert(place.key);
        const Build& build = build_of(point);
        return Job{.timeout = point.subject->timeout, .work = [&, index] {
                       store_.put(place_of(index).key, measure(point, build));
                       return 0;
                   }};
    };
    const auto report = [&](std::size_t offset, const Ending& ending) {
        const std::size_t index = slice.first + offset;
        if (ending.kind != Ending::Kind::exited) {
            store_.put(place_of(index).key, mishap_of(ending, *study_.points[index].subject));
        } else if (ending.code != 0) {
            throw InputError{
                "callsim: error: a point could not be stored, so the study has stopped"};
        }
        bar.show(reused + ++finished);
    };
    run_jobs(slice.end - slice.first, make_job, at_once, report, should_stop);
    return reused;
}

} // namespace callsim::study
