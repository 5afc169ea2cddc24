#include "callsim/regstack/policy.hpp"
#include "callsim/sim/settings.hpp"

namespace callsim::regstack {
namespace {

/// Every procedure starts from a clean slate.
class Flush : public Policy {
    Move on_call(const View& view) override { return {.spill = view.spillable()}; }
};

/// Register jostling: a call saves what is in its way, and its return puts that back.
class Restore : public Policy {
    Move on_return(const View& view, unsigned saved) override {
        return {view.excess(), std::clamp(saved, view.lack(), view.fillable())};
    }
};

/// Spills only when about to overflow, and fills only when about to run dry.
class Lazy : public Policy {};

/// As lazy, in whole blocks as far as the words and the room allow.
class Block : public Policy {
public:
    explicit Block(const Tuning& tuning) : size_{tuning.block} {
        if (size_ == 0) {
            throw SettingError{"a block has at least one word"};
        }
    }

private:
    Move on_call(const View& view) override {
        return {std::min(round_up(view.excess()), view.spillable()),
                std::min(round_up(view.lack()), view.fillable())};
    }
    Move on_return(const View& view, unsigned /*saved*/) override { return on_call(view); }

    [[nodiscard]] unsigned round_up(unsigned words) const {
        return (words + size_ - 1) / size_ * size_;
    }

    unsigned size_;
};

/// As lazy, and uses the idle bus to keep the claimed registers between two watermarks.
class Background : public Policy {
public:
    explicit Background(const Tuning& tuning)
        : low_{tuning.low_watermark}, high_{tuning.high_watermark} {
        if (low_ > high_) {
            throw SettingError{"the low watermark lies above the high watermark"};
        }
    }

private:
    [[nodiscard]] bool works_in_background() const override { return true; }

    Direction on_idle_bus(const View& view) override {
        if (view.claimed() > high_ && view.spillable() > 0) {
            return Direction::spill;
        }
        return view.claimed() < low_ && view.fillable() > 0 ? Direction::fill : Direction::none;
    }

    unsigned low_;
    unsigned high_;
};

} // namespace

std::vector<NamedPolicy> standard_policies() {
    return {
        {"flush", [](const Tuning&) { return std::make_unique<Flush>(); }},
        {"restore", [](const Tuning&) { return std::make_unique<Restore>(); }},
        {"lazy", [](const Tuning&) { return std::make_unique<Lazy>(); }},
        {"block", [](const Tuning& tuning) { return std::make_unique<Block>(tuning); }},
        {"background", [](const Tuning& tuning) { return std::make_unique<Background>(tuning); }},
    };
}

} // namespace callsim::regstack
