#include "callsim/verify/regstack_bench.hpp"

#include "callsim/sim/kernel.hpp"
#include "callsim/sim/run_ahead.hpp"

#include <fmt/format.h>

namespace callsim::verify {
namespace {

constexpr Cycles session_cycles = 1000;

std::string lane_name(const cosim::Variant& variant) {
    return fmt::format("{}depth{}{}{}",
                       variant.design == regstack::Design::plain ? "" : "pipelined_", variant.depth,
                       variant.counts_lines ? "_covered" : "", variant.is_lean ? "_lean" : "");
}

} // namespace

RegstackBench::Lane::Lane(const sc_core::sc_module_name& name, const cosim::Variant& build)
    : sc_module{name}, variant{build},
      shell{"shell", build.depth, build.width, timebase, build.design}, rtl{"rtl", build} {
    regstack::bind_pins(shell, wires);
}

RegstackBench::RegstackBench(const sc_core::sc_module_name& name, std::uint64_t seed,
                             const std::vector<cosim::Variant>& variants, Timing timing)
    : sc_module{name}, timing_{timing}, stimulus_{seed} {
    for (const cosim::Variant& variant : variants) {
        lanes_.emplace_back(lane_name(variant).c_str(), variant);
    }
    SC_THREAD(drive);
}

void RegstackBench::run(Cycles cycles, const std::function<bool()>& goes_on) {
    while (now_ < cycles && !failure_ && goes_on()) {
        run_kernel_until(timebase.at(now_ + std::min(cycles - now_, longest_run_ahead)));
    }
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void RegstackBench::drive() {
    try {
        for (std::size_t session = 0;; ++session) {
            run_session(lanes_[session % lanes_.size()]);
        }
    } catch (const CheckFailure& failure) {
        failure_ = std::make_exception_ptr(CheckFailure{
            fmt::format("the {} and the plain stack differ in cycle {}: {}",
                        timing_ == Timing::its_own ? "RTL" : "model", now_, failure.what())});
    } catch (const std::runtime_error&) {
        failure_ = std::current_exception();
    }
}

void RegstackBench::run_session(Lane& lane) {
    const regstack::Config config = stimulus_.begin_session(lane.variant);
    coverage_.begin_session(config.registers, config.design);
    lane.on_both([&](cosim::Wires& wires) { wires.configure(config); });
    cycle(lane, {.capacity = stimulus_.capacity()}, true);

    PlainStack plain{config.registers, timing_};
    regstack::ReadStage read_stage{config.design};
    for (Cycles left = session_cycles; left != 0; --left) {
        next_cycle(lane);
        check_cycle(lane, plain, read_stage);
    }
    next_cycle(lane);
}

void RegstackBench::check_cycle(Lane& lane, PlainStack& plain, regstack::ReadStage& read_stage) {
    const bool follows_rtl = timing_ == Timing::its_own;
    const regstack::Inputs inputs =
        stimulus_.next(plain, (follows_rtl ? lane.rtl.wires : lane.wires).status());
    const auto [model, rtl] = cycle(lane, inputs, false);
    lane.rtl.check_assertions(now_);
    const regstack::Inputs as_read = read_stage.as_read(inputs);
    read_stage.clock(inputs);
    plain.follow(as_read, follows_rtl ? rtl : model);
    if (!follows_rtl) {
        cosim::Comparison{lane, now_}.check(inputs, model, rtl);
    }
    coverage_.sample(as_read, follows_rtl ? rtl : model);
}

void RegstackBench::next_cycle(const Lane& lane) {
    wait(timebase.at(now_ + 1) - sc_core::sc_time_stamp());
    lane.rtl.check_assertions(now_);
    ++now_;
}

std::pair<cosim::Outputs, cosim::Outputs>
RegstackBench::cycle(Lane& lane, const regstack::Inputs& inputs, bool resets) {
    lane.on_both([&](cosim::Wires& wires) {
        wires.clk_i.write(false);
        wires.rst_ni.write(!resets);
        wires.drive(inputs);
    });
    wait(sc_core::sc_time::from_value(timebase.duration(1).value() / 2));
    lane.rtl.show(now_);
    lane.on_both([](cosim::Wires& wires) { wires.clk_i.write(true); });
    return {{lane.wires.status(), lane.wires.answer()},
            {lane.rtl.wires.status(), lane.rtl.wires.answer()}};
}

} // namespace callsim::verify
