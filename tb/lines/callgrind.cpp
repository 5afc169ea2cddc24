#include "callsim/lines/line_reports.hpp"

#include <fmt/format.h>

namespace callsim {
namespace {

/// Writes every name after a number in brackets, since a name could itself start with one.
class CallgrindNames {
public:
    std::string operator()(const std::string& name) {
        const auto [entry, is_new] = numbers_.try_emplace(name, numbers_.size() + 1);
        return is_new ? fmt::format("({}) {}", entry->second, printable(name))
                      : fmt::format("({})", entry->second);
    }

private:
    std::map<std::string, std::size_t> numbers_;
};

/// Readers join functions of one name, so nested procedures that share one get their addresses.
std::vector<std::string> distinct_names(const std::vector<Procedure>& procedures, Radix radix) {
    std::map<std::string_view, int> uses;
    for (const Procedure& procedure : procedures) {
        ++uses[procedure.name];
    }
    std::vector<std::string> names;
    names.reserve(procedures.size());
    for (const Procedure& procedure : procedures) {
        names.push_back(procedure.name +
                        (uses[procedure.name] > 1 ? " at " + radix(procedure.address) : ""));
    }
    return names;
}

} // namespace

std::string LineReports::callgrind(const std::string& program, const Machine& machine) const {
    const std::vector<std::size_t> causes = causes_in(cpu_.account());
    const auto costs = [&causes](Cycles cycles, const auto& by_cause) {
        std::string row = std::to_string(cycles);
        for (const std::size_t cause : causes) {
            row += fmt::format(" {}", by_cause[cause] > 0 ? by_cause[cause] : 0);
        }
        return row + "\n";
    };
    std::string text = fmt::format("# callgrind format\nversion: 1\ncreator: callsim\ncmd: {}\n"
                                   "desc: Machine: {}\npositions: line\nevents: Cycles",
                                   printable(program), machine.name);
    for (const std::size_t cause : causes) {
        text += fmt::format(" {}", cpu_.cause_names()[cause]);
    }
    text += "\nsummary: " + costs(cpu_.cycles(), cpu_.account());

    const std::vector<Procedure> procedures = calls_.profile(cpu_.cycles());
    const std::vector<std::string> names = distinct_names(procedures, machine.radix);
    CallgrindNames files;
    CallgrindNames functions;
    const auto file_at = [&](SourcePlace place) {
        return files(place.line == 0 ? "???" : sources_.file_of(place).name);
    };
    const auto entry_of = [&](CallStack::Index procedure) {
        return profile_.place_of(procedures[procedure].address);
    };
    const auto move_to = [&](const LineProfile::Site& site) {
        text += "fl=" + file_at(entry_of(site.first));
        text += "\nfn=" + functions(names[site.first]);
        text += "\nfi=" + file_at(site.second) + "\n";
    };
    for (const auto& [site, account] : profile_.sites()) {
        move_to(site);
        text += fmt::format("{} {}", site.second.line, costs(total(account), account));
    }
    for (const auto& [arc, calls] : profile_.arcs()) {
        const auto& [site, callee] = arc;
        move_to(site);
        text += "cfi=" + file_at(entry_of(callee));
        text +=
            fmt::format("\ncfn={}\ncalls={} {}\n{} {}", functions(names[callee]), calls.count,
                        entry_of(callee).line, site.second.line, costs(calls.cycles, calls.causes));
    }
    return text;
}

} // namespace callsim
