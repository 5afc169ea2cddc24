#include "stop_hooks.hpp"

#include "rtl_stop.hpp"

#include <cstdarg>
#include <cstdio>
#include <utility>

namespace {

/// Verilator prints an assertion's scope and message just before it stops.
std::string last_assertion;

[[noreturn]] void stop_at(const char* file, int line, const char* what, std::string detail = {}) {
    throw callsim::cosim::RtlStop{file != nullptr ? file : "", line, what, std::move(detail)};
}

} // namespace

/// Standard output belongs to the guest.
int callsim_rtl_printf(const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    std::string text(std::vsnprintf(nullptr, 0, format, arguments), '\0');
    va_end(arguments);
    va_start(arguments, format);
    std::vsnprintf(text.data(), text.size() + 1, format, arguments);
    va_end(arguments);

    const std::string mark = ": Assertion failed in ";
    const std::size_t at = text.find(mark);
    if (at != std::string::npos && (text.find("%Error") < at || text.find("%Fatal") < at)) {
        last_assertion = text.substr(at + mark.size());
        last_assertion.erase(last_assertion.find_last_not_of('\n') + 1);
    } else {
        std::fputs(text.c_str(), stderr);
    }
    return static_cast<int>(text.size());
}

// These are weak, for a program that links a Verilator of its own.

[[gnu::weak]] void vl_stop(const char* file, int line, const char* /*scope*/) {
    const char* what = last_assertion.empty() ? "the RTL called $stop" : "assertion failed";
    stop_at(file, line, what, std::exchange(last_assertion, {}));
}

[[gnu::weak]] void vl_finish(const char* file, int line, const char* /*scope*/) {
    stop_at(file, line, "the RTL called $finish");
}

[[gnu::weak]] void vl_fatal(const char* file, int line, const char* /*scope*/, const char* why) {
    stop_at(file, line, "Verilator stopped", why);
}
