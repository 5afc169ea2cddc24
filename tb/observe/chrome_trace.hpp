#pragma once

#include "callsim/observe/call_stack.hpp"
#include "callsim/observe/output_file.hpp"

namespace callsim {

/// Streams the calls in Chrome's trace event format, with a cycle as a microsecond.
class ChromeTrace {
public:
    ChromeTrace(OutputFile& file, CallStack& calls, const std::string& program);

    /// Ends the frames that are still open, and the file.
    void finish(Cycles end);

private:
    void record(const CallStack::Change& change);

    OutputFile& file_;
    const CallStack& calls_;
    std::vector<std::string> names_; ///< by procedure, as JSON strings
    Cycles now_ = 0;
};

} // namespace callsim
