#include "callsim/devices/register_block.hpp"

namespace callsim {

void RegisterBlock::read(Address offset, std::span<unsigned char> bytes, Cycles now) {
    std::uint16_t word = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i, ++offset) {
        if (i == 0 || offset % 2 == 0) {
            word = read_register(static_cast<unsigned>(offset / 2), now);
        }
        bytes[i] = static_cast<unsigned char>(word >> (offset % 2 * 8));
    }
}

bool RegisterBlock::write(Address offset, std::span<const unsigned char> bytes, Cycles now) {
    Write word{};
    for (std::size_t i = 0; i < bytes.size(); ++i, ++offset) {
        word.bits |= static_cast<std::uint16_t>(bytes[i] << (offset % 2 * 8));
        word.lanes |= static_cast<std::uint16_t>(0xff << (offset % 2 * 8));
        if (i + 1 == bytes.size() || offset % 2 == 1) {
            write_register(static_cast<unsigned>(offset / 2), word, now);
            word = {};
        }
    }
    return true;
}

} // namespace callsim
