#pragma once

#include "callsim/devices/terminal.hpp"
#include "callsim/observe/output_file.hpp"

#include <termios.h>

#include <optional>

namespace callsim::cli {

/// The guest's console on standard input and output. A pipe or a file is waited for, so a run
/// repeats exactly. A keyboard is not: its keys go straight to the guest, which does the echoing.
class HostTerminal : public Terminal {
public:
    HostTerminal();
    ~HostTerminal() override;
    HostTerminal(const HostTerminal&) = delete;
    HostTerminal& operator=(const HostTerminal&) = delete;

    [[nodiscard]] bool is_keyboard() const override { return is_keyboard_; }
    Key read() override;
    void write(unsigned char code) override;
    void write_error(unsigned char code) override;
    void warn(std::string_view message) override;

    /// From now on the guest's standard error goes to a file, which must outlive the run.
    void keep_errors_in(OutputFile& file) { errors_ = &file; }

    /// Whether the guest has printed anything, and whether it stopped in the middle of a line.
    [[nodiscard]] bool has_printed() const { return last_written_.has_value(); }
    [[nodiscard]] bool is_mid_line() const { return last_written_.value_or('\n') != '\n'; }

private:
    void take_over_keyboard();

    bool is_keyboard_;
    OutputFile* errors_ = nullptr;
    std::optional<termios> saved_mode_;
    std::optional<unsigned char> last_written_;
};

} // namespace callsim::cli
