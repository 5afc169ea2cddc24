#pragma once

#include "callsim/toolchain/s360/statement.hpp"
#include "callsim/toolchain/s360/usings.hpp"

#include <map>

namespace callsim::s360::bal {

using Bytes = std::vector<std::uint8_t>;

/// The state of one pass: sections, bases and the literal pool.
class Context {
public:
    /// A BALR that loads another address than the "USING *" before it named.
    struct EarlyUsing {
        unsigned number;
        std::int64_t error;
        assembler::Place place;
    };

    assembler::Pass& pass;
    Usings usings;
    std::optional<EarlyUsing> early_using;
    std::string section_name;
    /// The length attribute of "*".
    unsigned statement_length = 1;

    explicit Context(assembler::Pass& of_pass) : pass{of_pass} {}

    [[nodiscard]] Value location() const;
    [[nodiscard]] bool has_begun() const { return first_section_.has_value(); }
    /// Begins or resumes a section. `start` fixes its address.
    void enter_control_section(const std::string& name, std::optional<std::uint64_t> start = {});
    void enter_dummy_section(const std::string& name);
    /// ORG: within the section, or to its highest location so far. False if it lies outside.
    bool move_to(std::optional<Value> target);

    void align(unsigned boundary);
    void reserve(std::uint64_t bytes);
    void emit(std::span<const std::uint8_t> bytes);

    /// An empty name defines nothing.
    void define(const std::string& name, const Value& value, std::int64_t length, char type = 'U',
                std::int64_t scale = 0);
    Value value_of(const std::string& name, std::size_t column);
    Value length_of(const std::string& name, std::size_t column);
    /// U for a name that has none, or is not defined.
    char type_of(const std::string& name);
    std::int64_t scale_of(const std::string& name);

    /// Adds a literal to the next pool, and returns where that put it in the pass before.
    Value add_literal(std::string_view text, Bytes bytes);
    void place_literals();
    /// The last pool goes at the end of the first section, which is also the default entry.
    void finish();

    /// Gives the warning, unless the register has been set right meanwhile.
    void settle_early_using(std::optional<unsigned> changed_register);

private:
    struct Extent {
        std::int64_t start = 0;
        std::int64_t highest = 0;
        std::int64_t dummy_location = 0;
    };
    struct Literal {
        std::string key;
        std::string text;
        Bytes bytes;
        assembler::Place place;
    };

    /// Dummy sections are numbered apart from the core's, which places only real ones.
    static constexpr assembler::SectionId first_dummy = 1U << 30;

    void begin_section(const std::string& name, assembler::SectionId id);
    void note_highest();

    std::optional<assembler::SectionId> first_section_;
    std::optional<assembler::SectionId> dummy_;
    std::map<std::string, assembler::SectionId> dummies_;
    std::map<assembler::SectionId, Extent> extents_;
    std::uint64_t emitted_ = 0;

    std::vector<Literal> literals_;
    std::unordered_set<std::string> literal_keys_;
    unsigned pools_ = 0;
};

// Each returns false for an operation that is not of its kind.
bool assemble_instruction(Context& context, const Statement& statement);
bool assemble_directive(Context& context, const Statement& statement);
bool expand_system_macro(Context& context, const Statement& statement);

/// Says what an unknown operation would need.
std::string explain_unknown(const std::string& operation);

} // namespace callsim::s360::bal
