#include "callsim/cpu/pdp11/microcode.hpp"
#include "callsim/cpu/pdp11/user_microcode.hpp"

#include <set>

namespace callsim::pdp11 {
namespace {

/// What the bus interface is in the middle of, between two steps.
struct BusState {
    /// Each asks more of the steps that follow than the one before it.
    enum class Write { none, wants_data, wants_read_then_data };
    enum class Opcode { not_asked_for, on_its_way, dropped };

    Write write = Write::none;
    Opcode opcode = Opcode::not_asked_for;
    bool has_ended = false;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
    auto operator<=>(const BusState&) const = default;

    /// Takes a step; returns why it cannot, if so.
    const char* take(const micro::Step& step) {
        using micro::Kind;
        if (step.needs_data() && write == Write::wants_read_then_data) {
            write = Write::wants_data;
        }
        switch (step.kind) {
        case Kind::pause:
        case Kind::alu:
        case Kind::test:
        case Kind::bus_reset:
            return nullptr;
        case Kind::output:
            return std::exchange(write, Write::none) == Write::wants_read_then_data
                       ? R"(the write cannot start before the read has ended; use "data" first)"
                       : nullptr;
        default:
            return write != Write::none
                       ? R"(an earlier write still holds the bus; give it its data with "out <-")"
                       : start(step.kind);
        }
    }

private:
    const char* start(micro::Kind kind) {
        using micro::Kind;
        const Opcode before = opcode;
        opcode = before == Opcode::not_asked_for ? before : Opcode::dropped;
        has_ended = kind == Kind::fetch || kind == Kind::end || kind == Kind::poll;
        write = kind == Kind::write    ? Write::wants_data
                : kind == Kind::modify ? Write::wants_read_then_data
                                       : Write::none;
        if (kind == Kind::end && before != Opcode::on_its_way) {
            return R"("end" needs a prefetch as the last bus cycle before it; or end with "fetch")";
        }
        if ((kind == Kind::prefetch || kind == Kind::poll) && before != Opcode::not_asked_for) {
            return R"(after a prefetch, an instruction ends with "end" or "fetch")";
        }
        opcode = kind == Kind::prefetch ? Opcode::on_its_way : opcode;
        return nullptr;
    }
};

/// These follow a destination's routine, which may have asked for a write.
BusState state_before(const micro::Routine* routine) {
    if (routine == &micro::update || routine == &micro::swab_memory) {
        return {BusState::Write::wants_read_then_data};
    }
    return {routine == &micro::store ? BusState::Write::wants_data : BusState::Write::none};
}

BusState state_after(const micro::Routine* routine) {
    if (routine == nullptr) {
        return {.has_ended = true};
    }
    BusState state = state_before(routine);
    for (unsigned index = 0; index < routine->size; ++index) {
        state.take(routine->steps[index]);
    }
    return state;
}

const char* objection_to_exit(const BusState& state, const BusState& expected) {
    if (state.has_ended != expected.has_ended) {
        return state.has_ended
                   ? "other routines follow this one, so it cannot end the instruction"
                   : R"(the instruction never ends; its last step is "fetch [pc]; pc <- pc + 2")";
    }
    if (!state.has_ended && state.opcode != BusState::Opcode::not_asked_for) {
        return "only the routine that ends an instruction can prefetch";
    }
    return state.write > expected.write
               ? "this routine leaves a write that the routines after it do not finish"
               : nullptr;
}

} // namespace

void check_paths(std::span<const UserStep> steps, const microcode::Routine& written,
                 const micro::Routine* replaced) {
    const BusState expected = state_after(replaced);
    std::set<std::pair<std::size_t, BusState>> seen;
    std::vector<std::pair<std::size_t, BusState>> pending{{0, state_before(replaced)}};
    std::vector<bool> is_reached(steps.size());
    while (!pending.empty()) {
        auto [index, state] = pending.back();
        pending.pop_back();
        if (!seen.emplace(index, state).second) {
            continue;
        }
        is_reached[index] = true;
        const UserStep& step = steps[index];
        const char* objection = state.take(step.step);
        const bool goes_on = !state.has_ended && step.jump != UserStep::Jump::always;
        if (objection == nullptr && state.has_ended && step.jump != UserStep::Jump::none) {
            objection = "this step ends the instruction, so it cannot go to another";
        }
        if (objection == nullptr && (state.has_ended || (goes_on && index + 1 == steps.size()))) {
            objection = objection_to_exit(state, expected);
        }
        if (objection != nullptr) {
            throw microcode::Error{written.steps[index].line, objection};
        }
        if (step.jump != UserStep::Jump::none) {
            pending.emplace_back(step.target, state);
        }
        if (goes_on && index + 1 < steps.size()) {
            pending.emplace_back(index + 1, state);
        }
    }
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (!is_reached[index]) {
            throw microcode::Error{written.steps[index].line, "no path reaches this step"};
        }
    }
}

} // namespace callsim::pdp11
