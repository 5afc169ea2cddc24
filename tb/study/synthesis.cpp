#include "callsim/study/synthesis.hpp"

#include "callsim/run/statistics.hpp"
#include "callsim/study/measure.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

/// Made by cmake/Embed.cmake.
std::map<std::string_view, std::string_view> callsim_embedded_synthesis();

namespace callsim::study {
namespace {

constexpr std::string_view synthesis_header =
    "design,policy,depth,width,luts,flip_flops,ram_blocks,fmax_mhz";
constexpr std::size_t most_configurations = 5000;
constexpr std::uint64_t integer_stack_width = 32;

/// In upper case, and without the blanks and quotes around them.
std::vector<std::string> cells_in(std::string_view line) {
    constexpr std::string_view padding = " \t\f\"";
    std::vector<std::string> cells;
    for (std::size_t start = 0; start <= line.size();) {
        const std::size_t end = std::min(line.find(',', start), line.size());
        std::string& cell = cells.emplace_back(upper_case(line.substr(start, end - start)));
        cell.erase(cell.find_last_not_of(padding) + 1).erase(0, cell.find_first_not_of(padding));
        start = end + 1;
    }
    return cells;
}

std::string configuration_name(const std::string& design, const std::string& policy,
                               std::uint64_t depth, std::uint64_t width) {
    return upper_case(fmt::format("{},{},{},{}", design, policy, depth, width));
}

/// Throws SettingError.
void add_configuration(Json& synthesis, const std::vector<std::string>& cells,
                       std::size_t columns) {
    const auto require = [](bool holds, const std::string& message) {
        if (!holds) {
            throw SettingError{message};
        }
    };
    require(cells.size() == columns, fmt::format("a row must have {} cells", columns));
    Settings names = replay_settings();
    names.set("regstack.design", cells[0]);
    names.set("regstack.policy", cells[1]);
    const auto number = [&](std::size_t column) {
        const auto value = parse_number(cells[column]);
        require(value.has_value(), quote(cells[column]) + " is not a whole number");
        return *value;
    };
    const std::string name = configuration_name(cells[0], cells[1], number(2), number(3));
    require(!synthesis.contains(name), "an earlier row has this configuration too");
    require(synthesis.size() < most_configurations,
            fmt::format("there are more than {} rows", most_configurations));
    Json figures = {{"luts", number(4)}, {"flip_flops", number(5)}, {"ram_blocks", number(6)}};
    if (const std::string& text = cells[7]; !text.empty()) {
        double megahertz = 0;
        const char* end = text.data() + text.size();
        require(std::from_chars(text.data(), end, megahertz).ptr == end &&
                    std::isnormal(megahertz) && megahertz > 0,
                "fmax_mhz takes a number above 0, or nothing if the unit does not fit");
        figures["fmax_mhz"] = megahertz;
    }
    synthesis[name] = std::move(figures);
}

} // namespace

Json parse_synthesis(const std::filesystem::path& name, const std::string& text) {
    const std::vector<std::string> columns = cells_in(synthesis_header);
    Json synthesis;
    unsigned line = 0;
    try {
        for (std::string_view rest = plain_text(text, name); !rest.empty();) {
            ++line;
            const std::vector<std::string> cells = cells_in(take_line(rest));
            if (std::ranges::count(cells, "") == std::ssize(cells)) {
                continue;
            }
            if (synthesis.is_object()) {
                add_configuration(synthesis, cells, columns.size());
            } else if (cells == columns) {
                synthesis = Json::object();
            } else {
                break;
            }
        }
        if (!synthesis.is_object()) {
            throw SettingError{fmt::format("the first line must be {}", synthesis_header)};
        }
    } catch (const SettingError& error) {
        throw InputError{
            fmt::format("{}:{}: error: {}", name.string(), std::max(line, 1U), error.what())};
    }
    return synthesis;
}

Json own_synthesis() {
    const std::string name = "synth/results.csv";
    return parse_synthesis(name, std::string{callsim_embedded_synthesis().at(name)});
}

void add_synthesis_figures(Json& result, const Point& point, const Json& synthesis) {
    constexpr const char* depth = "regstack.int.registers";
    if (!point.subject->replay && !point.subject->program.settings.has(depth)) {
        return;
    }
    const Json settings = to_json(point.settings());
    const auto figures =
        synthesis.find(configuration_name(settings["regstack.design"], settings["regstack.policy"],
                                          settings[depth], integer_stack_width));
    if (figures == synthesis.end()) {
        return;
    }
    result.update(*figures);
    if (figures->contains("fmax_mhz")) {
        const double time = result["cycles"].get<double>() / (*figures)["fmax_mhz"].get<double>();
        result["microseconds_at_fmax"] = time;
    }
}

} // namespace callsim::study
