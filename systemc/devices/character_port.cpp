#include "callsim/devices/character_port.hpp"

#include <cstring>

namespace callsim {

void CharacterPort::read(Address /*offset*/, std::span<unsigned char> bytes, Cycles now) {
    const Terminal::Key key = terminal_.read();
    std::int32_t value = key.state == Terminal::Key::State::ended ? -1 : -2;
    if (key.state == Terminal::Key::State::typed) {
        value = key.code;
        ++characters_in_;
        in_probe_.schedule(now, key.code);
    }
    std::memcpy(bytes.data(), &value, bytes.size());
}

bool CharacterPort::write(Address /*offset*/, std::span<const unsigned char> bytes, Cycles now) {
    terminal_.write(bytes.front());
    ++characters_out_;
    out_probe_.schedule(now, bytes.front());
    return true;
}

} // namespace callsim
