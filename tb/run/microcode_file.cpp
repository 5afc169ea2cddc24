#include "callsim/run/microcode_file.hpp"

#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace callsim {
namespace {

constexpr std::size_t longest_microcode = 4096;
constexpr std::size_t most_orders = 12;
constexpr std::size_t longest_order = 120;

constexpr std::string_view blank_letters = " \t\f\v";

std::string_view without_margins(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blank_letters), text.size()));
    return text.substr(0, text.find_last_not_of(blank_letters) + 1);
}

bool is_plain_name(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter > 127;
    });
}

/// The first word, in lower case, and the rest.
std::pair<std::string, std::string_view> split_keyword(std::string_view text) {
    const std::size_t end = std::min(text.find_first_of(blank_letters), text.size());
    return {microcode::normal(text.substr(0, end)), without_margins(text.substr(end))};
}

/// Its functions throw microcode::Error.
class MicrocodeReader {
public:
    explicit MicrocodeReader(std::string_view machine) : machine_{machine} {}

    std::vector<microcode::Routine> read(std::string_view text) {
        while (!text.empty()) {
            ++line_;
            const std::string_view line = take_line(text);
            if (const auto statement = without_margins(line.substr(0, line.find('#')));
                !statement.empty()) {
                take(statement);
            }
        }
        if (routines_.empty()) {
            refuse("there is no routine; \"callsim microcode NAME -o FILE\" writes one");
        }
        close_routine();
        return std::move(routines_);
    }

private:
    [[noreturn]] void refuse(const std::string& why) const {
        throw microcode::Error{std::max(line_, 1U), why};
    }

    void take(std::string_view statement) {
        const auto [keyword, rest] = split_keyword(statement);
        if (keyword == "machine") {
            has_machine_ = true;
            if (microcode::normal(rest) != machine_) {
                refuse(fmt::format("this microcode is for {}, and the program runs on {}",
                                   quote(rest), machine_));
            }
        } else if (!has_machine_) {
            refuse(fmt::format("microcode starts with the line \"machine {}\"", machine_));
        } else if (keyword == "routine" || keyword == "instruction") {
            open_routine(short_text(rest), keyword == "instruction");
        } else if (routines_.empty()) {
            refuse(R"(steps follow a line "routine NAME" or "instruction NAME")");
        } else if (keyword == "cause") {
            step_.cause = short_text(rest);
            step_.cause_line = line_;
        } else if (keyword == "opcode" || keyword == "operands" || keyword == "flow" ||
                   keyword == "operation") {
            add_attribute(keyword, short_text(rest));
        } else {
            add_step(statement);
        }
    }

    [[nodiscard]] std::string short_text(std::string_view text) const {
        if (text.empty()) {
            refuse("a name, a value or an order is missing");
        }
        if (text.size() > longest_order) {
            refuse(fmt::format("a name or an order has at most {} bytes", longest_order));
        }
        return std::string{text};
    }

    void open_routine(const std::string& name, bool is_instruction) {
        close_routine();
        if (is_instruction && !is_plain_name(name)) {
            refuse(quote(name) + " is no mnemonic, which has only letters, digits and \"_\"");
        }
        if (!names_.insert(microcode::normal(name)).second) {
            refuse(quote(name) + " is defined twice");
        }
        routines_.push_back({.name = name, .line = line_, .is_instruction = is_instruction});
    }

    void close_routine() {
        if (!step_.label.empty()) {
            throw microcode::Error{step_.line, "no step follows the label " + quote(step_.label)};
        }
        if (!routines_.empty() && routines_.back().steps.empty()) {
            throw microcode::Error{routines_.back().line,
                                   quote(routines_.back().name) + " has no steps"};
        }
        step_ = {.cause = "execute"};
        labels_.clear();
    }

