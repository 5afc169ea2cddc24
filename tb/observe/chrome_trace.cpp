#include "callsim/observe/chrome_trace.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace callsim {
namespace {

std::string json_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace

ChromeTrace::ChromeTrace(OutputFile& file, CallStack& calls, const std::string& program)
    : file_{file}, calls_{calls} {
    constexpr std::string_view naming =
        R"({{"name":"{}_name","ph":"M","pid":1,"tid":1,"args":{{"name":{}}}}})";
    file.write("{\"traceEvents\":[\n" + fmt::format(naming, "process", json_string(program)) +
               ",\n" + fmt::format(naming, "thread", R"("1 us = 1 cycle")"));
    calls.listen([this](const CallStack::Change& change) { record(change); });
}

void ChromeTrace::record(const CallStack::Change& change) {
    while (names_.size() <= change.procedure) {
        const auto next = static_cast<CallStack::Index>(names_.size());
        names_.push_back(json_string(calls_.procedure(next).name));
    }
    now_ = std::max(now_, change.cycle);
    file_.write(fmt::format(",\n"
                            R"({{"name":{},"ph":"{}","ts":{},"pid":1,"tid":1}})",
                            names_[change.procedure], change.is_entry ? 'B' : 'E', now_));
}

void ChromeTrace::finish(Cycles end) {
    for (const CallStack::LiveFrame& frame : calls_.frames(calls_.depth() + 1)) {
        record({end, frame.procedure, false});
    }
    file_.write("\n]}\n");
}

} // namespace callsim
