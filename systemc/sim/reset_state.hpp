#pragma once

#include <systemc>

#include <functional>
#include <tuple>

namespace callsim {

/// The members of a unit that a reset puts back to what they held when its processor first started.
/// As a member of a module it is found without being registered, like a counter.
class ResetState : public sc_core::sc_object {
public:
    template <typename... State>
    explicit ResetState(State&... state)
        : sc_object{sc_core::sc_gen_unique_name("reset_state")}, save_{[this, &state...] {
              restore_ = [&state..., saved = std::tuple{state...}] { std::tie(state...) = saved; };
          }} {}
    ResetState(const ResetState&) = delete;
    ResetState& operator=(const ResetState&) = delete;

    /// Only the first call saves.
    void save() {
        if (!restore_) {
            save_();
        }
    }
    void restore() {
        if (restore_) {
            restore_();
        }
    }

private:
    std::function<void()> save_;
    std::function<void()> restore_;
};

} // namespace callsim
