#pragma once

#include "callsim/boards/board.hpp"
#include "callsim/toolchain/image/image.hpp"

#include <map>
#include <unordered_map>
#include <unordered_set>

namespace callsim {

class RunSplit;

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

    /// Every cycle of the run so far is in one of these.
    struct Split {
        std::array<Cycles, phase_names.size()> phases{};
        Cycles checks = 0;
        Cycles body = 0;
        Cycles library = 0;
    };

    /// The refill causes are the machine's; without them a wait for code stays where it falls.
    CallCosts(Board& board, const Image& image,
              std::span<const std::string_view> refill_causes = {});
    ~CallCosts();

    [[nodiscard]] const Totals& totals() const { return totals_; }
    [[nodiscard]] Split split() const;

    /// Whether a compiler has said which instructions make up the calls.
    static bool has_phases(const Image& image);

private:
    /// An instruction that a note is about.
    struct Site {
        std::vector<std::uint64_t*> counts{};
        bool switches_stack = false;
    };

    void read_note(const Image::Note& note);
    Site& add_site(Address address);
    void retire(const Execution& done);
    void follow_stack(bool has_switched);

    Board& board_;
    std::unique_ptr<RunSplit> split_;
    Totals totals_;
    std::unordered_map<Address, Site> sites_;
    std::array<bool, 1 << 16> may_be_site_{}; ///< by the low bits of its address
    std::unordered_set<Address> own_procedures_;

    bool has_called_ = false;
    bool has_switched_ = false;
    std::optional<std::uint64_t> extent_;
    std::int64_t used_ = 0; ///< by all stacks together, since the first call
    std::int64_t least_used_ = 0;
    std::int64_t most_used_ = 0;
};

} // namespace callsim
