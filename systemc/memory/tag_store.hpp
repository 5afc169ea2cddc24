#pragma once

#include "callsim/bus/direct_cache.hpp"

#include <random>
#include <span>
#include <vector>

namespace callsim {

/// The lines of a set-associative cache, and the choice of which to give up.
class TagStore {
public:
    enum class Replacement { lru, fifo, random };

    struct Shape {
        Address size = 0;
        unsigned line = 16;
        unsigned ways = 2;
        Replacement replacement = Replacement::lru;
        std::uint32_t seed = 1;

        /// Why no cache can have this shape; empty if one can.
        [[nodiscard]] std::string flaw() const;
    };

    using Line = CacheLine;

    explicit TagStore(const Shape& shape);

    [[nodiscard]] unsigned line_size() const { return shape_.line; }
    [[nodiscard]] Address line_address(Address address) const {
        return address & ~Address{shape_.line - 1};
    }

    /// Takes a line's address. Null if it is not there.
    Line* find(Address address) {
        for (Line& line : set_of(address)) {
            if (line.address == address) {
                return &line;
            }
        }
        return nullptr;
    }

    void note_use(Line& line) {
        if (shape_.replacement == Replacement::lru) {
            line.stamp = ++stamps_;
        }
    }

    /// What note_use() counts with; null if it does nothing.
    [[nodiscard]] std::uint64_t* use_stamps() {
        return shape_.replacement == Replacement::lru ? &stamps_ : nullptr;
    }
    [[nodiscard]] std::span<Line> lines() { return lines_; }

    /// The line that an address is to replace: an empty one if there is any.
    Line& victim_for(Address address);
    void note_fill(Line& line, Address address) { line = {address, ++stamps_}; }

    std::span<unsigned char> data_of(const Line& line) {
        return {&bytes_[static_cast<std::size_t>(&line - lines_.data()) << line_bits_],
                shape_.line};
    }

private:
    std::span<Line> set_of(Address address) {
        return {&lines_[(address >> line_bits_ & set_mask_) * shape_.ways], shape_.ways};
    }

    Shape shape_;
    int line_bits_;
    Address set_mask_;
    std::vector<Line> lines_;
    std::vector<unsigned char> bytes_;
    std::uint64_t stamps_ = 0;
    std::mt19937 random_;
};

} // namespace callsim