    void add_attribute(const std::string& name, const std::string& value) {
        microcode::Routine& routine = routines_.back();
        if (!routine.is_instruction) {
            refuse(fmt::format(R"(only a new "instruction" has a line "{}")", name));
        }
        if (!routine.attributes.emplace(name, microcode::Attribute{value, line_}).second) {
            refuse(fmt::format(R"(this instruction has a line "{}" already)", name));
        }
    }

    void add_step(std::string_view text) {
        step_.line = line_;
        const std::size_t colon = text.find(':');
        if (const auto label = without_margins(text.substr(0, colon));
            colon != std::string_view::npos && is_plain_name(label)) {
            if (!step_.label.empty() || !labels_.insert(microcode::normal(label)).second) {
                refuse("a step has one label, and a label one step");
            }
            step_.label = short_text(label);
            text = without_margins(text.substr(colon + 1));
        }
        while (!text.empty()) {
            const std::size_t end = std::min(text.find(';'), text.size());
            add_order(without_margins(text.substr(0, end)));
            text.remove_prefix(std::min(end + 1, text.size()));
        }
        if (step_.orders.empty()) {
            return;
        }
        if (++steps_ > longest_microcode) {
            refuse(fmt::format("a file has at most {} steps", longest_microcode));
        }
        routines_.back().steps.push_back(step_);
        step_.orders.clear();
        step_.label.clear();
    }

    void add_order(std::string_view text) {
        if (text.empty()) {
            refuse(R"(";" stands between two orders; a comment starts with "#")");
        }
        if (step_.orders.size() == most_orders) {
            refuse(fmt::format("a step has at most {} orders", most_orders));
        }
        microcode::Order order{short_text(text)};
        if (const auto [keyword, rest] = split_keyword(text);
            keyword == "if" || keyword == "unless") {
            const std::size_t colon = rest.find(':');
            if (colon == std::string_view::npos) {
                refuse(R"(a condition ends with ":", and its order follows)");
            }
            order = {short_text(without_margins(rest.substr(colon + 1))),
                     short_text(without_margins(rest.substr(0, colon))), keyword == "unless"};
        }
        step_.orders.push_back(std::move(order));
    }

    std::string_view machine_;
    unsigned line_ = 0;
    bool has_machine_ = false;
    std::vector<microcode::Routine> routines_;
    std::set<std::string> names_;
    std::set<std::string> labels_; ///< of the open routine
    microcode::Step step_;         ///< what is known of the next one
    std::size_t steps_ = 0;
};

} // namespace

microcode::Source parse_microcode(const std::filesystem::path& path, std::string_view bytes,
                                  std::string_view machine) {
    try {
        return {MicrocodeReader{machine}.read(plain_text(bytes, path)), path.string()};
    } catch (const microcode::Error& error) {
        throw_in_file(error, path.string());
    }
}

std::string routines_text(const microcode::Source& source) {
    std::string text;
    for (const microcode::Routine& routine : source.routines) {
        text += fmt::format("\n{} {}\n", routine.is_instruction ? "instruction" : "routine",
                            routine.name);
        for (const auto& [name, attribute] : routine.attributes) {
            text += fmt::format("    {} {}\n", name, attribute.value);
        }
        std::string_view cause;
        for (const microcode::Step& step : routine.steps) {
            if (std::exchange(cause, step.cause) != step.cause) {
                text += fmt::format("    cause {}\n", step.cause);
            }
            text += fmt::format("{}    {}\n", step.label.empty() ? "" : step.label + ":\n",
                                step.text());
        }
    }
    return text;
}

std::string microcode_text(const microcode::Source& source, std::string_view machine) {
    return fmt::format(
        "# Microcode for \"callsim run --microcode FILE\", as docs/microcode.md describes it.\n"
        "# A line is a step, with \";\" between its orders. A routine left out stays as built in.\n"
        "machine {}\n{}",
        machine, routines_text(source));
}

void throw_in_file(const microcode::Error& error, const std::string& file) {
    throw InputError{fmt::format("{}:{}: error: {}", file, error.line, error.what())};
}

} // namespace callsim
