#include "callsim/run/profile_table.hpp"

#include "callsim/run/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace callsim {
namespace {

double percent(Cycles part, Cycles whole) {
    return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

/// The indices below a count, from the one with the largest size.
std::vector<std::size_t> largest_first(std::size_t count, const auto& size_of) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, size_of);
    return order;
}

std::string main_causes(const Timeline::Account& account, std::span<const std::string_view> names) {
    constexpr std::size_t most_causes = 4;
    std::vector<std::string> parts;
    for (const std::size_t cause :
         largest_first(names.size(), [&account](std::size_t index) { return account[index]; })) {
        if (account[cause] != 0 && parts.size() < most_causes) {
            parts.push_back(
                fmt::format("{} {:.0f}%", names[cause], percent(account[cause], total(account))));
        }
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace

std::string profile_table(const Simulation& simulation) {
    const Processor& cpu = simulation.processor();
    const RunFigures figures = figures_of(simulation);
    const Cycles cycles = total(figures.account);
    const std::vector<Procedure>& procedures = figures.procedures;
    constexpr std::size_t widest_name = 32;
    std::size_t width = std::string_view{"procedure"}.size();
    for (const Procedure& procedure : procedures) {
        width = std::max(width, std::min(procedure.name.size(), widest_name));
    }

    std::string text = fmt::format("{:<{}} {:>10} {:>19} {:>19}  main causes\n", "procedure", width,
                                   "calls", "own cycles", "total cycles");
    for (const std::size_t index : largest_first(procedures.size(), [&procedures](std::size_t at) {
             return procedures[at].own_cycles;
         })) {
        const Procedure& row = procedures[index];
        text += fmt::format("{:<{}} {:>10} {:>12} {:>5.1f}% {:>12} {:>5.1f}%  {}\n", row.name,
                            width, row.calls, row.own_cycles, percent(row.own_cycles, cycles),
                            row.total_cycles, percent(row.total_cycles, cycles),
                            main_causes(figures.accounts.at(index), cpu.cause_names()));
    }
    return text;
}

} // namespace callsim
