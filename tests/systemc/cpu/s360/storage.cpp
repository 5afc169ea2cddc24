#include "storage.hpp"

namespace callsim::s360 {

void Storage::put(Word address, Double value, unsigned size) {
    for (unsigned index = size; index-- > 0; value >>= 8) {
        bytes.at(address + index) = static_cast<Byte>(value);
    }
}

Word Storage::put_hex(Word address, std::string_view hex) {
    std::string digits{hex};
    std::erase(digits, ' ');
    for (std::size_t at = 0; at < digits.size(); at += 2) {
        put(address++, std::stoul(digits.substr(at, 2), nullptr, 16), 1);
    }
    return address;
}

Double Storage::get(Word address, unsigned size) const {
    Double value = 0;
    for (unsigned index = 0; index < size; ++index) {
        value = value << 8 | bytes.at(address + index);
    }
    return value;
}

Program Storage::program(Word entry) const {
    Program program{.machine = &find_machine("s360")};
    program.settings = program.machine->settings();
    program.image.entry = entry;
    program.image.segments = {{0, bytes}};
    return program;
}

} // namespace callsim::s360
