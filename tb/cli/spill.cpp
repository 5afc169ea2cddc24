#include "callsim/cli/commands.hpp"
#include "callsim/cli/signals.hpp"
#include "callsim/cosim/plan.hpp"
#include "callsim/cosim/rtl_choice.hpp"
#include "callsim/run/child.hpp"
#include "callsim/run/configuration.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/spill/replay.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace callsim::cli {
namespace {

struct RegisterRange {
    unsigned least;
    unsigned most;
    bool is_curve;
};

RegisterRange parse_registers(const std::string& text) {
    const std::size_t dots = text.find("..");
    const bool is_curve = dots != std::string::npos;
    const auto least = parse_number(text.substr(0, dots));
    const auto most = is_curve ? parse_number(text.substr(dots + 2)) : least;
    if (!least || !most || *least < regstack::min_registers || *least > *most ||
        *most > regstack::max_registers) {
        throw SettingError{fmt::format(
            "--registers takes a number from {} to {}, or a rising range such as 4..32, not \"{}\"",
            regstack::min_registers, regstack::max_registers, text)};
    }
    return {static_cast<unsigned>(*least), static_cast<unsigned>(*most), is_curve};
}

/// Replays a trace at each number of registers, and gathers the table and the statistics.
class SpillStudy {
public:
    explicit SpillStudy(const SpillOptions& options)
        : options_{options}, prices_{options.word_cost, options.episode_cost},
          range_{parse_registers(options.registers)} {
        if (std::max(prices_.word, prices_.episode) > spill::max_price) {
            throw SettingError{fmt::format("a cost is at most {}", spill::max_price)};
        }
        if (range_.is_curve && !options.wave.empty()) {
            throw SettingError{"--wave needs one number of registers, not a range"};
        }
        regstack::declare_unit_settings(settings_);
        apply_assignments(settings_, options.assignments);
        std::vector inputs = cosim::rtl_inputs(cosim::rtl_choice_from(settings_));
        inputs.push_back(options.trace);
        outputs_ = OutputFiles{inputs};
        trace_ = spill::read_trace(options.trace);
        spill::check_fit(trace_, range_.most);
    }

    int run() {
        OutputFile* statistics =
            options_.statistics.empty() ? nullptr : &outputs_.open(options_.statistics);
        if (range_.least < trace_.largest.words) {
            range_.least = trace_.largest.words;
            fmt::print(stderr, "the curve starts at {} registers, for the frame in line {}\n",
                       range_.least, trace_.largest.line);
        }
        ExitStatus status = succeeded;
        for (unsigned count = range_.least; count <= range_.most && status == succeeded; ++count) {
            const Json outcome = range_.is_curve ? replay_in_child(count) : replay(count, goes_on);
            status = outcome["status"].get<ExitStatus>();
            points_.push_back(outcome["point"]);
            if (status == succeeded) {
                print_last_point();
            }
        }
        if (statistics != nullptr) {
            statistics->write(json_text(statistics_with(status)));
        }
        outputs_.commit();
        return status;
    }

private:
    using Json = nlohmann::ordered_json;

    static bool goes_on() { return !was_interrupted(); }

    Json replay_in_child(unsigned registers) {
        return run_in_child(
            [&](const Ask& parent) {
                return replay(registers, [&parent] { return parent({}).get<bool>(); });
            },
            [](const Json&) { return goes_on(); });
    }

    /// Gives the "status" and the "point".
    Json replay(unsigned registers, const std::function<bool()>& may_go_on) {
        const KernelClaim kernel;
        spill::Replay replay{"spill", trace_,
                             regstack::config_from(settings_, "int", registers, 32),
                             cosim::unit_factory(settings_)};
        std::optional<WaveRecorder> waves;
        if (!options_.wave.empty()) {
            waves.emplace(outputs_.open(options_.wave), replay, spill::Replay::timebase,
                          WaveRecorder::Window{options_.wave_from});
        }
        ExitStatus status = succeeded;
        try {
            replay.run(may_go_on);
            status = may_go_on() ? succeeded : interrupted;
        } catch (const regstack::Mismatch& mismatch) {
            explain(mismatch, registers, replay.line());
            status = disagreement;
        } catch (const regstack::StackFault& fault) {
            fmt::print(stderr, "{}:{}: fault: {}\n", trace_.name, replay.line(), fault.what());
            status = failed;
        }
        if (waves) {
            waves->finish(replay.tally().cycles);
        }
        return {{"status", status}, {"point", point_of(registers, replay.tally())}};
    }

    void explain(const regstack::Mismatch& mismatch, unsigned registers, unsigned line) const {
        std::vector<std::string> words{"callsim", "spill", trace_.name, "--registers",
                                       std::to_string(registers)};
        for (const std::string& assignment : options_.assignments) {
            words.insert(words.end(), {"--set", assignment});
        }
        fmt::print(stderr, "{}:{}: {}\nreplay: {} --wave mismatch.fst --wave-from {}\n",
                   trace_.name, line, mismatch.what(), shell_command(words),
                   mismatch.cycle - std::min(mismatch.cycle, replayed_cycles));
    }

    [[nodiscard]] Json point_of(unsigned registers, const spill::Tally& tally) const {
        return {{"registers", registers},
                {"spilled", tally.spilled},
                {"filled", tally.filled},
                {"spill_episodes", tally.spill_episodes},
                {"fill_episodes", tally.fill_episodes},
                {"skipped_stores", tally.skipped_stores},
                {"cycles", tally.cycles},
                {"stall_cycles", tally.stall_cycles},
                {"cost", tally.cost(prices_)},
                {"optimum", spill::optimum(trace_, registers, prices_)}};
    }

    void print_last_point() const {
        constexpr std::array columns = {"registers",     "spilled",      "filled", "spill_episodes",
                                        "fill_episodes", "stall_cycles", "cost",   "optimum"};
        std::string header;
        std::string row;
        for (const std::string column : columns) {
            const std::size_t width = std::max<std::size_t>(column.size(), 9);
            header += fmt::format(" {:>{}}", column, width);
            row += fmt::format(" {:>{}}", points_.back()[column].get<std::uint64_t>(), width);
        }
        fmt::print("{}{}\n", points_.size() == 1 ? header + "\n" : "", row);
    }

    [[nodiscard]] Json statistics_with(ExitStatus status) const {
        Json json = {{"schema", 1},
                     {"settings", to_json(settings_)},
                     {"exit_status", static_cast<int>(status)},
                     {"calls", trace_.calls},
                     {"word_cost", prices_.word},
                     {"episode_cost", prices_.episode}};
        json.update(range_.is_curve ? Json{{"curve", points_}} : points_.back());
        return json;
    }

    const SpillOptions& options_;
    spill::Prices prices_;
    RegisterRange range_;
    OutputFiles outputs_{{}};
    Settings settings_;
    spill::Trace trace_;
    Json points_ = Json::array();
};

} // namespace

int replay_spills(const SpillOptions& options) {
    SpillStudy study{options};
    catch_interrupts();
    return study.run();
}

} // namespace callsim::cli
