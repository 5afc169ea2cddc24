// The BIOS's calls for the screen, the keyboard and the clock.

#include "callsim/boards/i8086/dos.hpp"

#include <cmath>

namespace callsim::i8086 {
namespace {

constexpr double ticks_a_second = 1'193'182.0 / 65'536;
constexpr double seconds_a_day = 86'400;

/// Of the key that types a character on the IBM PC's keyboard.
Word scan_code_of(Byte character) {
    using namespace std::string_view_literals;
    constexpr auto plain =
        "\0\0331234567890-=\b\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./\0\0\0 "sv;
    constexpr auto shifted = "\0\0!@#$%^&*()_+\177\0QWERTYUIOP{}\0\0ASDFGHJKL:\"~\0|ZXCVBNM<>?"sv;
    const auto code = static_cast<char>(character);
    std::size_t place = std::min(plain.find(code), shifted.find(code));
    if (place == std::string_view::npos && character < ' ') {
        place = shifted.find(static_cast<char>(code + '@')); // with Ctrl
    }
    return place == std::string_view::npos ? 0 : static_cast<Word>(place);
}

} // namespace

/// The console is a stream of characters, so what would only change a text screen does nothing.
bool Dos::serve_screen(Byte function) {
    const auto al = static_cast<Byte>(reg(micro::ax));
    switch (function) {
    case 0x00:
        return al % 0x80 <= 3 || al % 0x80 == 7;
    case 0x03:
        reg(micro::cx) = 0x0607;
        reg(micro::dx) = 0;
        return true;
    case 0x09:
    case 0x0A:
    case 0x0E:
        for (unsigned count = function == 0x0E ? 1 : reg(micro::cx); count != 0; --count) {
            terminal_.write(al);
        }
        return true;
    case 0x0F:
        reg(micro::ax) = 80 << 8 | 3;
        reg(micro::bx) &= 0xFF;
        return true;
    case 0x13: // With bit 1 of AL, an attribute follows each character.
        for (unsigned index = 0; index < reg(micro::cx); ++index) {
            terminal_.write(
                byte_at(reg(micro::es), reg(micro::bp) + index * ((al & 2) != 0 ? 2 : 1)));
        }
        return true;
    default:
        return function == 0x01 || function == 0x02 || (function >= 0x05 && function <= 0x07);
    }
}

/// Functions 10h to 12h are the later keyboards' 00h to 02h.
bool Dos::serve_keyboard(Byte function) {
    const auto keystroke = [](Byte key) { return static_cast<Word>(scan_code_of(key) << 8 | key); };
    switch (function & ~0x10) {
    case 0:
        reg(micro::ax) = keystroke(next_key());
        return true;
    case 1:
        return_flag(flag::zero, !has_key());
        reg(micro::ax) = key_ahead_ ? keystroke(*key_ahead_) : reg(micro::ax);
        return true;
    case 2:
        set_al(0);
        return true;
    default:
        return false;
    }
}

bool Dos::serve_clock(Byte function) {
    if (function == 0) {
        const auto ticks = static_cast<std::uint32_t>(seconds() * ticks_a_second);
        reg(micro::cx) = static_cast<Word>(ticks >> 16);
        reg(micro::dx) = static_cast<Word>(ticks);
        set_al(0);
    } else if (function == 1) {
        set_seconds((reg(micro::cx) * 65'536.0 + reg(micro::dx) + 0.01) / ticks_a_second);
    }
    return function <= 1;
}

double Dos::seconds() const {
    const double elapsed =
        static_cast<double>(now_) * static_cast<double>(cpu_.timebase().period()) / 1e12;
    return std::fmod(elapsed + clock_offset_, seconds_a_day);
}

void Dos::set_seconds(double seconds) {
    clock_offset_ =
        std::fmod(clock_offset_ + seconds - this->seconds() + seconds_a_day, seconds_a_day);
}

} // namespace callsim::i8086
