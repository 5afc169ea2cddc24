#include "callsim/spill/trace.hpp"

#include "callsim/regstack/ports.hpp"
#include "callsim/sim/settings.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::spill {
namespace {

using Fields = std::vector<std::string_view>;

[[noreturn]] void reject(const Trace& trace, std::uint32_t line, const std::string& problem) {
    throw InputError{fmt::format("{}:{}: error: {}", trace.name, line, problem)};
}

bool is_keyword(std::string_view field, std::string_view keyword) {
    return std::ranges::equal(field, keyword, {},
                              [](unsigned char letter) { return std::tolower(letter); });
}

/// A comment begins where a field would, so a name may hold '#' or ';'.
void split(std::string_view line, Fields& fields) {
    constexpr std::string_view blanks = " \t\f\v";
    fields.clear();
    for (std::size_t start = line.find_first_not_of(blanks);
         start != std::string_view::npos && line[start] != '#' && line[start] != ';';) {
        const std::size_t end = line.find_first_of(blanks, start);
        fields.push_back(line.substr(start, end - start));
        start = line.find_first_not_of(blanks, end);
    }
}

std::uint32_t words_of(const Trace& trace, std::uint32_t line, const Fields& fields) {
    if (is_keyword(fields[0], "ret")) {
        if (fields.size() > 1) {
            reject(trace, line, quote(fields[1]) + " follows \"ret\", which stands alone");
        }
        return 0;
    }
    if (!is_keyword(fields[0], "call")) {
        reject(trace, line, quote(fields[0]) + R"( is not an event; write "call NAME N" or "ret")");
    }
    if (fields.size() != 3) {
        reject(trace, line, R"(a call is written "call NAME N", where N is its frame's words)");
    }
    const auto words = parse_number(fields[2]);
    if (!words || *words == 0 || *words > regstack::max_registers) {
        reject(trace, line,
               fmt::format("a frame has 1 to {} words, not {}", regstack::max_registers,
                           quote(fields[2])));
    }
    return static_cast<std::uint32_t>(*words);
}

} // namespace

Trace parse_trace(const std::string& name, std::string_view text) {
    text = plain_text(text, name);
    Trace trace{name};
    Fields fields;
    std::vector<std::uint64_t> depths{0};
    for (std::uint32_t line = 1; !text.empty(); ++line) {
        split(take_line(text), fields);
        if (fields.empty()) {
            continue;
        }
        const Trace::Event event{words_of(trace, line, fields), line};
        trace.events.push_back(event);
        if (event.words != 0) {
            ++trace.calls;
            trace.largest = event.words > trace.largest.words ? event : trace.largest;
            trace.peak_words =
                std::max(trace.peak_words, depths.emplace_back(depths.back() + event.words));
        } else if (depths.size() == 1) {
            reject(trace, line, "this return has no call");
        } else {
            depths.pop_back();
        }
    }
    if (trace.calls == 0) {
        throw InputError{name + ": error: the trace holds no call"};
    }
    return trace;
}

void check_fit(const Trace& trace, unsigned registers) {
    if (trace.largest.words > registers) {
        reject(trace, trace.largest.line,
               fmt::format("a frame of {} words does not fit {} registers", trace.largest.words,
                           registers));
    }
}

} // namespace callsim::spill
