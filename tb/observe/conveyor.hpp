#pragma once

#include <condition_variable>
#include <cstring>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <string_view>
#include <thread>
#include <type_traits>
#include <vector>

namespace callsim {

/// Plain values and texts, packed one after another.
class Records {
public:
    /// Takes them out again, in the same order and as the same types.
    class Reader {
    public:
        explicit Reader(std::string_view bytes) : next_{bytes.begin()}, end_{bytes.end()} {}

        [[nodiscard]] bool is_done() const { return next_ == end_; }

        template <typename Value>
        Value take() {
            if constexpr (std::is_same_v<Value, std::string_view>) {
                const auto size = take<std::size_t>();
                next_ += size;
                return {next_ - size, size};
            } else {
                Value value;
                std::memcpy(&value, next_, sizeof value);
                next_ += sizeof value;
                return value;
            }
        }

    private:
        const char* next_;
        const char* end_;
    };

    template <typename... Values>
    [[gnu::always_inline]] void put(const Values&... values) {
        const std::size_t size = size_ + (size_of(values) + ...);
        if (size > bytes_.size()) [[unlikely]] {
            bytes_.resize(2 * size);
        }
        char* place = bytes_.data() + size_;
        size_ = size;
        ((place = copy(values, place)), ...);
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::string_view bytes() const { return {bytes_.data(), size_}; }
    [[nodiscard]] Reader read() const { return Reader{bytes()}; }
    void clear() { size_ = 0; }

private:
    static std::size_t size_of(std::string_view text) { return sizeof text.size() + text.size(); }
    static std::size_t size_of(const auto& value) { return sizeof value; }

    static char* copy(std::string_view text, char* place) {
        place = copy(text.size(), place);
        return place + text.copy(place, text.size());
    }
    template <typename Value>
    static char* copy(const Value& value, char* place) {
        static_assert(std::is_trivially_copyable_v<Value>);
        std::memcpy(place, &value, sizeof value);
        return place + sizeof value;
    }

    std::vector<char> bytes_;
    std::size_t size_ = 0;
};

/// Carries records to a second thread, which works through them in order. The queue is bounded, so
/// whoever gets ahead of that thread waits. The thread starts with the first full batch.
class Conveyor {
public:
    using Consumer = std::function<void(Records::Reader)>;

    static constexpr std::size_t batch_bytes = 1 << 17;
    static constexpr std::size_t most_batches = 8;

    explicit Conveyor(Consumer consumer) : consumer_{std::move(consumer)} {}
    /// Works through what is left.
    ~Conveyor();
    Conveyor(const Conveyor&) = delete;
    Conveyor& operator=(const Conveyor&) = delete;

    /// The values of one call reach the consumer together.
    template <typename... Values>
    [[gnu::always_inline]] void put(const Values&... values) {
        batch_.put(values...);
        if (batch_.size() >= batch_bytes) [[unlikely]] {
            send();
        }
    }

    /// Returns once the consumer has had everything, or has thrown.
    void drain() noexcept;
    /// After drain(), throws what the consumer threw. It is given nothing after that.
    void check() const;

private:
    void send();
    void work();
    void consume(Records& batch) noexcept;

    Records batch_;
    /// The two threads' busiest members must not share a line of the host's cache.
    alignas(64) Consumer consumer_;
    std::exception_ptr failure_;

    std::mutex mutex_;
    std::condition_variable has_work_;
    std::condition_variable has_room_;
    std::deque<Records> queue_; ///< the first stays while it is consumed
    std::vector<Records> spare_;
    bool is_closing_ = false;
    std::thread thread_;
};

} // namespace callsim
