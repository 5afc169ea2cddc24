#include "callsim/cpu/x86/prefetcher.hpp"

#include <utility>

namespace callsim::x86 {

void Prefetcher::fetch_line() {
    if (next_line_ < protection_.lowest_address) {
        has_failed_ = true;
        return;
    }
    const auto slot = std::span{queue_}.subspan(next_line_ % queue_bytes).first<line_bytes>();
    const BusInterface::Reply reply = bus_.fetch(next_line_, slot);
    if (!reply.ok) {
        has_failed_ = true;
        return;
    }
    std::memcpy(&queue_[queue_bytes], queue_.data(), line_bytes);
    next_line_ += line_bytes;
    // A running decoder takes a line as it arrives; one that was flushed starts a clock later.
    arrival_ = reply.last + (std::exchange(is_restarting_, false) ? 1 : 0);
}

} // namespace callsim::x86
