#pragma once

#include "callsim/boards/x86/linux/console.hpp"
#include "callsim/boards/x86/linux/free_memory.hpp"
#include "callsim/boards/x86/linux/open_file.hpp"

#include <random>
#include <set>

namespace callsim::x86::kernel {

inline constexpr Word process_id = 100;
inline constexpr Word user_id = 1000;
/// A run starts at the first second of the year 2000, and every file is of that moment.
inline constexpr Word start_of_time = 946'684'800;

inline constexpr NumberSetting write_limit{
    "linux.write_limit",
    256 << 20,
    0,
    Word{1} << 50,
    "bytes",
    "that a program may write to the console and its files together"};

/// All that Linux keeps of the one program that runs.
struct Process {
    Board& board;
    Terminal& terminal;
    GuestMemory memory{board};
    SystemCalls::Answer answer{}; ///< to the call under way, apart from its value

    Range heap{0, 0}; ///< up to the break
    FreeMemory free{memory};
    unsigned refused_requests = 0;
    Address stack_bytes = 0;

    ConsoleInput input{terminal};
    FileTable files{};
    RootFolder root{};
    std::string working_folder = "/";
    unsigned mode_mask = 022;
    std::map<std::string, Word> identities{};
    Word most_written = write_limit.initial;
    Word written = 0;

    std::map<Word, Bytes> signal_actions{};
    Word blocked_signals = 0;
    Word nanoseconds_slept = 0;
    std::mt19937_64 random{}; // NOLINT(cert-msc32-c,cert-msc51-cpp): a run must repeat
    std::set<std::string> warnings{};

    Bytes random_bytes(Word count);
    /// Throws Fault at the limit.
    void count_written(Word bytes);
    /// Each warning is given once.
    void warn(const std::string& message);
};

} // namespace callsim::x86::kernel
