#include "callsim/sim/spelling.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace callsim {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 0; i < to.size(); ++i) {
            const bool same =
                std::tolower(letter) == std::tolower(static_cast<unsigned char>(to[i]));
            const std::size_t best =
                std::min({diagonal + (same ? 0 : 1), row[i] + 1, row[i + 1] + 1});
            diagonal = std::exchange(row[i + 1], best);
        }
    }
    return row.back();
}

} // namespace

std::string closest_name(std::string_view typed, const std::vector<std::string>& known) {
    constexpr std::size_t longest_name = 100;
    typed = typed.substr(0, longest_name);
    const auto closest = std::ranges::min_element(known, {}, [typed](const std::string& name) {
        // A name without its prefix is as good as a match, and one cut short is nearly so.
        const std::size_t distance = edit_distance(typed, name);
        return std::pair{!name.ends_with(typed),
                         distance + 2 * edit_distance(typed, name.substr(0, typed.size()))};
    });
    return closest == known.end() ? "" : *closest;
}

} // namespace callsim
