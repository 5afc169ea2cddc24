#pragma once

#include "callsim/cpu/samson/segment.hpp"
#include "callsim/sim/counter.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/reset_state.hpp"

#include <string>

namespace callsim::samson {

/// The registers of the procedure stack, which grows upwards in the running segment.
class FrameUnit : public sc_core::sc_module {
public:
    Segment segment;
    Word fp = 0; ///< the running procedure's frame
    Word sp = 0; ///< the first free line

    Counter calls{"calls"};
    Counter saved_words{"saved_words"}; ///< by calls that save everything

    FrameUnit(const sc_core::sc_module_name& name, const Segment& first)
        : sc_module{name}, segment{first}, first_base_{first.base} {}

    /// The segment that the machine starts in; the heap ends there.
    [[nodiscard]] Word first_base() const { return first_base_; }

    /// Takes whole lines from the top, and returns the first. Throws Fault if there is no room.
    Word allocate(std::uint64_t bytes) {
        const std::uint64_t top = sp + whole_lines(bytes);
        if (top > segment.frame_limit()) [[unlikely]] {
            overflow(bytes);
        }
        peak_bytes_.raise_to(top - segment.base - Segment::first_frame);
        const Word start = sp;
        sp = static_cast<Word>(top);
        return start;
    }

    /// How deep the running frame lies, for control events.
    [[nodiscard]] Word level() const { return fp - segment.base - Segment::first_frame; }

    /// What to do about a segment that is too small.
    [[nodiscard]] std::string remedy() const;

    void show(Cycles now);

private:
    [[noreturn]] void overflow(std::uint64_t bytes) const;

    Word first_base_;
    ResetState state_{segment, fp, sp};
    Counter peak_bytes_{"peak_bytes"};
    Probe segment_probe_{"segment", 32, "The base of the running process's segment"};
    Probe fp_probe_{"fp", 32, "The frame pointer"};
    Probe sp_probe_{"sp", 32, "The top of the frames in memory"};
};

} // namespace callsim::samson
