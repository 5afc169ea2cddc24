#pragma once

// What callsim and a library of Verilated RTL know of each other. The two may come from different
// compilers and Verilators, so only C's types cross.

#include <vpi_user.h>

#include <cstddef>
#include <cstdint>

namespace callsim::cosim {

/// By default, the functions of the Verilator that the caller is linked with.
struct Vpi {
    decltype(&vpi_get) get = &vpi_get;
    decltype(&vpi_get_str) get_str = &vpi_get_str;
    decltype(&vpi_get_value) get_value = &vpi_get_value;
    decltype(&vpi_handle) handle = &vpi_handle;
    decltype(&vpi_handle_by_index) handle_by_index = &vpi_handle_by_index;
    decltype(&vpi_handle_by_name) handle_by_name = &vpi_handle_by_name;
    decltype(&vpi_iterate) iterate = &vpi_iterate;
    decltype(&vpi_release_handle) release_handle = &vpi_release_handle;
    decltype(&vpi_scan) scan = &vpi_scan;
};

/// An RtlStop. Its texts last until the next one.
struct StopReport {
    const char* file;
    int line;
    const char* what;
    const char* detail;
};

struct Member {
    const char* path; ///< null after the last
    const void* place;
    std::size_t size;
};

/// The library's one symbol, `callsim_rtl`. A null report means that all went well.
struct RtlLibrary {
    const StopReport* (*create)(const char* name, void** model);
    void (*destroy)(void* model);
    /// The ports are in the order of regstack::pins_of.
    const StopReport* (*evaluate)(void* model, std::uint64_t time, std::uint64_t* ports);
    /// Also makes this the model that `vpi` sees.
    const Member* (*members)(void* model);
    void (*write_coverage)(void* model, const char* file);
    Vpi vpi;
};

} // namespace callsim::cosim
