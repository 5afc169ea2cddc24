#pragma once

#include "callsim/boards/board.hpp"
#include "callsim/toolchain/image/image.hpp"

#include <map>
#include <unordered_map>
#include <unordered_set>

namespace callsim {

/// What a program's calls cost, by the notes that its compiler left. It looks at every instruction,
/// which slows the run.
class CallCosts {
public:
    static constexpr auto phase_names =
        std::to_array<std::string_view>({"arguments", "linkage", "saving", "frame", "outer"});

    struct Totals {
        std::uint64_t calls = 0; ///< of the program's own procedures, where the notes tell them
        std::array<Cycles, phase_names.size()> phases{};
        std::uint64_t memory_traffic = 0; ///< bytes, on the processor's side of any cache
        std::uint64_t code_size = 0;      ///< bytes
        std::uint64_t peak_stack = 0;     ///< bytes
        std::map<std::string, std::uint64_t> counts{}; ///< how often each "count" note was passed
    };

    CallCosts(Board& board, const Image& image);

    [[nodiscard]] const Totals& totals() const { return totals_; }

    /// Whether a compiler has said which instructions make up the calls.
    static bool has_phases(const Image& image);

private:
    static constexpr std::size_t no_phase = phase_names.size();

    /// What is known of the instruction at an address.
    struct Site {
        std::optional<std::size_t> phase{}; ///< none outside the image, where MARK runs
        std::vector<std::uint64_t*> counts{};
        bool switches_stack = false;
    };

    void read_note(const Image::Note& note);
    Site& site_at(Address address);
    void retire(const Execution& done);
    void charge(Cycles cycles);
    void follow_stack(bool has_switched);

    Board& board_;
    const Image& image_;
    Totals totals_;
    std::map<Address, std::pair<Address, std::size_t>> phases_; ///< each range's end and phase
    std::unordered_map<Address, Site> sites_;
    std::array<std::pair<Address, const Site*>, 4096> recent_sites_{};
    std::unordered_set<Address> own_procedures_;
    std::vector<std::pair<std::size_t, std::size_t>> phases_of_causes_;
    Timeline::Account account_{};
    std::size_t phase_ = no_phase;

    bool has_called_ = false;
    bool has_switched_ = false;
    std::optional<std::uint64_t> extent_;
    std::int64_t used_ = 0; ///< by all stacks together, since the first call
    std::int64_t least_used_ = 0;
    std::int64_t most_used_ = 0;
};

} // namespace callsim
