#pragma once

#include "callsim/debug/session.hpp"
#include "callsim/observe/stack/stack_reader.hpp"

namespace callsim::debug {

class WaveControl;

/// The debugger's commands; docs/debugging.md describes them.
class CommandLoop {
public:
    explicit CommandLoop(Session& session, WaveControl* waves = nullptr);

    /// Returns what to print. Throws InputError for a command that makes no sense.
    std::string execute(std::string_view line);

    /// Where the run stands.
    [[nodiscard]] std::string position() const;
    [[nodiscard]] bool has_quit() const { return has_quit_; }

private:
    using Words = std::vector<std::string>;
    struct Command;

    static std::span<const Command> commands();

    std::string step(const Words& words);
    std::string cycle(const Words& words);
    std::string next(const Words& words);
    std::string call(const Words& words);
    std::string finish(const Words& words);
    std::string resume(const Words& words);
    std::string add_breakpoint(const Words& words);
    std::string add_watch(const Words& words);
    std::string remove(const Words& words);
    std::string registers(const Words& words);
    std::string memory(const Words& words);
    std::string stack(const Words& words);
    std::string wave(const Words& words);
    std::string help(const Words& words);
    std::string quit(const Words& words);

    [[nodiscard]] std::string describe(const Session::Pause& pause) const;
    [[nodiscard]] std::string words_of(std::span<const unsigned char> bytes) const;
    [[nodiscard]] Address address_named(const std::string& word) const;

    Session& session_;
    Simulation& simulation_;
    const Machine& machine_;
    stack::StackReader reader_;
    WaveControl* waves_;
    bool has_quit_ = false;
};

} // namespace callsim::debug
