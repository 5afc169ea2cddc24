#include "callsim/verify/coverage.hpp"

#include <bit>

namespace callsim::verify {

using namespace regstack;

namespace {

struct Moment {
    const Inputs& inputs;
    const Status& status;
    Refusal refusal;
    unsigned registers;
    unsigned places; ///< in the circular file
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
    [[nodiscard]] bool puts() const { return takes(Op::push) || takes(Op::write); }
    [[nodiscard]] bool ends_fill() const { return fills() && ends_move(); }

    /// Whether the next cycle's read is of the word that this one pushes or writes.
    [[nodiscard]] bool feeds(const Moment& next, const ReadPort& port) const {
        const Command& command = inputs.command;
        return next.status.ready && next.refusal == Refusal::none && port.enabled && puts() &&
               (takes(Op::push) ? port.number == 0 : port.number + command.pops == command.number);
    }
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
                at.bottom + at.status.resident == at.places; }},
    {"wrap-around: a spill", [](At at) {
         return at.spills() && at.ends_move() && at.bottom + 1 == at.places; }},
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

/// These take two cycles in a row.
constexpr std::pair<const char*, bool (*)(At, At)> pipeline_points[] = {
    {"pipeline: port a reads a pushed word", [](At last, At at) {
         return last.takes(Op::push) && last.feeds(at, at.inputs.a); }},
    {"pipeline: port b reads a written word", [](At last, At at) {
         return last.takes(Op::write) && last.feeds(at, at.inputs.b); }},
    {"pipeline: a read of the word just filled", [](At last, At at) {
         return last.ends_fill() && at.status.ready && at.refusal == Refusal::none &&
                at.inputs.a.enabled && at.inputs.a.number + 1 == at.status.resident; }},
    {"pipeline: a spill of the word just filled", [](At last, At at) {
         return last.ends_fill() && at.spills(); }},
    {"pipeline: a filled word waits two cycles", [](At last, At at) {
         return last.ends_fill() && last.puts() && at.puts(); }},
    {"pipeline: a return wants the waiting word", [](At last, At at) {
         return last.ends_fill() && last.puts() && at.takes(Op::ret) &&
                at.inputs.command.window.live == at.status.resident; }},
    {"pipeline: a pause after a refusal", [](At last, At at) {
         return last.refusal != Refusal::none && !at.status.ready; }},
};
// clang-format on

} // namespace

FunctionalCoverage::FunctionalCoverage() : hits_(std::size(points) + std::size(pipeline_points)) {}

void FunctionalCoverage::begin_session(unsigned registers, Design design) {
    registers_ = registers;
    bottom_ = 0;
    is_pipelined_ = design == Design::pipelined;
    lists_pipeline_ = lists_pipeline_ || is_pipelined_;
    last_inputs_ = {};
    last_outputs_ = {};
}

void FunctionalCoverage::sample(const Inputs& inputs, const cosim::Outputs& outputs) {
    const unsigned places = is_pipelined_ ? std::bit_ceil(registers_) : registers_;
    const auto moment_of = [&](const Inputs& given, const cosim::Outputs& shown) {
        const unsigned bottom = is_pipelined_ ? shown.status.stored % places : bottom_;
        return Moment{given, shown.status, shown.answer.refusal, registers_, places, bottom};
    };
    const Moment moment = moment_of(inputs, outputs);
    auto hits = hits_.begin();
    for (const Point& point : points) {
        *hits++ += point.is_hit(moment) ? 1 : 0;
    }
    if (is_pipelined_) {
        for (const auto& [name, is_hit] : pipeline_points) {
            *hits++ += is_hit(moment_of(last_inputs_, last_outputs_), moment) ? 1 : 0;
        }
        last_inputs_ = inputs;
        last_outputs_ = outputs;
    }
    if (moment.ends_move()) {
        bottom_ = (bottom_ + (moment.spills() ? 1 : registers_ - 1)) % registers_;
    }
}

Counts FunctionalCoverage::counts() const {
    Counts named;
    auto hits = hits_.begin();
    for (const Point& point : points) {
        named[point.name] = *hits++;
    }
    if (lists_pipeline_) {
        for (const auto& [name, is_hit] : pipeline_points) {
            named[name] = *hits++;
        }
    }
    return named;
}

} // namespace callsim::verify
