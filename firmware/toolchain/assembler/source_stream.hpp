#pragma once

#include "callsim/toolchain/assembler/source_files.hpp"

#include <memory>

namespace callsim::assembler {

using Body = std::vector<SourceLine>;

/// Stored lines to be read again: a macro call or a repeat block.
struct Expansion {
    std::shared_ptr<const Body> body;
    std::size_t rounds = 1;
    /// Puts the arguments of a round into a line; empty if there are none.
    std::function<std::string(std::string_view line, std::size_t round)> substitute{};
    /// Set for a macro call, whose code counts as the caller's line.
    std::optional<std::size_t> argument_count{};
    std::size_t condition_depth = 0;
    /// Where in the body to begin, after a branch in a macro.
    std::size_t first_line = 0;
};

/// The lines of one pass: the main file, with whatever is included or expanded on the way.
/// Throws FatalError past any limit.
class SourceStream {
public:
    /// The start of a line in a file.
    struct Bookmark {
        std::string_view unread;
        Place place;
    };

    /// Starts at file 0.
    explicit SourceStream(SourceFiles& files);

    /// Moves to the next line; false at the end of the program.
    bool advance();
    /// The same, but false at the end of the file or the expansion that is being read.
    bool advance_within();
    [[nodiscard]] const SourceLine& line() const { return line_; }
    /// The line that advance_within() would read from a file.
    [[nodiscard]] std::optional<std::string_view> peek() const;
    /// Makes messages refer to an earlier line.
    void point_at(Place place) { line_.place = place; }

    /// Of the line in hand, which must come straight from a file.
    [[nodiscard]] Bookmark bookmark() const { return bookmark_; }
    /// Makes it the next line, if it is of the file that is being read.
    bool return_to(const Bookmark& bookmark);

    /// The path is relative to the file that names it.
    void include(const std::filesystem::path& path, std::size_t column);
    [[nodiscard]] bool can_include(const std::filesystem::path& path);
    void expand(Expansion expansion);
    /// Counts text that a statement makes against the limit on expansion.
    void charge(std::size_t bytes);

    /// Of the innermost macro call.
    [[nodiscard]] std::optional<std::size_t> argument_count() const;
    /// Leaves the innermost expansion, if there is one, and returns its condition_depth.
    std::optional<std::size_t> leave_expansion();
    void stop() { frames_.clear(); }

private:
    struct Frame {
        std::optional<Place> call;
        // A file:
        std::string_view unread{};
        Place place{};
        // An expansion, if it has a body:
        Expansion expansion{};
        std::size_t round = 0;
        std::size_t next = 0;
    };

    std::filesystem::path beside_line(const std::filesystem::path& path);
    void push(Frame frame);
    bool read_file_line(Frame& frame);
    bool read_expanded_line(Frame& frame);

    SourceFiles& files_;
    std::vector<Frame> frames_;
    SourceLine line_;
    Bookmark bookmark_;
    std::size_t added_lines_ = 0;
    std::size_t added_bytes_ = 0;
};

} // namespace callsim::assembler
