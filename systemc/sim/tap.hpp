#pragma once

#include <systemc>

#include <functional>
#include <vector>

namespace callsim {

/// A stream of events that traces and profiles can listen to. Listeners connect before the
/// simulation starts, and take no simulated time.
template <typename Event>
class Tap : public sc_core::sc_object {
public:
    explicit Tap(const char* name) : sc_object{name} {}

    void listen(std::function<void(const Event&)> listener) {
        listeners_.push_back(std::move(listener));
    }

    [[nodiscard]] bool is_on() const { return !listeners_.empty(); }

    /// Inline, so that the event is not even made while nobody listens.
    [[gnu::always_inline]] void emit(const Event& event) const {
        if (is_on()) {
            tell(event);
        }
    }

private:
    void tell(const Event& event) const {
        for (const auto& listener : listeners_) {
            listener(event);
        }
    }

    std::vector<std::function<void(const Event&)>> listeners_;
};

} // namespace callsim
