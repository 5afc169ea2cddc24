#pragma once

#include <chrono>
#include <cstddef>

namespace callsim::batch {

/// A bar on standard error, if that is a terminal. It is erased when the object goes.
class ProgressBar {
public:
    explicit ProgressBar(std::size_t total);
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(std::size_t done);

private:
    std::size_t total_;
    bool is_watched_;
    std::chrono::steady_clock::time_point next_{};
};

} // namespace callsim::batch
