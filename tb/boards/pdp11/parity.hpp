#pragma once

#include "callsim/devices/terminal.hpp"

#include <string>

namespace callsim::pdp11 {

/// Drops bit 7 of what is printed if it is a parity bit, and keeps it in KOI8 or UTF-8 text.
class ParityFilter : public Terminal {
public:
    /// While it is unknown, the first line that has the bit is held: it is parity if its return has
    /// it.
    enum class Bit7 { unknown, parity, data };

    ParityFilter(Terminal& host, Bit7 meaning) : host_{host}, meaning_{meaning} {}

    [[nodiscard]] bool is_keyboard() const override { return host_.is_keyboard(); }
    Key read() override;
    void write(unsigned char code) override;
    void flush();

private:
    Terminal& host_;
    Bit7 meaning_;
    std::string held_;
};

} // namespace callsim::pdp11
