// Two things that AddressSanitizer needs, to give no false reports with SystemC 2.3.4's threads.

#include "callsim/sim/address_sanitizer.hpp"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define CALLSIM_ADDRESS_SANITIZER
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(CALLSIM_ADDRESS_SANITIZER)

#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <utility>

/// A thread's stack is unmapped with its frames still poisoned, and the next kernel's thread would
/// inherit the poison.
extern "C" int munmap(void* start, size_t bytes) noexcept {
    __asan_unpoison_memory_region(start, bytes);
    return static_cast<int>(syscall(SYS_munmap, start, bytes));
}

/// SystemC declares the main stack empty when it switches back to it, so that no later exception
/// would clear its poison.
void callsim::restore_sanitizer_stack() {
    static thread_local const auto stack = [] {
        std::pair<void*, size_t> bounds{};
        pthread_attr_t attributes;
        pthread_getattr_np(pthread_self(), &attributes);
        pthread_attr_getstack(&attributes, &bounds.first, &bounds.second);
        pthread_attr_destroy(&attributes);
        return bounds;
    }();
    const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    if (frame - reinterpret_cast<std::uintptr_t>(stack.first) >= stack.second) {
        return;
    }
    void* frames = nullptr;
    __sanitizer_start_switch_fiber(&frames, stack.first, stack.second);
    __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
}

#else

void callsim::restore_sanitizer_stack() {}

#endif
