#pragma once

#include "callsim/stack_bench/bench.hpp"

namespace callsim::testing {

struct Conditions {
    unsigned seed = 1;
    Cycles wait_states = 0;
    bool run_ahead = true;
    bool probes = false;
    Cycles limit = 6000;
};

/// All that can be seen of a run.
struct Record {
    Timeline::Account account;
    std::vector<std::tuple<Cycles, Cycles, std::string, Transfer::Kind, Address, std::uint64_t>>
        transfers;
    std::map<std::string, std::uint64_t> counters;

    bool operator==(const Record&) const = default;
};

/// Stands in for a processor: it computes, calls, returns, jumps out of procedures, switches
/// between two contexts and uses the bus. Throws if a word that it reads differs from a plain
/// vector's, or if two transfers overlap.
Record run_random_program(const regstack::Plan& plan, const Conditions& conditions);

} // namespace callsim::testing
