#pragma once

#include "callsim/sim/units.hpp"

#include <systemc>

#include <memory>
#include <string_view>

namespace callsim {

/// Receives the changes of probes, each known by the number it was connected with.
class ProbeSink {
public:
    virtual ~ProbeSink() = default;
    virtual void set(unsigned probe, Cycles now, std::uint64_t value) = 0;
    virtual void set(unsigned probe, Cycles now, std::string_view text) = 0;
    virtual void schedule(unsigned probe, Cycles later, std::uint64_t value) = 0;
    virtual void schedule(unsigned probe, Cycles later, std::string_view text) = 0;
};

/// A value that shows in waves, under the path of the module that it is a member of.
///
/// set() states the present: over all probes its cycles never go backwards. What is already known
/// of the future, such as the end of a transfer, goes through schedule().
class Probe : public sc_core::sc_object {
public:
    /// The width of a probe that shows a string.
    static constexpr unsigned text = 0;

    Probe(const char* name, unsigned width) : sc_object{name}, width_{width} {}

    [[nodiscard]] unsigned width() const { return width_; }
    [[nodiscard]] bool is_on() const { return is_on_; }

    /// Call before the simulation starts.
    void connect(ProbeSink& sink, unsigned number) {
        sink_ = &sink;
        number_ = number;
        is_on_ = true;
    }
    /// Gives it a second sink, which it keeps; with none it is only turned on.
    void trace(std::shared_ptr<ProbeSink> tracer) {
        tracer_ = std::move(tracer);
        is_on_ = true;
    }
    [[nodiscard]] ProbeSink* tracer() const { return tracer_.get(); }

    template <typename Value>
    void set(Cycles now, const Value& value) {
        if (is_on()) {
            tell_now(now, value);
        }
    }

    template <typename Value>
    void schedule(Cycles later, const Value& value) {
        if (is_on()) {
            tell_later(later, value);
        }
    }

private:
    void tell_now(Cycles now, std::uint64_t value);
    void tell_now(Cycles now, std::string_view value);
    void tell_later(Cycles later, std::uint64_t value);
    void tell_later(Cycles later, std::string_view value);
    template <typename Tell>
    void tell_sinks(const Tell& tell);

    bool is_on_ = false;
    ProbeSink* sink_ = nullptr;
    std::shared_ptr<ProbeSink> tracer_;
    unsigned number_ = 0;
    unsigned width_;
};

} // namespace callsim
