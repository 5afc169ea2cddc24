#pragma once

#include "callsim/regstack/config.hpp"

namespace callsim::regstack {

/// The pipelined unit reads the registers that the cycle before has named. This holds their
/// numbers; for the plain unit it does nothing.
class ReadStage {
public:
    explicit ReadStage(Design design) : is_present_{design == Design::pipelined} {}

    [[nodiscard]] bool is_present() const { return is_present_; }
    [[nodiscard]] unsigned number_b() const { return b_; }

    /// A cycle's inputs, with the numbers of the registers that it reads.
    [[nodiscard]] Inputs as_read(Inputs inputs) const {
        if (is_present_) {
            inputs.a.number = a_;
            inputs.b.number = b_;
        }
        return inputs;
    }

    /// Whether an edge with these inputs would change nothing.
    [[nodiscard]] bool is_settled(const Inputs& inputs) const {
        return !is_present_ || (a_ == inputs.a.number && b_ == inputs.b.number);
    }

    void clock(const Inputs& inputs) {
        a_ = inputs.a.number;
        b_ = inputs.b.number;
    }

private:
    bool is_present_;
    unsigned a_ = 0;
    unsigned b_ = 0;
};

} // namespace callsim::regstack
