#include "callsim/run/report/call_on_bus.hpp"

#include "callsim/run/report/steps.hpp"
#include "callsim/sim/hierarchy.hpp"

namespace callsim::report {
namespace {

constexpr std::size_t rows_before = 4;
constexpr std::size_t rows_after = 2;
constexpr std::size_t most_rows = 200;
constexpr std::size_t most_transfers = 4000;
/// A transfer is told of when it ends, which may be some instructions later.
constexpr unsigned rows_of_waiting = 16;
/// The instructions' texts slow a run many times.
constexpr std::uint64_t most_searched = 1'000'000;

} // namespace

CallOnBus::CallOnBus(Simulation& simulation) : simulation_{simulation} {
    simulation.processor().retired.listen(
        [this](const Retirement& done) { note_instruction(done); }, this);
    for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(simulation.board())) {
        tap->listen([this](const Transfer& transfer) { note_transfer(transfer); }, this);
    }
}

void CallOnBus::keep_up() {
    if (!is_over_ || !std::exchange(is_listening_, false)) {
        return;
    }
    simulation_.processor().retired.forget(this);
    for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(simulation_.board())) {
        tap->forget(this);
    }
    call_wake_hooks(simulation_.board());
}

void CallOnBus::note_step(const ControlEvent& event) {
    if (is_over_ || rows_to_wait_ != 0) {
        return;
    }
    if (event.kind == ControlEvent::Kind::ret && procedure_) {
        return_ = event.cycle;
        rows_to_wait_ = rows_of_waiting;
        return;
    }
    procedure_.reset();
    if (event.kind == ControlEvent::Kind::call) {
        const CallStack& calls = simulation_.calls();
        procedure_ = brief_name(calls.procedure(calls.running()).name);
        return_ = never;
        forget_all_but_the_latest();
    }
}

void CallOnBus::note_instruction(const Retirement& done) {
    if (is_over_ || done.start < whole_from_) {
        return;
    }
    rows_.push_back({done.start, done.end, done.pc, brief_name(std::string{done.text})});
    ++searched_;
    if (rows_to_wait_ != 0) {
        if (--rows_to_wait_ == 0) {
            take_call();
        }
    } else if (searched_ >= most_searched && !procedure_) {
        is_over_ = true;
    } else if (!procedure_) {
        forget_all_but_the_latest();
    } else if (rows_.size() == most_rows || searched_ >= most_searched) {
        rows_to_wait_ = rows_of_waiting;
    }
}

void CallOnBus::note_transfer(const Transfer& transfer) {
    if (is_over_) {
        return;
    }
    transfers_.push_back(transfer);
    if (transfers_.size() > most_transfers) {
        whole_from_ = transfer.start + transfer.length;
        rows_.clear();
        transfers_.clear();
        procedure_.reset();
        rows_to_wait_ = 0;
    }
}

void CallOnBus::forget_all_but_the_latest() {
    while (rows_.size() > rows_before) {
        rows_.pop_front();
    }
    while (!rows_.empty() && !transfers_.empty() &&
           transfers_.front().start < rows_.front().start) {
        transfers_.pop_front();
    }
}

void CallOnBus::take_call() {
    const std::optional<std::string> procedure = std::exchange(procedure_, std::nullopt);
    const bool is_whole = return_ != never;
    if (!procedure || rows_.empty() || (!is_whole && !call_.is_null())) {
        return;
    }
    const auto within = static_cast<std::size_t>(
        std::ranges::count_if(rows_, [this](const Row& row) { return row.start < return_; }));
    const std::size_t count = std::min(rows_.size(), is_whole ? within + rows_after : most_rows);
    const Radix radix = simulation_.program().machine->radix;
    call_ = {{"procedure", *procedure},
             {"is_whole", is_whole},
             {"instructions", nlohmann::ordered_json::array()},
             {"transfers", nlohmann::ordered_json::array()}};
    for (std::size_t index = 0; index < count; ++index) {
        const Row& row = rows_[index];
        call_["instructions"].push_back({row.start, row.end, radix(row.pc), row.text});
    }
    for (const Transfer& transfer : transfers_) {
        if (transfer.start >= rows_.front().start && transfer.start < rows_[count - 1].end) {
            call_["transfers"].push_back({transfer.start, transfer.start + transfer.length,
                                          transfer.initiator, name_of(transfer.kind),
                                          radix(transfer.address), radix(transfer.data)});
        }
    }
    is_over_ = is_whole;
}

nlohmann::ordered_json CallOnBus::json() {
    take_call();
    return call_.is_null() ? nlohmann::ordered_json{{"searched", searched_}} : call_;
}

} // namespace callsim::report
