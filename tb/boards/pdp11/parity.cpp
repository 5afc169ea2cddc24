#include "callsim/boards/pdp11/parity.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace callsim::pdp11 {
namespace {

constexpr std::size_t longest_held_line = 256;

/// Its last character may be incomplete.
bool may_be_utf8(std::string_view text) {
    int owed = 0;
    for (const unsigned char code : text) {
        const int ones = std::countl_one(code);
        if ((ones == 1) != (owed > 0) || ones > 4) {
            return false;
        }
        owed = ones == 1 ? owed - 1 : std::max(ones - 1, 0);
    }
    return true;
}

} // namespace

Terminal::Key ParityFilter::read() {
    flush();
    return host_.read();
}

void ParityFilter::write(unsigned char code) {
    if (meaning_ != Bit7::unknown || (held_.empty() && code < 0200)) {
        return host_.write(meaning_ == Bit7::parity ? code & 0177 : code);
    }
    const bool follows_return = held_.ends_with('\215');
    held_ += static_cast<char>(code);
    if (follows_return && (code & 0177) == '\n' && !may_be_utf8(held_)) {
        meaning_ = Bit7::parity;
    } else if (code == '\n' || held_.size() == longest_held_line) {
        meaning_ = Bit7::data;
    } else {
        return;
    }
    flush();
}

void ParityFilter::flush() {
    for (const unsigned char code : std::exchange(held_, {})) {
        host_.write(meaning_ == Bit7::parity ? code & 0177 : code);
    }
}

} // namespace callsim::pdp11
