#include "callsim/toolchain/assembler/source_stream.hpp"

#include "callsim/toolchain/assembler/diagnostics.hpp"
#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::assembler {

SourceStream::SourceStream(SourceFiles& files) : files_{files} {
    push({.call = std::nullopt, .unread = files.text(0)});
}

bool SourceStream::advance() {
    while (!frames_.empty() && !advance_within()) {
        frames_.pop_back();
    }
    return !frames_.empty();
}

bool SourceStream::advance_within() {
    Frame& frame = frames_.back();
    if (!(frame.expansion.body ? read_expanded_line(frame) : read_file_line(frame))) {
        return false;
    }
    line_.call = frame.call;
    line_.is_expanded = frame.expansion.body != nullptr;
    if (line_.text.size() > limits::line_bytes) {
        throw FatalError{
            fmt::format("the line is longer than the limit of {} bytes", limits::line_bytes)};
    }
    if (frames_.size() > 1) {
        ++added_lines_;
        charge(line_.text.size());
    }
    return true;
}

std::optional<std::string_view> SourceStream::peek() const {
    std::string_view unread = frames_.back().unread;
    return unread.empty() ? std::nullopt : std::optional{take_line(unread)};
}

bool SourceStream::return_to(const Bookmark& bookmark) {
    Frame& frame = frames_.back();
    if (frame.expansion.body || frame.place.file != bookmark.place.file) {
        return false;
    }
    charge(std::max(bookmark.unread.size(), frame.unread.size()) - frame.unread.size());
    frame.unread = bookmark.unread;
    frame.place = bookmark.place;
    return true;
}

std::filesystem::path SourceStream::beside_line(const std::filesystem::path& path) {
    const std::filesystem::path parent = files_.names().at(line_.place.file);
    std::filesystem::path full = (parent.parent_path() / path).lexically_normal();
    charge(full.native().size() * 8); // working with paths is far slower than scanning text
    return full;
}

bool SourceStream::can_include(const std::filesystem::path& path) {
    try {
        files_.open(beside_line(path));
        return true;
    } catch (const InputError&) {
        return false;
    }
}

void SourceStream::include(const std::filesystem::path& path, std::size_t column) {
    const std::filesystem::path full = beside_line(path);
    try {
        const std::uint32_t file = files_.open(full);
        push({.call = line_.call, .unread = files_.text(file), .place = {file, 0}});
    } catch (const InputError& error) {
        std::string reason = error.what();
        constexpr std::string_view tag = " error:";
        if (const std::size_t at = reason.find(tag); at != std::string::npos) {
            reason.erase(at, tag.size());
        }
        throw FatalError{"cannot include " + reason, column};
    }
}

void SourceStream::expand(Expansion expansion) {
    if (expansion.rounds > 0 && !expansion.body->empty()) {
        const bool is_outermost_call = expansion.argument_count && !line_.call;
        const std::size_t first_line = expansion.first_line;
        push({.call = is_outermost_call ? line_.place : line_.call,
              .expansion = std::move(expansion),
              .next = first_line});
    }
}

void SourceStream::charge(std::size_t bytes) {
    added_bytes_ += bytes;
    if (added_lines_ > limits::added_lines || added_bytes_ > limits::added_bytes) {
        throw FatalError{fmt::format("macros, repeat blocks and included files add more than the "
                                     "limit of {} lines or {} MiB",
                                     limits::added_lines, limits::added_bytes >> 20)};
    }
}

std::optional<std::size_t> SourceStream::argument_count() const {
    const auto call = std::find_if(frames_.rbegin(), frames_.rend(), [](const Frame& frame) {
        return frame.expansion.argument_count.has_value();
    });
    return call == frames_.rend() ? std::nullopt : call->expansion.argument_count;
}

std::optional<std::size_t> SourceStream::leave_expansion() {
    if (!frames_.back().expansion.body) {
        return std::nullopt;
    }
    const std::size_t depth = frames_.back().expansion.condition_depth;
    frames_.pop_back();
    return depth;
}

void SourceStream::push(Frame frame) {
    if (frames_.size() > limits::nesting) {
        throw FatalError{fmt::format("macros, repeat blocks and included files are nested deeper "
                                     "than the limit of {}; does one use itself without end?",
                                     limits::nesting)};
    }
    frames_.push_back(std::move(frame));
}

bool SourceStream::read_file_line(Frame& frame) {
    if (frame.unread.empty()) {
        return false;
    }
    bookmark_ = {frame.unread, frame.place};
    ++frame.place.line;
    line_.place = frame.place;
    line_.text = take_line(frame.unread);
    return true;
}

bool SourceStream::read_expanded_line(Frame& frame) {
    const Expansion& expansion = frame.expansion;
    if (frame.next == expansion.body->size()) {
        if (frame.round + 1 == expansion.rounds) {
            return false;
        }
        ++frame.round;
        frame.next = 0;
    }
    const SourceLine& stored = (*expansion.body)[frame.next++];
    line_.place = stored.place;
    if (expansion.substitute) {
        charge(stored.text.size());
        line_.text = expansion.substitute(stored.text, frame.round);
    } else {
        line_.text = stored.text;
    }
    return true;
}

} // namespace callsim::assembler
