#include "callsim/verify/coverage.hpp"

namespace callsim::verify {

using namespace regstack;

namespace {

struct Moment {
    const Inputs& inputs;
    const Status& status;
    Refusal refusal;
    unsigned registers;
    unsigned bottom;

    [[nodiscard]] bool takes(Op op) const {
        return status.ready && refusal == Refusal::none && inputs.command.op == op;
    }
    [[nodiscard]] bool spills() const { return status.moving == Direction::spill; }
    [[nodiscard]] bool fills() const { return status.moving == Direction::fill; }
    [[nodiscard]] bool ends_move() const {
        return status.moving != Direction::none && (inputs.mem_ready || !status.mem_valid);
    }
    [[nodiscard]] bool waits_for_memory() const { return status.mem_valid && !inputs.mem_ready; }
};

struct Point {
    const char* name;
    bool (*is_hit)(const Moment&);
};

template <Refusal Reason>
bool refuses(const Moment& at) {
    return at.refusal == Reason;
}

using At = const Moment&;

// clang-format off
constexpr Point points[] = {
    {"wrap-around: a push", [](At at) {
         return at.takes(Op::push) && at.inputs.command.pops == 0 && at.status.resident > 0 &&
                at.bottom + at.status.resident == at.registers; }},
    {"wrap-around: a spill", [](At at) {
         return at.spills() && at.ends_move() && at.bottom + 1 == at.registers; }},
    {"wrap-around: a fill", [](At at) { return at.fills() && at.ends_move() && at.bottom == 0; }},
    {"full: every register", [](At at) { return at.status.resident == at.registers; }},
    {"full: the spill area", [](At at) {
         return at.status.stored > 0 && at.status.stored == at.inputs.capacity; }},
    {"empty: every register", [](At at) { return at.status.resident == 0 && at.status.stored > 0; }},
    {"empty: the whole stack, by a pop", [](At at) {
         return at.takes(Op::pop) && at.status.stored == 0 && at.status.resident > 0 &&
                at.inputs.command.pops == at.status.resident; }},
    {"stall: memory waits during a spill", [](At at) {
         return !at.status.ready && at.spills() && at.waits_for_memory(); }},
    {"stall: memory waits during a fill", [](At at) {
         return !at.status.ready && at.fills() && at.waits_for_memory(); }},
    {"stall: a command is ignored", [](At at) {
         return !at.status.ready && at.inputs.command.op != Op::none; }},
    {"background spill: a return", [](At at) { return at.spills() && at.takes(Op::ret); }},
    {"background spill: a return wants the word", [](At at) {
         return at.spills() && at.takes(Op::ret) &&
                at.inputs.command.window.live >= at.status.resident; }},
    {"background spill: a flush", [](At at) { return at.spills() && at.takes(Op::flush); }},
    {"background fill: a call wants the register", [](At at) {
         const Window window = at.inputs.command.window;
         return at.fills() && at.takes(Op::call) &&
                at.status.resident - window.live + window.need >= at.registers; }},
    {"background fill: a flush", [](At at) { return at.fills() && at.takes(Op::flush); }},
    {"background fill: ends with a push", [](At at) {
         return at.fills() && at.ends_move() && at.takes(Op::push); }},
    {"an unchanged word is not stored", [](At at) { return at.spills() && !at.status.mem_valid; }},
    {"an unwind drops stored words", [](At at) {
         return at.takes(Op::unwind) && at.inputs.command.amount > at.status.resident; }},
    {"an adopt forgets resident words", [](At at) {
         return at.takes(Op::adopt) && at.status.resident > 0; }},
    {"refusal: bad register", refuses<Refusal::bad_register>},
    {"refusal: underflow", refuses<Refusal::underflow>},
    {"refusal: overflow", refuses<Refusal::overflow>},
    {"refusal: need too large", refuses<Refusal::need_too_large>},
    {"refusal: area exhausted", refuses<Refusal::area_exhausted>},
    {"refusal: engine busy", refuses<Refusal::engine_busy>},
};
// clang-format on

} // namespace

FunctionalCoverage::FunctionalCoverage() : hits_(std::size(points)) {}

void FunctionalCoverage::begin_session(unsigned registers) {
    registers_ = registers;
    bottom_ = 0;
}

void FunctionalCoverage::sample(const Inputs& inputs, const cosim::Outputs& outputs) {
    const Moment moment{inputs, outputs.status, outputs.answer.refusal, registers_, bottom_};
    for (std::size_t point = 0; point < hits_.size(); ++point) {
        hits_[point] += points[point].is_hit(moment) ? 1 : 0;
    }
    if (moment.ends_move()) {
        bottom_ = (bottom_ + (moment.spills() ? 1 : registers_ - 1)) % registers_;
    }
}

Counts FunctionalCoverage::counts() const {
    Counts named;
    for (std::size_t point = 0; point < hits_.size(); ++point) {
        named[points[point].name] = hits_[point];
    }
    return named;
}

} // namespace callsim::verify
