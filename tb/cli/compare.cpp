#include "callsim/cli/commands.hpp"
#include "callsim/cli/host_terminal.hpp"
#include "callsim/cli/signals.hpp"
#include "callsim/report/studies.hpp"
#include "callsim/run/input_log.hpp"
#include "callsim/run/shell.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/study/comparison.hpp"

#include <fmt/format.h>

namespace callsim::cli {
namespace {

std::string compare_command(const CompareOptions& options, const InputLog& input) {
    std::vector<std::string> words = command_words(options.program);
    words.insert(words.begin(), {"callsim", "compare"});
    for (const std::string& machine : options.machines) {
        words.insert(words.end(), {"--machine", machine});
    }
    for (const std::string& variation : options.variations) {
        words.insert(words.end(), {"--vary", variation});
    }
    if (options.layouts) {
        words.insert(words.end(), {"--layouts", std::to_string(*options.layouts)});
    }
    return repeat_command(words, options.max_cycles, input) + guest_arguments(options.program);
}

int worst_status(const study::Json& comparison) {
    int status = comparison["outputs_agree"] == true ? succeeded : failed;
    for (const study::Json& row : comparison["rows"]) {
        status = std::max(status, row.value("exit_status", 0));
    }
    return status;
}

} // namespace

int compare(const CompareOptions& options) {
    std::vector<study::Variation> variations;
    std::ranges::transform(options.variations, std::back_inserter(variations),
                           study::parse_variation);
    const std::vector<study::Contestant> contestants =
        study::contestants_for(options.program, options.machines, variations);
    if (options.layouts) {
        study::check_layouts(contestants, variations, *options.layouts);
    }
    std::vector<std::filesystem::path> inputs;
    for (const study::Contestant& contestant : contestants) {
        inputs.insert(inputs.end(), contestant.program.inputs.begin(),
                      contestant.program.inputs.end());
    }
    catch_interrupts();
    OutputFiles outputs{inputs};
    OutputFile* statistics =
        options.statistics.empty() ? nullptr : &outputs.open(options.statistics);
    OutputFile* page = options.report.empty() ? nullptr : &outputs.open(options.report);

    HostTerminal host;
    LoggedTerminal terminal{host};
    study::Json comparison = study::compare(
        contestants, terminal, options.max_cycles, [](Cycles) { return !was_interrupted(); },
        variations, static_cast<unsigned>(options.layouts.value_or(0)));
    comparison["command"] = compare_command(options, terminal.log());
    fmt::print("{}", study::comparison_table(comparison));
    if (statistics != nullptr) {
        statistics->write(json_text(comparison));
    }
    if (page != nullptr) {
        page->write(report::compare_page(comparison));
    }
    outputs.commit();
    if (page != nullptr) {
        flush_standard_output();
        fmt::print(stderr, "report: {}\n", page->path().string());
    }
    return worst_status(comparison);
}

} // namespace callsim::cli
