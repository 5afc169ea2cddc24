#include "callsim/boards/teletype.hpp"

#include <utility>

namespace callsim {

Terminal::Key Teletype::read() {
    Key key = host_.read();
    if (key.state != Key::State::typed) {
        return key;
    }
    if (std::exchange(after_return_, key.code == '\r') && key.code == '\n') {
        return read();
    }
    key.code = key.code == '\n' ? '\r' : key.code;
    return key;
}

void Teletype::write(unsigned char code) {
    if (code != 0 && code != 0177) {
        host_.write(code);
    }
}

} // namespace callsim
