#include "callsim/boards/x86/linux/call.hpp"

#include <cstring>

namespace callsim::x86::kernel {

Bytes packed(std::initializer_list<Field> fields) {
    Bytes bytes;
    for (const Field& field : fields) {
        for (unsigned byte = 0; byte < field.bytes; ++byte) {
            bytes.push_back(byte < 8 ? static_cast<unsigned char>(field.value >> 8 * byte) : 0);
        }
    }
    return bytes;
}

Bytes GuestMemory::read(Address from, Word count) const {
    // The last byte first, so that a wild count allocates nothing.
    unsigned char last = 0;
    require(count == 0 || (from + count > from && board_.peek(from + count - 1, {&last, 1}) == 1),
            EFAULT);
    Bytes bytes(count);
    require(count == 0 || board_.peek(from, bytes) == count, EFAULT);
    return bytes;
}

Word GuestMemory::number(Address from, unsigned bytes) const {
    Word value = 0;
    std::memcpy(&value, read(from, bytes).data(), bytes);
    return value;
}

std::string GuestMemory::path(Address from) const {
    require(from != 0, EFAULT);
    Bytes bytes(page_bytes);
    bytes.resize(board_.peek(from, bytes));
    const auto end = std::ranges::find(bytes, 0);
    require(end != bytes.end(), bytes.size() == page_bytes ? ENAMETOOLONG : EFAULT);
    return {bytes.begin(), end};
}

void GuestMemory::write(Address to, std::span<const unsigned char> bytes) const {
    require(bytes.empty() || board_.poke(to, bytes) == bytes.size(), EFAULT);
}

void GuestMemory::offer(Address to, std::initializer_list<Field> fields) const {
    if (to != 0) {
        write(to, packed(fields));
    }
}

/// Writing to pages that were never used would make the host find memory for them.
void GuestMemory::clear(Range range) const {
    constexpr Address piece = 16 * page_bytes;
    for (Address at = range.start; at < range.end(); at += piece) {
        const Bytes zeros(std::min(piece, range.end() - at));
        if (read(at, zeros.size()) != zeros) {
            write(at, zeros);
        }
    }
}

} // namespace callsim::x86::kernel
