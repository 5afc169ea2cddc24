#pragma once

#include <systemc>

#include <cstdint>

namespace callsim {

/// A statistic. As a member of a module it takes that module's path as its dotted name, and
/// reaches the statistics without being registered.
class Counter : public sc_core::sc_object {
public:
    explicit Counter(const char* name) : sc_object{name} {}

    void operator++() { ++value_; }
    void operator+=(std::uint64_t amount) { value_ += amount; }
    void raise_to(std::uint64_t value) {
        value_ = value > value_ ? value : value_;
        is_peak_ = true;
    }
    void clear() { value_ = 0; }

    [[nodiscard]] std::uint64_t value() const { return value_; }
    /// It holds the greatest of some values, so two readings cannot be subtracted.
    [[nodiscard]] bool is_peak() const { return is_peak_; }

private:
    std::uint64_t value_ = 0;
    bool is_peak_ = false;
};

} // namespace callsim
