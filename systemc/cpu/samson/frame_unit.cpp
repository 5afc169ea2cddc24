#include "callsim/cpu/samson/frame_unit.hpp"

#include "callsim/cpu/samson/fault.hpp"

#include <fmt/format.h>

namespace callsim::samson {

std::string FrameUnit::remedy() const {
    return segment.base == first_base_
               ? "raise memory.size"
               : fmt::format("give the segment at {:08X} more than {} bytes", segment.base,
                             segment.size);
}

void FrameUnit::overflow(std::uint64_t bytes) const {
    throw Fault{fmt::format("frame stack overflow: {} more bytes do not fit in its {}; {}", bytes,
                            segment.frame_limit() - segment.base, remedy())};
}

void FrameUnit::show(Cycles now) {
    segment_probe_.set(now, segment.base);
    fp_probe_.set(now, fp);
    sp_probe_.set(now, sp);
}

} // namespace callsim::samson
