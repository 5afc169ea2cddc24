#include "callsim/debug/gdb_connection.hpp"

#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include <cstring>
#include <numeric>

namespace callsim::debug {
namespace {

constexpr std::size_t longest_packet = 1 << 16;
constexpr int switched_on = 1;

std::string checksum_of(std::string_view text) {
    return fmt::format("{:02x}", std::accumulate(text.begin(), text.end(), 0) & 0xFF);
}

} // namespace

GdbConnection::GdbConnection(std::uint16_t port)
    : listener_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)} {
    sockaddr_in address{.sin_family = AF_INET,
                        .sin_port = htons(port),
                        .sin_addr = {htonl(INADDR_LOOPBACK)},
                        .sin_zero = {}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    setsockopt(listener_, SOL_SOCKET, SO_REUSEADDR, &switched_on, sizeof switched_on);
    if (bind(listener_, generic, size) != 0 || listen(listener_, 1) != 0 ||
        getsockname(listener_, generic, &size) != 0) {
        const std::string reason = std::strerror(errno);
        close(listener_);
        throw InputError{fmt::format("callsim: error: cannot listen on port {}: {}", port, reason)};
    }
    port_ = ntohs(address.sin_port);
}

GdbConnection::~GdbConnection() {
    close(client_);
    close(listener_);
}

std::optional<char> GdbConnection::next_byte() const {
    char byte = 0;
    return recv(client_, &byte, 1, 0) == 1 ? std::optional{byte} : std::nullopt;
}

std::optional<std::string> GdbConnection::receive() {
    if (client_ < 0) {
        client_ = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
        setsockopt(client_, IPPROTO_TCP, TCP_NODELAY, &switched_on, sizeof switched_on);
    }
    std::string packet;
    for (std::optional<char> byte; packet.size() < longest_packet && (byte = next_byte());) {
        packet += packet.empty() && *byte != '$' ? "" : std::string{*byte};
        if (packet.size() >= 4 && packet[packet.size() - 3] == '#') {
            const std::string body = packet.substr(1, packet.size() - 4);
            const bool is_whole = packet.ends_with(checksum_of(body));
            ::send(client_, is_whole ? "+" : "-", 1, MSG_NOSIGNAL);
            if (is_whole) {
                return body;
            }
            packet.clear();
        }
    }
    return std::nullopt;
}

void GdbConnection::send(std::string_view packet) const {
    const std::string framed = fmt::format("${}#{}", packet, checksum_of(packet));
    ::send(client_, framed.data(), framed.size(), MSG_NOSIGNAL);
}

bool GdbConnection::wants_attention() const {
    pollfd request{client_, POLLIN, 0};
    return poll(&request, 1, 0) > 0 && next_byte() != '+';
}

} // namespace callsim::debug
