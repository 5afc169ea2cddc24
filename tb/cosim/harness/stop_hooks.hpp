#pragma once

// Verilator's run-time library is compiled with this header first, so that it calls stop_hooks.cpp
// where it would print to standard output or end the process.

#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_PRINTF callsim_rtl_printf

int callsim_rtl_printf(const char* format, ...);
