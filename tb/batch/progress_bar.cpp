#include "callsim/batch/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace callsim::batch {

ProgressBar::ProgressBar(std::size_t total)
    : total_{total}, is_watched_{isatty(STDERR_FILENO) != 0} {}

ProgressBar::~ProgressBar() {
    if (is_watched_) {
        std::fputs("\033[K", stderr);
    }
}

void ProgressBar::show(std::size_t done) {
    constexpr std::size_t width = 40;
    const auto now = std::chrono::steady_clock::now();
    if (is_watched_ && total_ != 0 && now >= next_) {
        next_ = now + std::chrono::milliseconds{100};
        fmt::print(stderr, "[{:<{}}] {} of {}\r", std::string(done * width / total_, '#'), width,
                   done, total_);
    }
}

} // namespace callsim::batch
