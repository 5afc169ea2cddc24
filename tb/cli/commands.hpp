#pragma once

#include "callsim/cli/batch_options.hpp"
#include "callsim/run/recordings.hpp"
#include "callsim/run/stack_watch.hpp"

// A command returns its exit status, and throws InputError or SettingError for bad input.
namespace callsim::cli {

int run_command_line(int argc, char** argv);

/// The cycles to record around an event.
struct TriggerOptions {
    std::optional<std::string> event{};
    Cycles before = 200;
    Cycles after = 200;
};

/// Calls a command. If it throws, the message is printed, and the status is that of bad input.
int status_of(const std::function<int()>& command);

struct RunOptions {
    ProgramRequest program;
    RecordingRequest recordings;
    StackRequest stack;
    bool prints_profile = false;
    Cycles max_cycles = never;
    bool prints_source = false;
    TriggerOptions trigger{};
    std::function<void(Simulation&)> at_end{};
    std::filesystem::path errors{}; ///< for the guest's standard error, if not with its output
};
int run(const RunOptions& options);

struct DebugOptions {
    ProgramRequest program;
    std::filesystem::path input; ///< for the guest's console
    std::optional<std::uint16_t> gdb_port;
    Cycles max_cycles = never;
};
int debug_program(const DebugOptions& options);

struct BuildOptions {
    ProgramRequest program;
    std::filesystem::path image;
    std::filesystem::path listing;
};
int build(const BuildOptions& options);

struct CompareOptions {
    ProgramRequest program;
    std::vector<std::string> machines; ///< empty for all that can build it
    Cycles max_cycles = never;
    std::filesystem::path statistics;
    std::filesystem::path report;
    std::vector<std::string> variations{}; ///< each KEY=A,B,...
    std::optional<std::uint64_t> layouts{};
};
int compare(const CompareOptions& options);

struct DiffOptions {
    std::filesystem::path a;
    std::filesystem::path b;
    std::filesystem::path statistics;
    std::filesystem::path report{};
};
int explain_difference(const DiffOptions& options);

struct SweepOptions {
    std::filesystem::path study;
    std::filesystem::path folder;
    std::filesystem::path report; ///< empty for one in the folder
    BatchOptions batch;
};
int sweep(const SweepOptions& options);

int conform(const std::string& machine, const std::filesystem::path& reference);

struct RegressOptions {
    std::filesystem::path manifest; ///< empty for our own
    std::filesystem::path junit;
    BatchOptions batch;
    std::filesystem::path verdicts; ///< the folder in which Slurm tasks leave theirs
    std::vector<std::string> tags;
    std::string filter;
    bool accept = false;
    std::vector<std::string> names{};
    std::filesystem::path results{};
    std::filesystem::path baseline{};
    std::filesystem::path waves = "regress-waves"; ///< a folder, made when a test faults
    bool reruns_failed = false;
    bool lists = false;
    bool lists_for_ctest = false;
};
int run_regressions(const RegressOptions& given);

struct SpillOptions {
    std::filesystem::path trace;
    std::string registers = "16"; ///< a number, or a range such as "4..32"
    std::vector<std::string> assignments;
    std::uint64_t word_cost = 4;
    std::uint64_t episode_cost = 0;
    std::filesystem::path statistics;
    std::filesystem::path wave;
    Cycles wave_from = 0;
};
int replay_spills(const SpillOptions& options);

struct VerifyOptions {
    std::uint64_t seed = 1;
    Cycles cycles = 1'000'000;
    std::filesystem::path wave;
    Cycles wave_from = 0;
    std::vector<std::string> rtl{};       ///< files or folders; none for our own
    std::vector<std::string> rtl_flags{}; ///< each may hold several
    std::vector<unsigned> depths{};       ///< none for those that are built in
    std::string compare = "cycles";
    std::vector<std::string> assignments{}; ///< of regstack.design; none for every design
};
int verify_regstack(const VerifyOptions& options);

/// How many cycles before a mismatch the command that replays it records.
inline constexpr Cycles replayed_cycles = 200;

struct BenchmarkOptions {
    double seconds = 0.5; ///< for each line
    std::string filter;
};
int benchmark(const BenchmarkOptions& options);

int list_machines();
int list_settings(const std::string& machine);
/// Only the request's machine and settings count.
int list_signals(const ProgramRequest& request, const std::vector<std::string>& patterns);
int list_microcode(const std::string& machine_name, const std::string& name);
/// Writes the same routines as text, which `run --microcode` reads.
int write_microcode(const std::string& machine_name, const std::string& name,
                    const std::filesystem::path& file);

/// Lists the examples or, given a folder, writes them there.
int list_examples(const std::filesystem::path& folder);

} // namespace callsim::cli
