#include "callsim/cli/commands.hpp"
#include "callsim/cli/signals.hpp"
#include "callsim/debug/gdb_connection.hpp"
#include "callsim/debug/gdb_stub.hpp"
#include "callsim/debug/wave_control.hpp"
#include "callsim/devices/scripted_terminal.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

namespace callsim::cli {
namespace {

/// Standard input has the commands, so the guest's input is given beforehand.
class DebuggedConsole : public ScriptedTerminal {
public:
    using ScriptedTerminal::ScriptedTerminal;

    void write(unsigned char code) override {
        std::fputc(code, stdout);
        is_mid_line_ = code != '\n';
    }

    void warn(std::string_view message) override { say(fmt::format("warning: {}\n", message)); }

    /// Prints the debugger's own text on lines of its own.
    void say(const std::string& text) {
        fmt::print("{}{}", std::exchange(is_mid_line_, false) ? "\n" : "", text);
        flush_standard_output();
    }

private:
    bool is_mid_line_ = false;
};

/// A script ends at its first mistake, and a person is only told of it.
void read_commands(debug::Session& session, DebuggedConsole& console, debug::WaveControl& waves) {
    const bool is_typed = isatty(STDIN_FILENO) != 0;
    debug::CommandLoop loop{session, &waves};
    console.say(loop.position());
    std::string text;
    std::string_view unread; // lone carriage returns may part the text into several lines
    for (unsigned number = 1; !loop.has_quit() && (is_typed || !was_interrupted()); ++number) {
        console.say(is_typed ? "(callsim) " : "");
        try {
            if (unread.empty()) {
                if (!std::getline(std::cin, text)) {
                    return;
                }
                unread = plain_text(text, {});
            }
            console.say(loop.execute(take_line(unread)));
        } catch (const InputError& error) {
            const std::string whole = error.what();
            const std::size_t severity = whole.find("error: ");
            const std::string message =
                whole.substr(severity == std::string::npos ? 0 : severity + 7);
            if (!is_typed) {
                throw InputError{fmt::format("standard input:{}: error: {}", number, message)};
            }
            console.say(message + "\n");
        }
        if (is_typed) {
            forget_interrupt();
        }
    }
}

void serve_gdb(debug::Session& session, debug::GdbConnection& connection, bool& is_attached) {
    debug::GdbStub stub{session};
    fmt::print(stderr, "waiting for gdb: target remote 127.0.0.1:{}\n", connection.port());
    for (std::optional<std::string> request;
         !stub.is_over() && !was_interrupted() && (request = connection.receive());) {
        const std::string answer = stub.answer(*request);
        flush_standard_output();
        connection.send(answer);
    }
    if (stub.is_detached()) {
        session.breakpoints.clear();
        session.watches.clear();
        is_attached = false;
        session.run_until([] { return false; });
        flush_standard_output();
    }
    if (session.ending()) {
        fmt::print(stderr, "{}\n", describe_stop(session.simulation(), *session.ending()));
    }
}

} // namespace

int debug_program(const DebugOptions& options) {
    Program program = prepare_program(options.program);
    std::string input;
    if (!options.input.empty()) {
        input = read_file(options.input);
        program.inputs.push_back(options.input);
    }
    debug::WaveControl waves{program, input, was_interrupted};
    program.settings.set("sim.run_ahead", "false");
    std::optional<debug::GdbConnection> connection;
    if (options.gdb_port && !debug::GdbStub::serves(*program.machine)) {
        throw InputError{"callsim: error: --gdb serves only x86-32 and x86-64"};
    }
    if (options.gdb_port) {
        connection.emplace(*options.gdb_port);
    }
    DebuggedConsole console{input};
    Simulation simulation{program, console};
    bool is_attached = connection.has_value();
    debug::Session session{simulation, options.max_cycles, [&] {
                               flush_standard_output();
                               return was_interrupted() ||
                                      (is_attached && connection->wants_attention());
                           }};
    catch_interrupts();
    connection ? serve_gdb(session, *connection, is_attached)
               : read_commands(session, console, waves);
    const bool is_interrupted = was_interrupted();
    if (waves.is_recording()) {
        forget_interrupt();
        console.say(waves.stop(simulation));
    }
    return is_interrupted || was_interrupted() ? interrupted
           : session.ending()                  ? exit_status_of(*session.ending())
                                               : succeeded;
}

} // namespace callsim::cli
