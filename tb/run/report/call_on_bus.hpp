#pragma once

#include "callsim/bus/initiator.hpp"
#include "callsim/run/simulation.hpp"

#include <nlohmann/json.hpp>

#include <deque>

namespace callsim::report {

/// Finds the first call that calls nothing else and is short enough to draw, or else the start of
/// a longer one. It keeps what `--trace` and `--bus-trace` have of it.
class CallOnBus {
public:
    /// Make it before the run starts.
    explicit CallOnBus(Simulation& simulation);

    /// Tell it of the program's own calls and returns.
    void note_step(const ControlEvent& event);

    /// Call with the kernel paused. Once the search is over, the run goes on at full speed.
    void keep_up();

    /// Call when the run has ended.
    nlohmann::ordered_json json();

private:
    struct Row {
        Cycles start;
        Cycles end;
        Address pc;
        std::string text;
    };

    void note_instruction(const Retirement& done);
    void note_transfer(const Transfer& transfer);
    void forget_all_but_the_latest();
    void take_call();

    Simulation& simulation_;
    std::deque<Row> rows_;
    std::deque<Transfer> transfers_;
    Cycles whole_from_ = 0;                ///< earlier transfers were dropped
    std::optional<std::string> procedure_; ///< of the call under way
    Cycles return_ = never;
    unsigned rows_to_wait_ = 0; ///< for the last transfers, once the call has ended or is too long
    std::uint64_t searched_ = 0;
    bool is_over_ = false;
    bool is_listening_ = true;
    nlohmann::ordered_json call_;
};

} // namespace callsim::report
