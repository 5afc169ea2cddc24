#pragma once

#include "callsim/run/program.hpp"
#include "callsim/sim/processor.hpp"

namespace callsim {

/// A procedure's address, from its label or from a number. Throws InputError, with a suggestion.
Address address_of(const Program& program, const std::string& procedure);

/// The same for any label; `what` says in the message what was looked for.
Address address_of(const Program& program, const std::string& label, std::string_view what);

/// Counts the entries to a procedure, up to one that a user has named as NAME or NAME:COUNT. The
/// start of the program is the first entry to its own procedure.
struct ProcedureEntry {
    std::string name;
    Address address;
    std::uint64_t wanted;
    std::uint64_t seen;

    /// Throws InputError, which names the option, for a count that is none or an unknown name.
    ProcedureEntry(const Program& program, const std::string& text, std::string_view option);

    [[nodiscard]] bool has_come() const { return seen >= wanted; }

    /// Counts an event, and says whether it is the one.
    bool comes_with(const ControlEvent& event) {
        using Kind = ControlEvent::Kind;
        return event.target == address &&
               (event.kind == Kind::call || event.kind == Kind::swap || event.is_new) &&
               ++seen == wanted;
    }
};

} // namespace callsim
