#include "callsim/boards/x86/linux/process.hpp"

#include <fmt/format.h>

namespace callsim::x86::kernel {

Bytes Process::random_bytes(Word count) {
    Bytes bytes(count);
    std::ranges::generate(bytes, [this] { return static_cast<unsigned char>(random()); });
    return bytes;
}

void Process::count_written(Word bytes) {
    if (bytes > most_written - written) {
        throw Fault{fmt::format("the program writes more than the limit of {} bytes; raise {}",
                                most_written, write_limit.name)};
    }
    written += bytes;
}

void Process::warn(const std::string& message) {
    constexpr std::size_t most_warnings = 20;
    if (warnings.size() < most_warnings && warnings.insert(message).second) {
        terminal.warn(message);
    }
}

} // namespace callsim::x86::kernel
