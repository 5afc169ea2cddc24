#include "callsim/debug/command_loop.hpp"

#include "callsim/debug/wave_control.hpp"
#include "callsim/run/procedure_names.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/sim/spelling.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <iterator>
#include <sstream>
#include <utility>

namespace callsim::debug {
namespace {

constexpr std::uint64_t most_shown = 4096;

/// The number in a command's word, if it has that many.
std::uint64_t count_in(const std::vector<std::string>& words, std::size_t index,
                       std::uint64_t otherwise, std::uint64_t most = never) {
    const auto count = index < words.size() ? parse_number(words[index]) : otherwise;
    if (!count || *count == 0 || *count > most) {
        throw InputError{fmt::format("{} is not a count from 1{}", quote(words[index]),
                                     most == never ? "" : fmt::format(" to {}", most))};
    }
    return *count;
}

} // namespace

struct CommandLoop::Command {
    std::string_view name;
    std::string_view operands;
    std::string_view does;
    std::string (CommandLoop::*action)(const Words&);
};

/// A short form means the first command that starts with it.
std::span<const CommandLoop::Command> CommandLoop::commands() {
    static constexpr auto all = std::to_array<Command>({
        {"step", "[N]", "run N instructions", &CommandLoop::step},
        {"next", "[N]", "the same, with a call as one instruction", &CommandLoop::next},
        {"continue", "", "run to a breakpoint, a watchpoint or the end", &CommandLoop::resume},
        {"cycle", "[N]", "run N cycles", &CommandLoop::cycle},
        {"call", "[N]", "run to the Nth call or return", &CommandLoop::call},
        {"finish", "", "run until this procedure returns", &CommandLoop::finish},
        {"break", "PLACE", "stop before the instruction there", &CommandLoop::add_breakpoint},
        {"watch", "PLACE [WORDS]", "stop when memory there changes", &CommandLoop::add_watch},
        {"delete", "[PLACE]", "remove that breakpoint or watchpoint, or all", &CommandLoop::remove},
        {"registers", "", "print the registers", &CommandLoop::registers},
        {"memory", "PLACE [WORDS]", "print memory", &CommandLoop::memory},
        {"stack", "[FRAMES]", "print the live frames", &CommandLoop::stack},
        {"wave", "start|stop [FILE] [SIGNALS]", "start a waveform, or stop and write it",
         &CommandLoop::wave},
        {"help", "", "print this", &CommandLoop::help},
        {"quit", "", "end the session", &CommandLoop::quit},
    });
    return all;
}

CommandLoop::CommandLoop(Session& session, WaveControl* waves)
    : session_{session}, simulation_{session.simulation()},
      machine_{*simulation_.program().machine}, reader_{machine_, simulation_.board(),
                                                        simulation_.program().image,
                                                        simulation_.calls()},
      waves_{waves} {}

std::string CommandLoop::execute(std::string_view line) {
    std::istringstream text{std::string{line.substr(0, line.find('#'))}};
    Words words{std::istream_iterator<std::string>{text}, {}};
    if (words.empty()) {
        return {};
    }
    std::vector<std::string> names;
    for (const Command& command : commands()) {
        if (upper_case(command.name).starts_with(upper_case(words[0]))) {
            const std::string_view operands = command.operands;
            const auto most = operands.empty() ? 0 : 1 + std::ranges::count(operands, ' ');
            words.erase(words.begin());
            if (std::ssize(words) > most || (words.empty() && operands.starts_with("PLACE"))) {
                throw InputError{fmt::format("write it as: {} {}", command.name, operands)};
            }
            return (this->*command.action)(words);
        }
        names.emplace_back(command.name);
    }
    throw InputError{fmt::format(R"(there is no command {}; did you mean "{}"?)", quote(words[0]),
                                 closest_name(words[0], names))};
}

std::string CommandLoop::position() const {
    const CallStack& calls = simulation_.calls();
    const auto source = simulation_.program().image.source_of(session_.pc());
    return fmt::format("cycle {}, in {}, at {}: {}{}\n", simulation_.processor().cycles(),
                       calls.procedure(calls.running()).name, machine_.radix(session_.pc()),
                       simulation_.processor().disassemble(session_.pc()),
                       source ? "  (" + *source + ")" : "");
}

std::string CommandLoop::describe(const Session::Pause& pause) const {
    switch (pause.reason) {
    case Session::Pause::Reason::ended:
        return fmt::format("the run is over after {} cycles: {}\n",
                           simulation_.processor().cycles(),
                           describe_stop(simulation_, *session_.ending()));
    case Session::Pause::Reason::watchpoint:
        return fmt::format("watchpoint {}:{} ->{}\n{}", machine_.radix(pause.watched),
                           words_of(pause.before),
                           words_of(session_.watches.at(pause.watched).seen), position());
    case Session::Pause::Reason::breakpoint:
        return "breakpoint: " + position();
    case Session::Pause::Reason::interrupted:
        return "interrupted: " + position();
    default:
        return position();
    }
}

std::string CommandLoop::step(const Words& words) {
    return describe(
        session_.run_until([left = count_in(words, 0, 1)]() mutable { return --left == 0; }));
}

std::string CommandLoop::cycle(const Words& words) {
    return describe(session_.run_cycles(count_in(words, 0, 1)));
}

std::string CommandLoop::next(const Words& words) {
    const CallStack& calls = simulation_.calls();
    return describe(
        session_.run_until([&calls, left = count_in(words, 0, 1), depth = calls.depth()]() mutable {
            depth = std::min(depth, calls.depth());
            return calls.depth() == depth && --left == 0;
        }));
}

std::string CommandLoop::call(const Words& words) {
    const auto state = [&calls = simulation_.calls()] {
        return std::pair{calls.depth(), calls.running()};
    };
    return describe(
        session_.run_until([state, left = count_in(words, 0, 1), last = state()]() mutable {
            return std::exchange(last, state()) != state() && --left == 0;
        }));
}

std::string CommandLoop::finish(const Words& /*words*/) {
    const CallStack& calls = simulation_.calls();
    return describe(
        session_.run_until([&calls, depth = calls.depth()] { return calls.depth() < depth; }));
}

std::string CommandLoop::resume(const Words& /*words*/) {
    return describe(session_.run_until([] { return false; }));
}

Address CommandLoop::address_named(const std::string& word) const {
    const Image& image = simulation_.program().image;
    if (word.starts_with(':')) {
        const std::uint64_t number = count_in({word.substr(1)}, 0, 1);
        const auto line = std::ranges::find_if(image.lines, [&](const Image::Line& each) {
            return each.number == number && image.files.at(each.file) == simulation_.program().name;
        });
        if (line == image.lines.end()) {
            throw InputError{
                fmt::format("line {} of {} has no code", number, simulation_.program().name)};
        }
        return line->address;
    }
    if (word.starts_with('$')) {
        const auto names = simulation_.processor().register_names();
        for (std::size_t index = 0; index < names.size(); ++index) {
            if (upper_case(names[index]) == upper_case(word.substr(1))) {
                return simulation_.processor().read_register(index);
            }
        }
        throw InputError{fmt::format("there is no register {}", quote(word.substr(1)))};
    }
    return address_of(simulation_.program(), word);
}

std::string CommandLoop::add_breakpoint(const Words& words) {
    const Address address = address_named(words[0]);
    session_.breakpoints.insert(address);
    return fmt::format("a breakpoint is at {}\n", machine_.radix(address));
}

std::string CommandLoop::add_watch(const Words& words) {
    const Address address = address_named(words[0]);
    const auto bytes =
        static_cast<unsigned>(count_in(words, 1, 1, most_shown) * machine_.word.bytes);
    if (session_.read(address, bytes).size() != bytes) {
        throw InputError{"there is no memory at " + machine_.radix(address)};
    }
    session_.watches[address] = {bytes};
    return fmt::format("a watchpoint is at {}\n", machine_.radix(address));
}

std::string CommandLoop::remove(const Words& words) {
    if (words.empty()) {
        session_.breakpoints.clear();
        session_.watches.clear();
    } else if (const Address address = address_named(words[0]);
               session_.breakpoints.erase(address) + session_.watches.erase(address) == 0) {
        throw InputError{"there is no breakpoint or watchpoint at " + machine_.radix(address)};
    }
    return {};
}

std::string CommandLoop::registers(const Words& /*words*/) {
    const Processor& cpu = simulation_.processor();
    const Radix radix{machine_.radix.is_octal,
                      machine_.word.bytes * (machine_.radix.is_octal ? 3 : 2)};
    const auto names = cpu.register_names();
    std::string text;
    for (std::size_t index = 0; index < names.size(); ++index) {
        text += fmt::format("{:>8} {}{}", names[index], radix(cpu.read_register(index)),
                            index % 4 == 3 || index + 1 == names.size() ? "\n" : "");
    }
    return text;
}

std::string CommandLoop::words_of(std::span<const unsigned char> bytes) const {
    const auto [size, is_big_endian] = machine_.word;
    const Radix radix{machine_.radix.is_octal, size * (machine_.radix.is_octal ? 3 : 2)};
    std::string text;
    for (; bytes.size() >= size; bytes = bytes.subspan(size)) {
        std::uint64_t word = 0;
        for (unsigned index = 0; index < size; ++index) {
            word = word << 8 | bytes[is_big_endian ? index : size - 1 - index];
        }
        text += " " + radix(word);
    }
    return text;
}

std::string CommandLoop::memory(const Words& words) {
    constexpr std::uint64_t row_bytes = 16;
    Address address = address_named(words[0]);
    std::string text;
    for (std::uint64_t left = count_in(words, 1, 8, most_shown) * machine_.word.bytes; left != 0;) {
        const std::vector<unsigned char> row = session_.read(address, std::min(left, row_bytes));
        if (row.empty()) {
            return text + "there is no memory at " + machine_.radix(address) + "\n";
        }
        text += machine_.radix(address) + ":" + words_of(row) + "\n";
        address += row.size();
        left -= row.size();
    }
    return text;
}

std::string CommandLoop::stack(const Words& words) {
    return to_text(reader_.read(session_.pc(), count_in(words, 0, 6, most_shown)), machine_.radix);
}

std::string CommandLoop::wave(const Words& words) {
    if (waves_ == nullptr) {
        throw InputError{"this session cannot make waveforms"};
    }
    const std::string action = words.empty() ? "" : upper_case(words[0]);
    if (action == "STOP" && words.size() == 1) {
        return waves_->stop(simulation_);
    }
    if (action != "START" || words.size() < 2) {
        throw InputError{"write it as: wave start FILE [PATTERN,...], or as: wave stop"};
    }
    Words patterns;
    std::istringstream list{words.size() > 2 ? words[2] : ""};
    for (std::string pattern; std::getline(list, pattern, ',');) {
        patterns.push_back(pattern);
    }
    return waves_->start(simulation_, words[1], patterns);
}

std::string CommandLoop::help(const Words& /*words*/) {
    std::string text;
    for (const Command& command : commands()) {
        text += fmt::format("{:<32} {}\n", fmt::format("{} {}", command.name, command.operands),
                            command.does);
    }
    return text + "A PLACE is a name, a number, :LINE or $REGISTER.\n";
}

std::string CommandLoop::quit(const Words& /*words*/) {
    has_quit_ = true;
    return {};
}

} // namespace callsim::debug
