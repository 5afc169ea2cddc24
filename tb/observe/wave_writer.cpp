#include "callsim/observe/wave_writer.hpp"

#include <bit>
#include <cstring>

namespace callsim {
namespace {

constexpr auto digits_of_byte = [] {
    std::array<std::array<char, 8>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        for (unsigned bit = 0; bit < 8; ++bit) {
            table[byte][7 - bit] = (byte >> bit & 1) != 0 ? '1' : '0';
        }
    }
    return table;
}();

} // namespace

WaveWriter::Digits::Digits(unsigned width, Bits bits) : width_{width} {
    for (unsigned bit = 0; bit < width; bit += 8) {
        std::memcpy(&all_[56 - bit], digits_of_byte[bits.value >> bit & 0xff].data(), 8);
    }
    if (bits.unknown == Probe::unknown.unknown) {
        all_.fill('x');
        return;
    }
    for (std::uint64_t unknown = bits.unknown; unknown != 0; unknown &= unknown - 1) {
        all_[63 - std::countr_zero(unknown)] = 'x';
    }
}

void WaveWriter::change_value(unsigned signal, unsigned width, Bits bits) {
    change_bits(signal, Digits{width, bits}.text());
}

} // namespace callsim
