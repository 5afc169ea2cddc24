#pragma once

#include "callsim/ledger/ledger.hpp"
#include "callsim/observe/call_stack.hpp"

#include <map>

namespace callsim {

/// A line of an image's source. Code that has none is at line 0 of file 0.
struct SourcePlace {
    std::uint32_t file = 0;
    std::uint32_t line = 0;

    bool operator==(const SourcePlace&) const = default;
    bool operator<(const SourcePlace& other) const {
        return std::tie(file, line) < std::tie(other.file, other.line);
    }
};

/// Splits a processor's account among source lines, and among the calls that they make. It looks at
/// every instruction, which slows the run.
class LineProfile {
public:
    /// A line, while a procedure is the running one.
    using Site = std::pair<CallStack::Index, SourcePlace>;
    /// A site, and the procedure that it calls.
    using Arc = std::pair<Site, CallStack::Index>;

    /// Cycles count only while the callee is not active already, so recursion counts once.
    struct Calls {
        std::uint64_t count = 0;
        Cycles cycles = 0;
        std::array<std::int64_t, Timeline::max_causes> causes{}; ///< blurred at a call's two ends
    };

    /// The call stack must listen to the processor already.
    LineProfile(Processor& processor, CallStack& calls, const Image& image);

    // Both leave out what took no cycles, and sum to the processor's account cause by cause.
    [[nodiscard]] std::map<Site, Timeline::Account> sites() const;
    [[nodiscard]] std::map<SourcePlace, Timeline::Account> lines() const;

    [[nodiscard]] std::map<Arc, Calls> arcs() const;
    [[nodiscard]] SourcePlace place_of(Address address) const;

private:
    /// A procedure's frames on the running stack, and the call that made the outermost.
    struct Activation {
        std::size_t frames = 0;
        std::optional<Arc> arc{};
        Cycles since = 0;
        Timeline::Account before{};

        void add_to(std::map<Arc, Calls>& arcs, Cycles end, const Timeline::Account& after) const;
    };

    void charge(Address address, Cycles end);
    void follow(const CallStack::Change& change);

    const Processor& processor_;
    std::vector<Image::Line> ranges_; ///< in order of address
    Ledger ledger_;
    std::map<Site, Ledger::Owner> owners_;
    CallStack::Index running_;
    std::map<Arc, Calls> arcs_;
    std::vector<Activation> activations_; ///< by procedure
    std::size_t frames_ = 0;
};

} // namespace callsim
