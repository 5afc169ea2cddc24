#pragma once

#include "callsim/sim/units.hpp"

#include <array>
#include <cstring>
#include <string>
#include <vector>

namespace callsim {

/// The texts of recent instructions, so that a trace or a waveform need not disassemble a loop
/// again in each round. A text is used only for the very bytes that it was made from.
class TextCache {
public:
    template <typename Bytes, typename Disassemble>
    const std::string& text_of(Address address, const Bytes& bytes,
                               const Disassemble& disassemble) {
        Key key{address};
        static_assert(sizeof bytes <= sizeof key - sizeof address);
        std::memcpy(&key[1], &bytes, sizeof bytes);
        entries_.resize(size);
        Entry& entry = entries_[address % size];
        if (entry.key != key || entry.text.empty()) {
            entry = {key, disassemble()};
        }
        return entry.text;
    }

    void clear() { entries_.clear(); }

private:
    static constexpr std::size_t size = 1 << 13;

    using Key = std::array<std::uint64_t, 3>;
    struct Entry {
        Key key{};
        std::string text;
    };

    std::vector<Entry> entries_;
};

} // namespace callsim
