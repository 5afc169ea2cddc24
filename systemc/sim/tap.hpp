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

    /// The owner is any address by which to forget the listener.
    void listen(std::function<void(const Event&)> listener, const void* owner = nullptr) {
        listeners_.push_back({std::move(listener), owner});
    }

    /// Call with the kernel paused, and then call_wake_hooks(), so that the units spare the work.
    void forget(const void* owner) {
        std::erase_if(listeners_, [owner](const Listener& each) { return each.owner == owner; });
    }

    [[nodiscard]] bool is_on() const { return !listeners_.empty(); }

    /// Inline and with a copy, so that the event is not even made while nobody listens.
    [[gnu::always_inline]] void emit(const Event& event) const {
        if (is_on()) {
            tell(Event{event});
        }
    }

private:
    struct Listener {
        std::function<void(const Event&)> hear;
        const void* owner;
    };

    void tell(const Event& event) const {
        for (const Listener& listener : listeners_) {
            listener.hear(event);
        }
    }

    std::vector<Listener> listeners_;
};

} // namespace callsim
