#include "callsim/observe/conveyor.hpp"

#include "callsim/toolchain/support/interrupts_held.hpp"

#include <utility>

namespace callsim {

Conveyor::~Conveyor() {
    drain();
    if (thread_.joinable()) {
        {
            const std::lock_guard lock{mutex_};
            is_closing_ = true;
        }
        has_work_.notify_one();
        thread_.join();
    }
}

void Conveyor::send() {
    if (!thread_.joinable()) {
        // Ctrl-C must reach the first thread, which may be waiting for a key.
        const InterruptsHeld held;
        thread_ = std::thread{&Conveyor::work, this};
    }
    std::unique_lock lock{mutex_};
    has_room_.wait(lock, [this] { return queue_.size() < most_batches; });
    queue_.push_back(std::exchange(batch_, {}));
    if (!spare_.empty()) {
        batch_ = std::move(spare_.back());
        spare_.pop_back();
    }
    lock.unlock();
    has_work_.notify_one();
}

void Conveyor::work() {
    std::unique_lock lock{mutex_};
    while (true) {
        has_work_.wait(lock, [this] { return !queue_.empty() || is_closing_; });
        if (queue_.empty()) {
            return;
        }
        Records& batch = queue_.front();
        lock.unlock();
        consume(batch);
        lock.lock();
        spare_.push_back(std::move(batch));
        queue_.pop_front();
        // A wake-up is dear, so the other thread gets room for several batches at once.
        if (queue_.size() <= most_batches / 2) {
            has_room_.notify_one();
        }
    }
}

void Conveyor::consume(Records& batch) noexcept {
    try {
        if (!failure_ && batch.size() != 0) {
            consumer_(batch.read());
        }
    } catch (...) {
        failure_ = std::current_exception();
    }
    batch.clear();
}

void Conveyor::drain() noexcept {
    std::unique_lock lock{mutex_};
    has_room_.wait(lock, [this] { return queue_.empty(); });
    lock.unlock();
    consume(batch_);
}

void Conveyor::check() const {
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

} // namespace callsim
