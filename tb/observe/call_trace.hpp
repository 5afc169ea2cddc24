#pragma once

#include "callsim/observe/call_stack.hpp"
#include "callsim/observe/output_file.hpp"

namespace callsim {

/// Writes "call NAME N" and "ret" lines, for `callsim spill`. N is the procedure's declared need,
/// or else the number of registers that it writes anywhere in the run, and at least 1. That is
/// known only at the end, so the events wait in a temporary file.
class CallTrace {
public:
    /// With a region, only the calls of the procedure at that address and those inside them.
    CallTrace(OutputFile& file, Processor& processor, CallStack& calls,
              std::optional<Address> region = {});

    /// Writes the trace, with a return for each frame that is still open.
    void finish();

private:
    static constexpr CallStack::Index return_event = ~CallStack::Index{0};

    void record(const CallStack::Change& change);
    void note_written_registers();

    OutputFile& file_;
    Processor& processor_;
    const CallStack& calls_;
    std::optional<ProcedureSpan> region_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> events_;
    std::vector<CallStack::Index> open_;
    std::unordered_map<CallStack::Index, std::uint64_t> written_;
};

} // namespace callsim
