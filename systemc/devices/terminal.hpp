#pragma once

#include <string_view>

namespace callsim {

/// Whatever is at the far end of a guest's console.
class Terminal {
public:
    struct Key {
        enum class State { typed, not_yet, ended };

        State state;
        unsigned char code = 0;
    };

    virtual ~Terminal() = default;

    [[nodiscard]] virtual bool is_keyboard() const { return false; }

    /// Only a person at a keyboard answers `not_yet`; anything else makes a run repeatable.
    virtual Key read() = 0;
    virtual void write(unsigned char code) = 0;
    /// For a guest that has a standard error, which is by default part of its output.
    virtual void write_error(unsigned char code) { write(code); }
    /// Tells the user, and not as the guest, of something that the guest asked for in vain.
    virtual void warn(std::string_view /*message*/) {}
};

} // namespace callsim
