// The system calls for clocks. All of them read the simulation's.

#include "callsim/boards/x86/linux/process.hpp"

#include <ctime>

namespace callsim::x86::kernel {
namespace {

constexpr Word billion = 1'000'000'000;

Word nanoseconds_run(const Process& p) {
    const Processor& cpu = p.board.processor();
    return static_cast<Word>(__uint128_t{cpu.cycles()} * cpu.timebase().period() / 1000);
}

Word nanoseconds_on(const Process& p, int clock) {
    require(clock <= CLOCK_TAI, EINVAL);
    if (clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID) {
        return nanoseconds_run(p);
    }
    const bool is_calendar =
        clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    return nanoseconds_run(p) + p.nanoseconds_slept + (is_calendar ? start_of_time * billion : 0);
}

Result get_time(Process& p, const Call& call) {
    const Word now = nanoseconds_on(p, call.integer(0));
    p.memory.offer(call[1], {{call.slot, now / billion}, {call.slot, now % billion}});
    return 0;
}

Result get_resolution(Process& p, const Call& call) {
    const Word cycle = (p.board.processor().timebase().period() + 999) / 1000;
    p.memory.offer(call[1], {{call.slot}, {call.slot, cycle}});
    return 0;
}

Result get_time_of_day(Process& p, const Call& call) {
    const Word now = nanoseconds_on(p, CLOCK_REALTIME);
    p.memory.offer(call[0], {{call.slot, now / billion}, {call.slot, now % billion / 1000}});
    p.memory.offer(call[1], {{8}});
    return 0;
}

Result get_seconds(Process& p, const Call& call) {
    const Word now = nanoseconds_on(p, CLOCK_REALTIME) / billion;
    p.memory.offer(call[0], {{call.slot, now}});
    return static_cast<Result>(now);
}

Result get_ticks(Process& p, const Call& call) {
    constexpr Word tick = billion / 100;
    p.memory.offer(call[0], {{call.slot, nanoseconds_run(p) / tick}, {3 * call.slot}});
    return static_cast<Result>(nanoseconds_on(p, CLOCK_MONOTONIC) / tick);
}

Result get_usage(Process& p, const Call& call) {
    const Word used = call.integer(0) < 0 ? 0 : nanoseconds_run(p); // there are no children
    p.memory.offer(
        call[1],
        {{call.slot, used / billion}, {call.slot, used % billion / 1000}, {16 * call.slot}});
    return 0;
}

/// The clocks move on, and no cycle passes.
Result sleep_on_clock(Process& p, const Call& call) {
    const Word nanoseconds = p.memory.number(call[2] + call.slot, 4);
    require(nanoseconds < billion, EINVAL);
    const Word time = p.memory.number(call[2], call.slot) * billion + nanoseconds;
    const Word since = (call[1] & TIMER_ABSTIME) != 0 ? nanoseconds_on(p, call.integer(0)) : 0;
    p.nanoseconds_slept += time - std::min(time, since);
    return 0;
}

/// The 32-bit form of a call that has times of 64 bits.
template <Result (*Serve)(Process&, const Call&)>
Result with_wide_time(Process& p, const Call& call) {
    return Serve(p, {8, call.arguments});
}

} // namespace

std::span<const Service> time_services() {
    constexpr Word none = Service::none;
    // clang-format off
    static constexpr Service services[] = {
        {265, 228, get_time},       {403, none, with_wide_time<get_time>},
        {266, 229, get_resolution}, {406, none, with_wide_time<get_resolution>},
        {267, 230, sleep_on_clock}, {407, none, with_wide_time<sleep_on_clock>},
        {78, 96, get_time_of_day},  {13, 201, get_seconds}, {43, 100, get_ticks}, {77, 98, get_usage},
        /* nanosleep */ {162, 35, [](Process& p, const Call& c) { return sleep_on_clock(p, {c.slot, {0, 0, c[0]}}); }},
    };
    // clang-format on
    return services;
}

} // namespace callsim::x86::kernel
