#include "callsim/cpu/x86/prefetcher.hpp"

#include <utility>

namespace callsim::x86 {

[[gnu::always_inline]] inline void Prefetcher::take_line(const std::uint8_t* bytes, Cycles last) {
    const Address address = std::exchange(next_line_, next_line_ + line_bytes);
    Line line;
    std::memcpy(line.data(), bytes, line_bytes);
    if (SeenLine& seen = seen_[address / line_bytes % seen_lines];
        seen.address != address || std::memcmp(seen.bytes.data(), line.data(), line_bytes) != 0) {
        seen = {address, line};
        ++code_version_;
    }
    std::memcpy(&queue_[address % queue_bytes], line.data(), line_bytes);
    std::memcpy(&queue_[address % queue_bytes + queue_bytes], line.data(), line_bytes);
    // A running decoder takes a line as it arrives; one that was flushed starts a clock later.
    arrival_ = last + (std::exchange(is_restarting_, false) ? 1 : 0);
}

[[gnu::noinline]] void Prefetcher::fetch_over_bus() {
    Line line{};
    if (const BusInterface::Reply reply = bus_.fetch(next_line_, line); reply.ok) {
        take_line(line.data(), reply.last);
    } else {
        has_failed_ = true;
    }
}

void Prefetcher::fetch_line() {
    if (next_line_ < protection_.lowest_address) {
        has_failed_ = true;
    } else if (const std::uint8_t* bytes = bus_.fetch_at_once(next_line_)) {
        take_line(bytes, bus_.now());
    } else {
        fetch_over_bus();
    }
}

} // namespace callsim::x86
