#pragma once

#include "callsim/toolchain/pascal/compiler.hpp"
#include "callsim/toolchain/pascal/ir.hpp"

#include <map>
#include <utility>

namespace callsim::pascal {

/// The part of a call that an instruction belongs to, or else what sets it apart from the body.
enum class Phase : std::uint8_t { none, arguments, linkage, saving, frame, outer, checks, library };

/// The text for the assembler, and where each line of it came from. The assembler's table of
/// lines then gives the addresses.
class Assembly {
public:
    /// Gives a member a value for as long as it lives.
    template <typename T>
    class [[nodiscard]] Scope {
    public:
        Scope(T& member, T value) : member_{member}, outer_{std::exchange(member, value)} {}
        ~Scope() { member_ = outer_; }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        T& member_;
        T outer_;
    };

    Assembly(const Program& program, const Syntax& syntax, const Layout& layout = {})
        : program_{program}, syntax_{syntax}, layout_{layout} {}

    static std::string name_of(const Procedure& procedure);
    static std::string name_of(const Variable& global);
    static std::string name_of(Label label);

    /// Each gives the index of its line.
    std::size_t line(std::string text);
    std::size_t instruction(std::string_view mnemonic, std::string_view operands = {},
                            std::string_view remark = {});
    std::size_t label(std::string_view name);
    void comment(std::string_view text);
    /// Lines of data; `format` is fmt's for one byte.
    void bytes(std::string_view directive, std::string_view data, std::string_view format = "{}");
    /// Adds a file of firmware/runtime/pascal. Its line "@note KIND TEXT" is a note about the next.
    void include(std::string_view name);

    [[nodiscard]] std::size_t size() const { return rows_.size(); }
    /// The lines of code and data.
    [[nodiscard]] std::int64_t statements() const;
    /// Of a jump's short form on one line and its long form from there to `end`, keeps one.
    void choose(bool is_short, std::size_t line, std::size_t end);

    /// Takes back the lines from an index on, which are all of one procedure.
    void rewind(std::size_t index, const Procedure& procedure);

    void begin_procedure(const Procedure& procedure);
    void end_procedure();
    /// Later lines come from here. Shows the source line, unless it has just been shown.
    void source(Position at);
    [[nodiscard]] Position position() const { return at_; }
    [[nodiscard]] Phase current_phase() const { return phase_; }
    /// The run-time library's code, and the calls of it, get the phase `library` instead.
    Scope<Phase> phase(Phase phase) { return {phase_, phase}; }
    Scope<bool> library_call(bool is_one) { return {is_library_call_, is_one}; }

    /// Where no instruction can run, leaves a random gap and then aligns to at most `most` bytes.
    /// Both follow the layout; `key` tells the gaps apart.
    void pad_code(std::uint64_t key, std::int64_t most);
    /// The bytes to leave free before a global, or at the start of an area; a multiple of 8.
    enum class Area : std::uint8_t { data, heap, stack };
    [[nodiscard]] std::int64_t gap_before(Area area, const Target& target) const;
    [[nodiscard]] std::int64_t gap_before(const Variable& global) const;
    /// The sum of those.
    [[nodiscard]] std::int64_t data_gaps(const Target& target) const;

    /// A note about the next line.
    void note(std::string kind, std::string text);
    /// The next line ends the run, and this is why.
    void failure(Failure failure) { note("failure", std::string{message_of(failure)}); }
    /// A part of the running procedure's frame.
    void slot(std::string name, std::int64_t offset, std::int64_t bytes);
    void slot(const Variable& variable) { slot(variable, variable.bytes); }
    void slot(const Variable& variable, std::int64_t bytes);

    [[nodiscard]] std::string text();
    /// Turns the image's lines and symbols into the program's, and adds the notes.
    void annotate(Image& image) const;

private:
    struct Row {
        std::string text;
        Position at;
        Phase phase;
        const Procedure* procedure;
    };

    /// The rows of one procedure, which stay together when the procedures are shuffled.
    struct Block {
        std::size_t start;
        std::size_t end;
        std::uint64_t rank;
    };

    // layout.cpp
    [[nodiscard]] std::uint64_t rank_of(const Procedure& procedure) const;
    [[nodiscard]] std::vector<std::size_t> order_of_rows() const;

    [[nodiscard]] std::string printable(std::string text) const;
    void rename_symbols(Image& image) const;

    const Program& program_;
    Syntax syntax_;
    Layout layout_;
    std::vector<Block> blocks_;
    std::vector<Row> rows_;
    std::vector<std::size_t> written_; ///< the row of each line of the text
    std::multimap<std::size_t, Image::Note> notes_;
    std::multimap<const Procedure*, Image::Note> slots_;
    const Procedure* procedure_ = nullptr;
    Position at_;
    Phase phase_ = Phase::none;
    bool is_library_call_ = false;
};

/// A file of firmware/runtime/pascal.
std::string_view runtime_file(std::string_view name);

} // namespace callsim::pascal
