#include "callsim/cli/commands.hpp"
#include "callsim/cli/signals.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/support/files_read.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <set>

namespace callsim::cli {
namespace {

/// Declares the commands; the one that the arguments choose leaves its exit status here.
class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "callsim " CALLSIM_VERSION);
        app_.require_subcommand(0, 1);
        add_run();
        add_debug();
        add_build();
        add_compare();
        add_diff();
        add_sweep();
        add_spill();
        add_verify();
        add_conform();
        add_regress();
        add_benchmark();
        add_signals();
        add_listings();
    }

    int execute(int argc, char** argv) {
        try {
            parse({argv, argv + argc});
        } catch (const CLI::Success& request) {
            return app_.exit(request);
        }
        if (app_.get_subcommands().empty()) {
            fmt::print(stderr, "{}", app_.help());
        }
        return status_;
    }

private:
    /// The first word after "--" is the program's name, if that has not come before.
    void parse(std::span<char*> words) {
        const auto command = invocations_.find(words.size() > 1 ? words[1] : "");
        const auto dashes = std::ranges::find(words, std::string_view{"--"});
        const auto parse_up_to = [&](auto end, auto arguments) {
            command->second->arguments.assign(arguments, words.end());
            app_.parse(static_cast<int>(end - words.begin()), words.data());
        };
        if (command == invocations_.end() || words.end() - dashes < 2) {
            return app_.parse(static_cast<int>(words.size()), words.data());
        }
        try {
            parse_up_to(dashes, dashes + 1);
        } catch (const CLI::RequiredError&) {
            parse_up_to(dashes + 2, dashes + 2);
        }
    }

    /// Adds a command; its options are filled in before the action gets them.
    template <typename Options>
    std::pair<CLI::App&, Options&> command(const std::string& name, const std::string& description,
                                           std::function<int(const Options&)> action,
                                           CLI::App* parent = nullptr) {
        const auto options = std::make_shared<Options>();
        CLI::App* added = (parent != nullptr ? *parent : app_).add_subcommand(name, description);
        added->callback([this, options, action] { status_ = action(*options); });
        return {*added, *options};
    }

    /// Unlike the library's own numbers, ours take 0o, and a leading zero does not mean octal.
    template <typename Number>
    static CLI::Option* add_number(CLI::App& app, const std::string& name, Number& number,
                                   const std::string& description) {
        const auto store = [name, &number](const std::string& text) {
            const auto parsed = parse_number(text);
            if (!parsed) {
                throw CLI::ValidationError{
                    name, '"' + text + "\" is not a whole number in decimal, 0x or 0o"};
            }
            number = static_cast<Number>(*parsed);
        };
        return app.add_option_function<std::string>(name, store, description)->type_name("N");
    }

    static CLI::Option* add_path(CLI::App& app, const std::string& name,
                                 std::filesystem::path& path, const std::string& description) {
        const auto store = [name, &path](const std::string& text) {
            if (text.empty()) {
                throw CLI::ValidationError{name, "the file's name is empty"};
            }
            path = text;
        };
        return app.add_option_function<std::string>(name, store, description)->type_name("FILE");
    }

    static void add_batch(CLI::App& app, BatchOptions& batch) {
        app.add_option("--jobs", batch.jobs, "Processes at once; by default, one a core")
            ->check(CLI::Range(1, 1024));
        CLI::Option* slurm = app.add_flag("--slurm", batch.slurm.is_on, "Run as a Slurm job array");
        app.add_option("--sbatch", batch.slurm.for_sbatch,
                       "An option for sbatch, as --sbatch=--time=60")
            ->allow_extra_args(false)
            ->needs(slurm);
        app.add_option("--per-task", batch.slurm.per_task, "Runs in each task of the array")
            ->capture_default_str()
            ->check(CLI::Range(1, 1'000'000));
        add_number(app, "--task", batch.slurm.task, "")->group("")->excludes(slurm);
    }

    static void add_program(CLI::App& app, ProgramRequest& program) {
        app.add_option("--machine", program.machine, "Needed where the file does not tell");
        add_program_and_settings(app, program);
    }

    static void add_microcode(CLI::App& app, ProgramRequest& program) {
        add_path(app, "--microcode", program.microcode, "Routines of your own; see `microcode -o`");
    }

    void add_invocation(CLI::App& app, Invocation& invocation) {
        invocations_[app.get_name()] = &invocation;
        app.footer("Whatever follows -- is given to the program as its arguments.");
        CLI::Option* root =
            add_path(app, "--root", invocation.root, "The folder that the program sees as /")
                ->type_name("FOLDER");
        const auto discard = [&invocation] { invocation.changes = Invocation::Changes::discarded; };
        app.add_flag_callback("--discard-changes", discard,
                              "Let it change only a copy of that folder")
            ->needs(root);
    }

    static void add_program_and_settings(CLI::App& app, ProgramRequest& program) {
        add_path(app, "PROGRAM", program.path, "Source or an image")->required();
        add_settings(app, program);
        add_number(app, "--load-at", program.load_at, "Where a raw image goes");
        add_number(app, "--start", program.start, "Where execution begins");
    }

    static void add_settings(CLI::App& app, ProgramRequest& program) {
        app.add_option("--board", program.board, "A preset that `machines` lists, or a TOML file");
        add_path(app, "--config", program.config, "Settings in TOML; they beat --board");
        app.add_option("--set", program.assignments, "A setting; beats --config")
            ->type_name("KEY=VALUE")
            ->allow_extra_args(false);
    }

    static void add_waves(CLI::App& app, RecordingRequest& files, TriggerOptions& trigger) {
        CLI::Option* wave = add_path(app, "--wave", files.wave, "Write a waveform, .fst or .vcd");
        CLI::Option* from =
            add_number(app, "--wave-from", files.wave_window.from, "Its first cycle")->needs(wave);
        CLI::Option* to =
            add_number(app, "--wave-to", files.wave_window.to, "The cycle that it ends before")
                ->needs(wave);
        app.add_option("--wave-procedure", files.wave_procedure,
                       "Record only inside this procedure")
            ->needs(wave);
        CLI::Option* when =
            app.add_option_function<std::string>(
                   "--wave-when", [&trigger](const std::string& text) { trigger.event = text; },
                   "Record around call:NAME[:COUNT], pc:ADDRESS, write:ADDRESS, spill, fault or "
                   "SIGNAL=VALUE")
                ->type_name("EVENT")
                ->needs(wave)
                ->excludes(from, to);
        add_number(app, "--wave-before", trigger.before, "The cycles before it; by default 200")
            ->needs(when);
        add_number(app, "--wave-after", trigger.after, "The cycles after it; by default 200")
            ->needs(when);
        add_patterns(app, "--wave-signals", files.wave_signals, "Record only these signals")
            ->allow_extra_args(false)
            ->needs(wave);
    }

    static CLI::Option* add_patterns(CLI::App& app, const std::string& name,
                                     std::vector<std::string>& patterns,
                                     const std::string& description) {
        return app.add_option(name, patterns, description)
            ->type_name("PATTERN,...")
            ->delimiter(',');
    }

    void add_run() {
        auto [app, options] = command<RunOptions>("run", "Run a program", run);
        add_program(app, options.program);
        add_microcode(app, options.program);
        add_invocation(app, options.program.invocation);
        const auto set_region = [&assignments =
                                     options.program.assignments](const std::string& name) {
            assignments.push_back(fmt::format("{}={}", region_setting.name, name));
        };
        app.add_option_function<std::string>("--region", set_region,
                                             "Count only inside the calls of this procedure")
            ->type_name("PROCEDURE");
        add_path(app, "--stderr", options.errors, "Keep its standard error apart from its output");
        RecordingRequest& files = options.recordings;
        add_number(app, "--max-cycles", options.max_cycles, "Stop at this cycle, with status 3");
        CLI::Option* stats = add_path(app, "--stats", files.statistics, "Write statistics as JSON");
        app.add_flag("--lines", files.profiles_lines, "Add each source line's cycles to them")
            ->needs(stats);
        add_waves(app, files, options.trigger);
        add_path(app, "--trace", files.trace, "Write a line for each instruction");
        add_path(app, "--bus-trace", files.bus_trace, "Write a CSV row for each transfer");
        add_path(app, "--micro-trace", files.micro_trace, "Write a line for each micro-step");
        add_path(app, "--call-trace", files.call_trace, "Write a line for each call and return");
        add_path(app, "--chrome-trace", files.chrome_trace,
                 "Write the calls as JSON for Perfetto or speedscope");
        CLI::Option* report = add_path(app, "--report", files.report, "Write an HTML report");
        add_number(app, "--report-at", files.report_at, "Give it the steps from this cycle too")
            ->needs(report);
        app.add_flag("--profile", options.prints_profile, "Print each procedure's cycles");
        app.add_flag("--annotate", options.prints_source,
                     "Print the source with each line's cycles and causes");
        add_path(app, "--callgrind", files.callgrind, "Write the profile for KCachegrind");
        app.add_option("--stack-at", options.stack.moments,
                       "Print the live frames at a cycle, or on a procedure's first or Nth entry")
            ->type_name("CYCLE|PROCEDURE[:N]")
            ->allow_extra_args(false);
        add_number(app, "--stack-frames", options.stack.frames,
                   "How many to print, also after a fault; by default 6");
    }

    void add_debug() {
        auto [app, options] = command<DebugOptions>(
            "debug", "Step through a program; its command \"help\" lists the rest", debug_program);
        add_program(app, options.program);
        add_microcode(app, options.program);
        add_invocation(app, options.program.invocation);
        options.program.invocation.changes = Invocation::Changes::discarded;
        add_path(app, "--input", options.input, "What the guest reads");
        add_number(app, "--max-cycles", options.max_cycles, "End the run at this cycle");
        app.add_option("--gdb", options.gdb_port,
                       "Serve GDB on this loopback port; 0 takes a free one")
            ->type_name("PORT");
    }

    void add_build() {
        auto [app, options] = command<BuildOptions>("build", "Make an image of a program", build);
        add_program(app, options.program);
        add_path(app, "-o,--output", options.image, "The image; its extension picks the format")
            ->required();
        add_path(app, "--listing", options.listing, "Write a listing");
    }

    void add_compare() {
        auto [app, options] = command<CompareOptions>(
            "compare", "Run a program on every machine and convention", compare);
        app.add_option("--machine", options.machines, "Only this machine; may be repeated")
            ->allow_extra_args(false);
        app.add_option("--vary", options.variations,
                       "Run with each of these values of a setting; may be repeated")
            ->type_name("KEY=A,B,...")
            ->allow_extra_args(false);
        add_number(app, "--layouts", options.layouts,
                   "Repeat each run over this many random layouts, and give a 95% interval");
        add_program_and_settings(app, options.program);
        add_invocation(app, options.program.invocation);
        options.program.invocation.changes = Invocation::Changes::discarded;
        add_number(app, "--max-cycles", options.max_cycles,
                   "Stop each run at this cycle, with status 3");
        add_path(app, "--stats", options.statistics, "Write the table as JSON");
        add_path(app, "--report", options.report, "Write an HTML report");
    }

    void add_diff() {
        auto [app, options] = command<DiffOptions>("diff", "Say why two runs took different cycles",
                                                   explain_difference);
        add_path(app, "A", options.a, "The statistics of one run")->required();
        add_path(app, "B", options.b, "Those of the other")->required();
        add_path(app, "--stats", options.statistics, "Write the differences as JSON");
        add_path(app, "--report", options.report, "Write an HTML report");
    }

    void add_sweep() {
        auto [app, options] = command<SweepOptions>("sweep", "Run every point of a study", sweep);
        add_path(app, "STUDY", options.study, "A TOML file")->required();
        add_path(app, "-o,--output", options.folder, "For the results; a study resumes from it")
            ->required()
            ->type_name("FOLDER");
        add_path(app, "--report", options.report,
                 "The HTML report; by default, report.html in the folder");
        add_batch(app, options.batch);
    }

    void add_spill() {
        auto [app, options] = command<SpillOptions>(
            "spill", "Replay a call trace through the register stack", replay_spills);
        add_path(app, "TRACE", options.trace, R"(Lines of "call NAME N" and "ret")")->required();
        app.add_option("--registers", options.registers, "A number, or a range such as 4..32")
            ->capture_default_str();
        std::vector<std::string>& assignments = options.assignments;
        for (const auto& [name, description] : std::map<std::string, std::string>{
                 {"policy", "flush, restore, lazy (the default), block or background"},
                 {"block", "The words in a block"},
                 {"design", "plain (the default) or pipelined"},
                 {"impl", "model (the default), rtl or both"}}) {
            const auto assign = [&assignments, key = "regstack." + name + "="](
                                    const std::string& text) { assignments.push_back(key + text); };
            app.add_option_function<std::string>("--" + name, assign, description);
        }
        const auto assign = [&assignments](const std::string& text) {
            assignments.push_back(text);
        };
        app.add_option_function<std::string>("--set", assign, "Another regstack setting")
            ->type_name("KEY=VALUE")
            ->trigger_on_parse();
        add_number(app, "--word-cost", options.word_cost, "Of each word moved; by default 4");
        add_number(app, "--episode-cost", options.episode_cost, "Of each episode; by default 0");
        add_path(app, "--stats", options.statistics, "Write statistics as JSON");
        CLI::Option* wave = add_path(app, "--wave", options.wave, "Write a waveform, .fst or .vcd");
        add_number(app, "--wave-from", options.wave_from, "Its first cycle")->needs(wave);
    }

    void add_verify() {
        auto [app, options] = command<VerifyOptions>(
            "verify", "Check a unit's model and RTL with random inputs", verify_regstack);
        app.add_option("UNIT")->required()->check(CLI::IsMember({"regstack"}));
        add_number(app, "--seed", options.seed, "By default 1");
        add_number(app, "--cycles", options.cycles, "By default a million");
        app.add_option("--rtl", options.rtl, "Your own RTL: its files, or their folder")
            ->type_name("FILE");
        app.add_option("--rtl-flags", options.rtl_flags, "For Verilator, as --rtl-flags=-DFAST")
            ->allow_extra_args(false);
        app.add_option("--depth", options.depths, "Only these depths")
            ->delimiter(',')
            ->check(CLI::Range(2, 256));
        const auto assign = [&assignments = options.assignments](const std::string& design) {
            assignments.push_back("regstack.design=" + design);
        };
        app.add_option_function<std::string>("--design", assign, "Only plain, or only pipelined");
        app.add_option("--set", options.assignments, "The same, as regstack.design=pipelined")
            ->allow_extra_args(false);
        app.add_option("--compare", options.compare, "data, for RTL with a timing of its own")
            ->check(CLI::IsMember({"cycles", "data"}));
        CLI::Option* wave = add_path(app, "--wave", options.wave, "Write a waveform, .fst or .vcd");
        add_number(app, "--wave-from", options.wave_from, "Its first cycle")->needs(wave);
    }

    void add_conform() {
        struct Options {
            std::string machine;
            std::filesystem::path reference;
        };
        auto [app, options] = command<Options>(
            "conform", "Compare a machine with reference traces",
            [](const Options& given) { return conform(given.machine, given.reference); });
        std::set<std::string> names;
        for (const Machine& machine : machines()) {
            if (machine.conform != nullptr) {
                names.emplace(machine.name);
            }
        }
        app.add_option("MACHINE", options.machine)->required()->check(CLI::IsMember(names));
        add_path(app, "REFERENCE", options.reference, "The traces")->required();
    }

    void add_regress() {
        auto [app, options] = command<RegressOptions>(
            "regress", "Run a manifest of programs against expected results", run_regressions);
        add_path(app, "MANIFEST", options.manifest, "By default, that of the example firmware");
        add_path(app, "--junit", options.junit, "Write JUnit XML");
        add_batch(app, options.batch);
        add_path(app, "--verdicts", options.verdicts, "")->group("");
        app.add_option("--tag", options.tags, "Only entries with this tag")
            ->allow_extra_args(false);
        app.add_option("--filter", options.filter, "Only entries with this in their name");
        app.add_option("--name", options.names, "Only the entry of exactly this name")
            ->allow_extra_args(false);
        app.add_flag("--rerun-failed", options.reruns_failed, "Only those that last did not pass");
        app.add_flag("--list", options.lists, "Print the entries' names, and run none");
        app.add_flag("--list-for-ctest", options.lists_for_ctest)->group("");
        app.add_flag("--accept", options.accept, "Write changed figures into the manifest");
        add_path(app, "--results", options.results, "Write each test's statistics as JSON");
        add_path(app, "--baseline", options.baseline, "Say what moved since these results");
        add_path(app, "--waves", options.waves, "For faults' waveforms; by default regress-waves")
            ->type_name("FOLDER");
    }

    void add_benchmark() {
        auto [app, options] = command<BenchmarkOptions>(
            "benchmark", "Measure speed beside an empty sc_clock", benchmark);
        app.add_option("--seconds", options.seconds, "For each line")
            ->check(CLI::Range(0.001, 3600.0));
        app.add_option("--filter", options.filter, "Only lines with this in their name");
    }

    void add_signals() {
        struct Options {
            ProgramRequest board;
            std::vector<std::string> patterns;
        };
        auto [app, options] = command<Options>(
            "signals", "List the signals of a machine's waveform",
            [](const Options& given) { return list_signals(given.board, given.patterns); });
        add_patterns(app, "PATTERN", options.patterns, "Only those that it picks");
        app.add_option("--machine", options.board.machine, "Needed unless the board tells");
        add_settings(app, options.board);
    }

    void add_listings() {
        struct Options {
            std::string machine;
            std::string name;
            std::filesystem::path folder;
            std::filesystem::path file;
        };
        command<Options>("machines", "List the machines",
                         [](const Options&) { return list_machines(); });

        auto [settings, for_settings] =
            command<Options>("settings", "List the settings",
                             [](const Options& given) { return list_settings(given.machine); });
        settings.add_option("--machine", for_settings.machine, "Only this machine's");

        auto [examples, for_examples] =
            command<Options>("examples", "List the example programs",
                             [](const Options& given) { return list_examples(given.folder); });
        add_path(examples, "-o,--output", for_examples.folder, "Write them into a folder")
            ->type_name("FOLDER");

        auto [microcode, for_microcode] = command<Options>(
            "microcode", "List an instruction's micro-steps", [](const Options& given) {
                return given.file.empty() ? list_microcode(given.machine, given.name)
                                          : write_microcode(given.machine, given.name, given.file);
            });
        microcode
            .add_option("NAME", for_microcode.name, "A mnemonic, an opcode, a routine or \"all\"")
            ->required();
        microcode.add_option("--machine", for_microcode.machine)->default_val("pdp11");
        add_path(microcode, "-o,--output", for_microcode.file,
                 "Write them as text to edit, for `run --microcode`");
    }

    CLI::App app_{"callsim: what does a procedure call cost, and why?", "callsim"};
    std::map<std::string, Invocation*> invocations_; ///< of the commands that start a program
    int status_ = bad_input;
};

} // namespace

int run_command_line(int argc, char** argv) {
    ignore_write_signals();
    return status_of([&] {
        files_read::start_list();
        return CommandLine{}.execute(argc, argv);
    });
}

int status_of(const std::function<int()>& command) {
    try {
        const int status = command();
        flush_standard_output();
        return status;
    } catch (const InputError& error) {
        fmt::print(stderr, "{}\n", error.what());
    } catch (const CLI::ParseError& error) {
        fmt::print(stderr, "callsim: error: {} (see --help)\n", error.what());
    } catch (const std::exception& error) {
        fmt::print(stderr, "callsim: error: {}\n", error.what());
    }
    return bad_input;
}

} // namespace callsim::cli
