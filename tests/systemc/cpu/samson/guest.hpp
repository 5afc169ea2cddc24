#pragma once

#include "callsim/run/statistics.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing_runs/runs.hpp"

#include <nlohmann/json.hpp>

namespace callsim::testing {

/// A samson program that has run. In its source, a '|' stands for a new line.
class Guest : public Run {
public:
    explicit Guest(Program program, Cycles limit = 2'000'000) : Run{std::move(program), "stack"} {
        results_ = until(limit).results();
    }

    static Guest of_source(std::string text, const Assignments& settings = {}) {
        std::ranges::replace(text, '|', '\n');
        return Guest{program_from("t.sam", text, settings)};
    }
    static Guest of_firmware(const std::string& name, const Assignments& settings = {}) {
        return Guest{firmware("programs/samson/" + name + ".sam", settings)};
    }

    [[nodiscard]] std::string ending() { return describe_stop(simulation(), stop()); }
    void require_halt() { REQUIRE_THAT(ending(), Catch::StartsWith("halted")); }

    [[nodiscard]] Cycles cause(const std::string& name) const {
        return results_.at("causes").at(name);
    }
    [[nodiscard]] std::uint64_t counter(const std::string& name) const {
        return results_.at("counters").at("cpu." + name);
    }
    /// With all that it called.
    [[nodiscard]] Cycles cycles_in(const std::string& procedure) const {
        for (const auto& entry : results_.at("procedures")) {
            if (entry.at("name") == procedure) {
                return entry.at("total_cycles");
            }
        }
        throw std::out_of_range{procedure + " did not run"};
    }

private:
    nlohmann::ordered_json results_;
};

inline std::string main_of(const std::string& statements) {
    return ".proc main|" + statements + "|.end|";
}

} // namespace callsim::testing
