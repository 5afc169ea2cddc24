#pragma once

#include "callsim/sim/units.hpp"

#include <systemc>

#include <functional>
#include <memory>
#include <string_view>

namespace callsim {

/// A value of which some bits may be unknown; those are 0 in `value`.
struct Bits {
    std::uint64_t value = 0;
    std::uint64_t unknown = 0;

    bool operator==(const Bits&) const = default;
};

/// Receives the changes of probes, each known by the number it was connected with.
class ProbeSink {
public:
    virtual ~ProbeSink() = default;
    virtual void set(unsigned probe, Cycles now, std::uint64_t value) = 0;
    virtual void set(unsigned probe, Cycles now, std::string_view text) = 0;
    virtual void schedule(unsigned probe, Cycles later, std::uint64_t value) = 0;
    virtual void schedule(unsigned probe, Cycles later, std::string_view text) = 0;
    /// By default, the last value stays until some bit is known again.
    virtual void schedule_bits(unsigned probe, Cycles later, Bits bits);

protected:
    /// A sink may keep here the cycle of the latest set(). For the rest of that cycle, it is then
    /// spared the numbers that only repeat a probe's last.
    Cycles spares_repeats_in_ = never;

private:
    friend class Probe;
};

/// A value that shows in waves, under the path of the module that it is a member of.
///
/// set() states the present: over all probes its cycles never go backwards. What is already known
/// of the future, such as the end of a transfer, goes through schedule(). Of two values for one
/// cycle, the one that was given last holds.
class Probe : public sc_core::sc_object {
public:
    /// The width of a probe that shows a string.
    static constexpr unsigned text = 0;

    /// For schedule(), and to start with.
    static constexpr Bits unknown{0, ~std::uint64_t{0}};

    /// The description is for `callsim signals`, and must last as long as the probe.
    Probe(const char* name, unsigned width, std::string_view description = {}, Bits first = {})
        : sc_object{name}, width_{width}, description_{description}, first_{first} {}

    [[nodiscard]] unsigned width() const { return width_; }
    [[nodiscard]] std::string_view description() const { return description_; }
    [[nodiscard]] bool is_on() const { return is_on_; }

    /// On the way to a window of cycles, a probe is on but asleep. It still passes on what it is
    /// given, but its unit may spare the work of keeping it up to date. See WakeHook.
    [[nodiscard]] bool is_awake() const { return is_on_ && !is_asleep_; }

    /// Call before the simulation starts.
    void connect(ProbeSink& sink, unsigned number);
    /// Gives it a second sink, which it keeps; with none it is only turned on.
    void set_tracer(std::shared_ptr<ProbeSink> tracer) {
        tracer_ = std::move(tracer);
        sparing_ = nullptr;
        is_on_ = true;
    }
    [[nodiscard]] ProbeSink* tracer() const { return tracer_.get(); }

    template <typename Value>
    void set(Cycles now, const Value& value) {
        if (!is_on()) {
            return;
        }
        if constexpr (std::is_convertible_v<Value, std::uint64_t>) {
            if (is_repeat(now, value)) {
                return;
            }
        }
        tell_now(now, value);
    }

    template <typename Value>
    void schedule(Cycles later, const Value& value) {
        if (is_on()) {
            tell_later(later, value);
        }
    }

private:
    friend void set_probes_asleep(const sc_core::sc_object& root, bool are_asleep);

    [[nodiscard]] bool is_repeat(Cycles now, std::uint64_t value) const {
        return value == last_ && sparing_ != nullptr && sparing_->spares_repeats_in_ == now;
    }
    void tell_now(Cycles now, std::uint64_t value);
    void tell_now(Cycles now, std::string_view value);
    void tell_later(Cycles later, std::uint64_t value);
    void tell_later(Cycles later, std::string_view value);
    void tell_later(Cycles later, Bits bits);
    template <typename Tell>
    void tell_sinks(const Tell& tell);
    template <typename Tell>
    void tell_sinks_of_future(const Tell& tell);

    bool is_on_ = false;
    bool is_asleep_ = false;
    bool is_scheduled_ = false; ///< so its last set() may no longer hold
    std::uint64_t last_ = 0;
    const ProbeSink* sparing_ = nullptr; ///< the only sink, while it is known to hold last_
    ProbeSink* sink_ = nullptr;
    std::shared_ptr<ProbeSink> tracer_;
    unsigned number_ = 0;
    unsigned width_;
    std::string_view description_;
    Bits first_;
};

/// Tells a unit that probes have woken or gone to sleep, so that it need not ask in every cycle. As
/// a member of a module it is found without being registered, like a counter.
class WakeHook : public sc_core::sc_object {
public:
    explicit WakeHook(std::function<void()> action)
        : sc_object{sc_core::sc_gen_unique_name("wake_hook")}, action_{std::move(action)} {}

    void call() const { action_(); }

private:
    std::function<void()> action_;
};

/// For all the probes below a module, with the kernel paused. After they wake, it takes a few
/// instructions until all of them are up to date.
void set_probes_asleep(const sc_core::sc_object& root, bool are_asleep);

/// Has the units below a module look again at who watches them. Call with the kernel paused.
void call_wake_hooks(const sc_core::sc_object& root);

/// A unit keeps its probes up to date together, and asks only one of them whether it is on. So
/// whoever connects only some calls this, for a module that holds their units.
void turn_probes_on(const sc_core::sc_object& root);

} // namespace callsim
