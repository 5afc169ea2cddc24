#include "callsim/spill/trace.hpp"

#include "callsim/regstack/ports.hpp"
#include "callsim/sim/settings.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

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

constexpr std::size_t events_a_block = 1 << 16;
constexpr std::size_t longest_line = 1 << 20;

[[noreturn]] void fail_to_keep(const Trace& trace) {
    throw InputError{fmt::format("{}: error: cannot keep its events in a temporary file: {}",
                                 trace.name, std::strerror(errno))};
}

class TraceReader {
public:
    explicit TraceReader(const std::string& name) : trace_{name} {}

    void add_lines(std::string_view text) {
        for (; !text.empty(); line_ += line_ != std::numeric_limits<std::uint32_t>::max() ? 1 : 0) {
            const std::string_view line = take_line(text);
            if (line.find('\0') != std::string_view::npos) {
                refuse("a NUL byte: the file is binary or in UTF-16; save it as UTF-8 text");
            }
            split(line, fields_);
            if (!fields_.empty()) {
                add({words_of(trace_, line_, fields_), line_});
            }
        }
    }

    /// Moves the events so far out of memory, if they are many.
    void make_room() {
        std::vector<Trace::Event>& events = trace_.events;
        if (events.size() < events_a_block) {
            return;
        }
        if (!trace_.earlier_events) {
            std::FILE* file = std::tmpfile();
            file != nullptr ? trace_.earlier_events.reset(file, std::fclose) : fail_to_keep(trace_);
        }
        std::FILE* file = trace_.earlier_events.get();
        if (std::fwrite(events.data(), sizeof events[0], events.size(), file) != events.size() ||
            std::fflush(file) != 0) {
            fail_to_keep(trace_);
        }
        events.clear();
    }

    [[noreturn]] void refuse(const std::string& problem) const { reject(trace_, line_, problem); }

    Trace finish() {
        if (trace_.calls == 0) {
            throw InputError{trace_.name + ": error: the trace holds no call"};
        }
        return std::move(trace_);
    }

private:
    void add(Trace::Event event) {
        trace_.events.push_back(event);
        if (event.words != 0) {
            ++trace_.calls;
            trace_.largest = event.words > trace_.largest.words ? event : trace_.largest;
            trace_.peak_words =
                std::max(trace_.peak_words, depths_.emplace_back(depths_.back() + event.words));
        } else if (depths_.size() == 1) {
            refuse("this return has no call");
        } else {
            depths_.pop_back();
        }
    }

    Trace trace_;
    std::uint32_t line_ = 1;
    Fields fields_;
    std::vector<std::uint64_t> depths_{0};
};

} // namespace

void Trace::for_each_event(const std::function<void(const Event&)>& visit) const {
    std::vector<Event> block(earlier_events ? events_a_block : 0);
    // By offset, since copies of this process share the file's position.
    for (off_t offset = 0; !block.empty();) {
        const ssize_t bytes = pread(fileno(earlier_events.get()), block.data(),
                                    std::span{block}.size_bytes(), offset);
        if (bytes < 0) {
            fail_to_keep(*this);
        }
        offset += bytes;
        block.resize(bytes / sizeof(Event));
        std::ranges::for_each(block, visit);
    }
    std::ranges::for_each(events, visit);
}

Trace parse_trace(const std::string& name, std::string_view text) {
    TraceReader reader{name};
    reader.add_lines(plain_text(text, name));
    return reader.finish();
}

Trace read_trace(const std::filesystem::path& path) {
    TraceReader reader{path.string()};
    std::string unread;
    bool is_at_start = true;
    read_blocks(path, [&](std::string_view block) {
        if (std::exchange(is_at_start, false)) {
            block.remove_prefix(plain_text(block, path).data() - block.data());
        }
        // The last line waits, as it may go on, and so do the marks that may end the file.
        const std::size_t last =
            unread.append(block).find_last_not_of(std::string_view{"\x1A\0\r\n", 4});
        const std::size_t whole =
            unread.find_last_of("\r\n", last == std::string::npos ? unread.rfind('\n') : last) + 1;
        reader.add_lines(std::string_view{unread}.substr(0, whole));
        reader.make_room();
        if (unread.erase(0, whole).size() > longest_line) {
            reader.refuse("a line is longer than the limit of 1 MiB");
        }
    });
    reader.add_lines(
        unread.substr(0, unread.find_last_not_of(std::string_view{"\x1A\0\r\n", 4}) + 1));
    return reader.finish();
}

void check_fit(const Trace& trace, unsigned registers) {
    if (trace.largest.words > registers) {
        reject(trace, trace.largest.line,
               fmt::format("a frame of {} words does not fit {} registers", trace.largest.words,
                           registers));
    }
}

} // namespace callsim::spill
