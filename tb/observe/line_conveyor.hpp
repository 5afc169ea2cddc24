#pragma once

#include "callsim/observe/conveyor.hpp"
#include "callsim/observe/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <tuple>

namespace callsim {

/// Has a file's lines formatted and written on a second thread. They keep their order with all else
/// that is written to it, and a terminal still gets each at once.
class LineConveyor {
public:
    using Text = fmt::memory_buffer;

    explicit LineConveyor(OutputFile& file) : is_terminal_{isatty(fileno(file.stream_)) != 0} {
        if (!file.lines_) {
            file.lines_ = std::make_unique<Conveyor>(
                [&file, text = std::make_shared<Text>()](Records::Reader lines) {
                    text->clear();
                    while (!lines.is_done()) {
                        lines.take<Unpack>()(lines, *text);
                    }
                    file.write_at_once({text->data(), text->size()});
                });
        }
        conveyor_ = file.lines_.get();
    }

    /// `Format(text, values...)` is called later, so a value is a plain one or a string_view.
    template <auto Format, typename... Values>
    void put(const Values&... values) const {
        const Unpack unpack = [](Records::Reader& line, Text& text) {
            std::apply(Format, std::tuple<Text&, Values...>{text, line.take<Values>()...});
        };
        conveyor_->put(unpack, values...);
        if (is_terminal_) [[unlikely]] {
            conveyor_->drain();
        }
    }

private:
    using Unpack = void (*)(Records::Reader&, Text&);

    Conveyor* conveyor_;
    bool is_terminal_;
};

} // namespace callsim
