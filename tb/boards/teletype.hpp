#pragma once

#include "callsim/devices/terminal.hpp"

namespace callsim {

/// Makes the host's text look as a terminal's does: the key that ends a line sends CR, and
/// the fill characters NUL and DEL print nothing.
class Teletype : public Terminal {
public:
    explicit Teletype(Terminal& host) : host_{host} {}

    [[nodiscard]] bool is_keyboard() const override { return host_.is_keyboard(); }
    Key read() override;
    void write(unsigned char code) override;

private:
    Terminal& host_;
    bool after_return_ = false;
};

} // namespace callsim
