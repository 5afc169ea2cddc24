#include "callsim/cpu/x86/prefetcher.hpp"

namespace callsim::x86 {

void Prefetcher::step(Address decoding) {
    if (!wants_line(decoding)) {
        return;
    }
    if (next_line_ < protection_.lowest_address) {
        has_failed_ = true;
        return;
    }
    std::array<std::uint8_t, line_bytes> line{};
    if (const BusInterface::Reply reply = bus_.fetch(next_line_, line); reply.ok) {
        take_line(line.data(), reply.last);
    } else {
        has_failed_ = true;
    }
}

} // namespace callsim::x86
