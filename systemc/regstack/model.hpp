#pragma once

#include "callsim/regstack/policy.hpp"
#include "callsim/regstack/read_stage.hpp"
#include "callsim/regstack/register_file.hpp"
#include "callsim/regstack/unit.hpp"
#include "callsim/sim/probe.hpp"

#include <deque>

namespace callsim::regstack {

/// The register file, its policy, and the control that moves the words which the policy asks for,
/// with the timing of either design.
class Model final : public Unit {
public:
    Model(const sc_core::sc_module_name& name, const Config& config);

    /// Empties the stack, and takes on the configuration's policy. The depth stays.
    void reset(const Config& config);

    void restart() override { reset(config_); }

    [[nodiscard]] Status status() const override;
    Answer answer(const Inputs& inputs, Cycles now) override;
    void clock(const Inputs& inputs, Cycles now) override;

    /// Whether a caller in a hurry may give commands straight to file() and set_window(), and clock
    /// the model only until it is at rest. A command and a word in flight never touch the same
    /// register, but in the pipelined design they may want the same write port.
    [[nodiscard]] bool allows_short_cut() const {
        return !(has_background_ && read_stage_.is_present());
    }

    [[nodiscard]] RegisterFile& file() { return file_; }

    /// Carries out a command that the file has allowed. Throws StackFault for an illegal move.
    void set_window(const Command& command, WordCount capacity);

    /// Whether a clock edge without a command would change nothing.
    [[nodiscard]] bool is_at_rest() const {
        return moving_ == Direction::none && owed_.spill + owed_.fill == 0 && !wants_idle_bus_;
    }

private:
    [[nodiscard]] View view(WordCount capacity) const;
    [[nodiscard]] bool skips_store() const;
    void check(const Move& move, const View& seen) const;
    void finish_move(Word filled);
    void start_move(const Inputs& inputs);
    void show(Cycles now);

    RegisterFile file_;
    Config config_;
    std::unique_ptr<Policy> policy_;
    std::string description_;
    bool skip_unchanged_ = false;
    bool has_background_ = false;

    Direction moving_ = Direction::none;
    Move owed_;               ///< words that the processor waits for, and that have not started
    bool is_awaited_ = false; ///< the word in flight is one of those
    bool ready_ = true;
    bool wants_idle_bus_ = false;
    bool window_is_new_ = false;

    ReadStage read_stage_{Design::plain};
    bool fill_waits_ = false; ///< for the pipelined unit's write port

    Probe top_probe_{"top", 8, "The top's place in the ring"};
    Probe bottom_probe_{"bottom", 8, "The oldest resident word's place in the ring"};
    Probe live_probe_{"live", 9, "The running procedure's words"};
    Probe need_probe_{"need", 9, "The most that it may have"};
    Probe resident_probe_{"resident", 9, "The words in registers"};
    Probe stored_probe_{"stored", 32, "The words in memory"};
    Probe engine_probe_{"engine", Probe::text,
                        "What the spill engine does: idle, spill, fill or skip"};
    std::deque<Probe> register_probes_;
};

} // namespace callsim::regstack
