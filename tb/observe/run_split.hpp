#pragma once

#include "callsim/observe/call_costs.hpp"

namespace callsim {

/// Gives each cycle of a run to one part: a phase of a call, the checks, the body or the library.
/// It does work only where the processor passes from the code of one part to that of another.
class RunSplit {
public:
    using Part = std::size_t; ///< a phase's index, or one of these three
    static constexpr Part checks = CallCosts::phase_names.size();
    static constexpr Part body = checks + 1;
    static constexpr Part library = body + 1;
    using Parts = std::array<Cycles, library + 1>;

    RunSplit(const Processor& cpu, const Image& image,
             std::span<const std::string_view> refill_causes);

    /// Returns whether a stretch of code has been left, and so charged.
    bool retire(const Execution& done) {
        end_refill();
        const bool has_left = done.next < stretch_->start || done.next >= stretch_->end;
        if (has_left) {
            leave(done);
        }
        return has_left;
    }

    /// What the processor waits for from here on is no longer the code at a jump's target.
    void end_refill() {
        if (jumper_) {
            charge_refill();
        }
    }

    /// Without the stretch that is running.
    [[nodiscard]] const Parts& charged() const { return parts_; }
    /// These sum to the processor's cycles, wherever it has stopped.
    [[nodiscard]] Parts closed() const;

private:
    /// Addresses whose code all belongs to one part.
    struct Stretch {
        Address start;
        Address end;
        std::optional<Part> part; ///< none where no note says, as for a MARK: the part goes on
    };

    static std::vector<Stretch> stretches_of(const Image& image);
    void enter(Address address);
    void leave(const Execution& done);
    void charge_refill();

    const Processor& cpu_;
    std::vector<Stretch> stretches_; ///< in order, and with no gap
    std::vector<std::size_t> refill_causes_;
    std::vector<std::pair<std::size_t, Part>> phases_of_causes_;

    Parts parts_{};
    const Stretch* stretch_ = nullptr;
    Part part_ = body;
    Part last_part_ = body;
    Cycles charged_until_ = 0;
    Timeline::Account account_{}; ///< when the stretch was entered
    std::optional<Part> jumper_;  ///< whose jump entered it, until the refill is over
};

} // namespace callsim
