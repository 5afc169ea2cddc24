#include "callsim/toolchain/image/flatten.hpp"

#include <algorithm>
#include <map>

namespace callsim {
namespace {

std::vector<Image::Segment> merge_segments(const std::vector<Image::Segment>& segments) {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> spans;
    for (const Image::Segment& segment : segments) {
        if (!segment.bytes.empty()) {
            spans.emplace_back(segment.address, segment.address + segment.bytes.size());
        }
    }
    std::ranges::sort(spans);
    std::vector<Image::Segment> merged;
    for (const auto& [start, end] : spans) {
        if (merged.empty() || start > merged.back().address + merged.back().bytes.size()) {
            merged.push_back({start, {}});
        }
        Image::Segment& last = merged.back();
        last.bytes.resize(std::max<std::size_t>(last.bytes.size(), end - last.address));
    }
    for (const Image::Segment& segment : segments) {
        if (!segment.bytes.empty()) {
            Image::Segment& home =
                *--std::ranges::upper_bound(merged, segment.address, {}, &Image::Segment::address);
            std::ranges::copy(segment.bytes, &home.bytes[segment.address - home.address]);
        }
    }
    return merged;
}

using LineMap = std::map<std::uint64_t, Image::Line>;

/// Cuts the line that straddles an address, and returns the first line from that address on.
LineMap::iterator split_at(LineMap& lines, std::uint64_t address) {
    const auto next = lines.lower_bound(address);
    if (next == lines.begin()) {
        return next;
    }
    Image::Line& head = std::prev(next)->second;
    const std::uint64_t kept = address - head.address;
    if (kept >= head.size) {
        return next;
    }
    const Image::Line tail{address, head.size - kept, head.file, head.number};
    head.size = kept;
    return lines.emplace_hint(next, address, tail);
}

std::vector<Image::Line> merge_lines(const std::vector<Image::Line>& lines) {
    LineMap visible;
    for (const Image::Line& line : lines) {
        if (line.size > 0) {
            const auto last = split_at(visible, line.address + line.size);
            visible.erase(split_at(visible, line.address), last);
            visible.emplace(line.address, line);
        }
    }
    std::vector<Image::Line> merged;
    for (const auto& entry : visible) {
        merged.push_back(entry.second);
    }
    return merged;
}

} // namespace

Image flatten(const Image& image) {
    Image flat = image;
    flat.segments = merge_segments(image.segments);
    flat.lines = merge_lines(image.lines);
    return flat;
}

} // namespace callsim
