// The system calls about the process itself, and those that one process cannot have.

#include "callsim/boards/x86/linux/process.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <csignal>
#include <cstring>

namespace callsim::x86::kernel {
namespace {

template <Result Value>
Result always(Process& /*p*/, const Call& /*call*/) {
    return Value;
}

Result exit_program(Process& p, const Call& call) {
    p.answer.kind = SystemCalls::Answer::Kind::exit;
    return call.integer(0) & 0xFF;
}

Result set_segment_base(Process& p, const Call& call) {
    enum { set_gs = 0x1001, set_fs };
    require(call.slot == 8 && (call[0] == set_gs || call[0] == set_fs), EINVAL);
    p.answer.new_base = {call[0] == set_fs ? fs_base : gs_base, call[1]};
    return 0;
}

Result set_thread_area(Process& p, const Call& call) {
    const Word entry = p.memory.number(call[0], 4);
    require(entry == mask_of(4) || entry == thread_selector / 8, ESRCH);
    p.memory.offer(call[0], {{4, thread_selector / 8}});
    p.answer.new_base = {thread_descriptor, p.memory.number(call[0] + 4, 4)};
    return 0;
}

Result get_names(Process& p, const Call& call) {
    constexpr std::size_t each = 65;
    Bytes names;
    for (const std::string_view name :
         {"Linux", "callsim", "6.1.0", "#1", call.slot == 8 ? "x86_64" : "i686", "(none)"}) {
        names.insert(names.end(), name.begin(), name.end());
        names.resize(names.size() + each - name.size());
    }
    p.memory.write(call[0], names);
    return 0;
}

Result get_random(Process& p, const Call& call) {
    const Bytes bytes = p.random_bytes(std::min<Word>(call[1], 1 << 20));
    p.memory.write(call[0], bytes);
    return std::ssize(bytes);
}

Result get_limit(Process& p, const Call& call) {
    const Word limit = call[0] == RLIMIT_STACK    ? p.stack_bytes
                       : call[0] == RLIMIT_NOFILE ? FileTable::most_files
                                                  : ~Word{0};
    p.memory.offer(call[1], {{call.slot, limit}, {call.slot, limit}});
    return 0;
}

Result get_or_set_limit(Process& p, const Call& call) {
    require(call[2] == 0, EPERM);
    return get_limit(p, {8, {call[1], call[3]}});
}

Result get_system_information(Process& p, const Call& call) {
    const Field memory{call.slot, p.free.find(0).value_or(0) / page_bytes};
    p.memory.offer(call[0], {{4 * call.slot},
                             memory,
                             memory,
                             {4 * call.slot},
                             {call.slot, 1},
                             {2 * call.slot},
                             {call.slot == 8 ? 8U : 12U, page_bytes}});
    return 0;
}

Result get_processors(Process& p, const Call& call) {
    require(call[1] >= call.slot, EINVAL);
    p.memory.offer(call[2], {{call.slot, 1}});
    return call.slot;
}

Result wait_or_wake(Process& p, const Call& call) {
    enum { wait, wait_for_bits = 9, operation_bits = 0x7F };
    if (const Word operation = call[1] & operation_bits;
        operation != wait && operation != wait_for_bits) {
        return 0;
    }
    require(p.memory.number(call[0], 4) == (call[2] & mask_of(4)), EAGAIN);
    require(call[3] == 0, ETIMEDOUT);
    throw Fault{"the program waits for ever at a lock: there is no other thread to free it"};
}

Result set_signal_action(Process& p, const Call& call) {
    require(call[0] >= 1 && call[0] <= 64, EINVAL);
    Bytes& action = p.signal_actions[call[0]];
    action.resize(Word{3} * call.slot + 8);
    const Bytes before =
        call[1] == 0 ? action : std::exchange(action, p.memory.read(call[1], action.size()));
    if (call[2] != 0) {
        p.memory.write(call[2], before);
    }
    return 0;
}

Result block_signals(Process& p, const Call& call) {
    const Word before = p.blocked_signals;
    if (call[1] != 0) {
        const Word given = p.memory.number(call[1], 8);
        p.blocked_signals = call.integer(0) == SIG_BLOCK     ? before | given
                            : call.integer(0) == SIG_UNBLOCK ? before & ~given
                                                             : given;
    }
    p.memory.offer(call[2], {{8, before}});
    return 0;
}

Result send_signal(Process& p, const Call& call) {
    enum : Word { by_default, ignored };
    const int signal = call.integer(1);
    require(call[0] == process_id || call[0] == 0, ESRCH);
    require(signal >= 0 && signal <= 64, EINVAL);
    Word handler = by_default;
    if (const Bytes& action = p.signal_actions[signal]; !action.empty()) {
        std::memcpy(&handler, action.data(), call.slot);
    }
    const bool is_harmless =
        signal == SIGCHLD || signal == SIGCONT || signal == SIGURG || signal == SIGWINCH;
    if (signal == 0 || handler == ignored || (handler == by_default && is_harmless)) {
        return 0;
    }
    throw Fault{
        handler != by_default
            ? fmt::format("the program raises signal {}, and handlers of signals are not run",
                          signal)
        : signal == SIGABRT ? "the program called abort(), as a failed assertion does"
                            : fmt::format("the program ended itself with signal {}", signal)};
}

Result refuse_process(Process& /*p*/, const Call& /*call*/) {
    throw Fault{"the program calls fork, but only one process is simulated; run each command by "
                "itself"};
}

Result refuse_clone(Process& p, const Call& call) {
    if ((call[0] & CLONE_THREAD) != 0) {
        throw Fault{"the program starts a thread, but only one thread is simulated"};
    }
    return refuse_process(p, call);
}

Result refuse_program(Process& /*p*/, const Call& /*call*/) {
    throw Fault{"the program calls execve, but only one program is simulated; run the other by "
                "itself"};
}

/// A C library tries a local socket for the names of users, and does well without it.
Result refuse_socket(Process& p, const Call& call) {
    if (call.integer(0) != AF_UNIX) {
        throw Fault{"the program opens a socket, but no network is simulated"};
    }
    p.warn("no sockets are simulated, so the program is refused a local one");
    return -EAFNOSUPPORT;
}

} // namespace

std::span<const Service> process_services() {
    constexpr Word none = Service::none;
    // clang-format off
    static constexpr Service services[] = {
        {1, 60, exit_program},       {252, 231, exit_program},
        {384, 158, set_segment_base}, {243, none, set_thread_area},
        {122, 63, get_names},        {355, 318, get_random},
        {191, 97, get_limit},        {340, 302, get_or_set_limit},
        {116, 99, get_system_information}, {242, 204, get_processors},
        {240, 202, wait_or_wake},    {422, none, wait_or_wake},
        {174, 13, set_signal_action}, {175, 14, block_signals},
        /* kill */ {37, 62, send_signal}, /* tkill */ {238, 200, send_signal},
        /* tgkill */ {270, 234, [](Process& p, const Call& c) { return send_signal(p, {c.slot, {c[1], c[2]}}); }},
        /* getpid */ {20, 39, always<process_id>},   /* gettid */ {224, 186, always<process_id>},
        /* getpgrp */ {65, 111, always<process_id>}, /* getppid */ {64, 110, always<1>},
        /* set_tid_address */ {258, 218, always<process_id>},
        /* getuid */ {199, 102, always<user_id>},    /* getgid */ {200, 104, always<user_id>},
        /* geteuid */ {201, 107, always<user_id>},   /* getegid */ {202, 108, always<user_id>},
        /* setuid */ {213, 105, [](Process&, const Call& c) -> Result { return c[0] == user_id ? 0 : -EPERM; }},
        /* setgid */ {214, 106, [](Process&, const Call& c) -> Result { return c[0] == user_id ? 0 : -EPERM; }},
        /* getgroups */ {205, 115, always<0>},       /* sched_yield */ {158, 24, always<0>},
        /* sigaltstack */ {186, 131, always<0>},     /* set_robust_list */ {311, 273, always<0>},
        /* wait4 */ {114, 61, always<-ECHILD>},      /* waitpid */ {7, none, always<-ECHILD>},
        // C libraries ask for these, and expect that a kernel may lack them.
        /* prctl */ {172, 157, always<-EINVAL>},     /* rseq */ {386, 334, always<-ENOSYS>},
        /* clone3 */ {435, 435, always<-ENOSYS>},
        {2, 57, refuse_process},     {190, 58, refuse_process}, {120, 56, refuse_clone},
        {11, 59, refuse_program},    {358, 322, refuse_program},
        {359, 41, refuse_socket},    {360, 53, refuse_socket},
        /* socketcall */ {102, none, [](Process& p, const Call& c) { return refuse_socket(p, {4, {p.memory.number(c[1], 4)}}); }},
    };
    // clang-format on
    return services;
}

} // namespace callsim::x86::kernel
