#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace callsim::debug {

/// The packets of GDB's remote protocol, from one client on the loopback address.
class GdbConnection {
public:
    /// Port 0 takes a free one. Throws InputError if it cannot listen.
    explicit GdbConnection(std::uint16_t port);
    ~GdbConnection();
    GdbConnection(const GdbConnection&) = delete;
    GdbConnection& operator=(const GdbConnection&) = delete;

    [[nodiscard]] std::uint16_t port() const { return port_; }

    /// Waits for the client, the first time. Nothing once it has gone, or after a signal.
    std::optional<std::string> receive();
    void send(std::string_view packet) const;

    /// Whether the client has sent Ctrl-C or gone; does not wait.
    [[nodiscard]] bool wants_attention() const;

private:
    [[nodiscard]] std::optional<char> next_byte() const;

    int listener_;
    int client_ = -1;
    std::uint16_t port_ = 0;
};

} // namespace callsim::debug
