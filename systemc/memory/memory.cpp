#include "callsim/memory/memory.hpp"

#include <algorithm>

namespace callsim {

Memory::Memory(const sc_core::sc_module_name& name, Address size, const Timing& timing, Kind kind)
    : Target{name, size, timing},
      bytes_{static_cast<unsigned char*>(std::calloc(size, 1)), &std::free}, kind_{kind} {
    if (!bytes_) {
        throw std::bad_alloc{};
    }
}

void Memory::read(Address offset, std::span<unsigned char> bytes, Cycles /*now*/) {
    std::copy_n(bytes_.get() + offset, bytes.size(), bytes.data());
}

bool Memory::write(Address offset, std::span<const unsigned char> bytes, Cycles /*now*/) {
    if (is_read_only()) {
        return false;
    }
    std::ranges::copy(bytes, bytes_.get() + offset);
    return true;
}

} // namespace callsim
