#include "callsim/toolchain/pdp11/context.hpp"
#include "callsim/toolchain/pdp11/syntax.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>

std::map<std::string_view, std::string_view> callsim_rt11();

namespace callsim::pdp11::macro11 {
namespace {

/// From its .MACRO to its .ENDM; empty if the library lacks it.
std::string_view system_macro(const std::string& wanted) {
    for (std::string_view rest = callsim_rt11().at("macros.mac"); !rest.empty();) {
        const std::string_view start = rest;
        if (Scanner scanner{take_line(rest), comment_mark};
            take_name(scanner) == ".MACRO" && take_name(scanner) == wanted) {
            return start.substr(0, start.find('\n', start.find(".ENDM")));
        }
    }
    return {};
}

} // namespace

void call_system_macros(Context& context, Scanner& scanner) {
    const std::size_t column = scanner.column();
    auto body = std::make_shared<assembler::Body>();
    const auto add = [&](std::string_view text) {
        while (!text.empty()) {
            body->push_back(
                {std::string{take_line(text)}, context.pass.source.line().place, std::nullopt});
        }
    };
    std::vector<std::string> missing;
    do {
        if (std::string name = expect_symbol(scanner, "the name of a macro");
            !context.macros.contains(name)) {
            const std::string_view text = system_macro(name);
            text.empty() ? missing.push_back(std::move(name)) : add(text);
        }
        scanner.accept(',');
    } while (!scanner.at_end());
    if (!missing.empty()) {
        throw assembler::FatalError{
            fmt::format("the macro library has only RT-11's console requests, and not "
                        "{}; define what the program needs with .MACRO",
                        fmt::join(missing, ", ")),
            column};
    }
    if (!body->empty() && !std::exchange(context.has_monitor, true)) {
        add(callsim_rt11().at("monitor.mac"));
        context.pass.image.notes.push_back(Image::starting_register("sp", 01000));
    }
    context.pass.source.expand(
        {.body = std::move(body), .condition_depth = context.pass.conditions.depth()});
}

} // namespace callsim::pdp11::macro11
