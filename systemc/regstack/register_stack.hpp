#pragma once

#include "callsim/regstack/mirror.hpp"
#include "callsim/regstack/model.hpp"
#include "callsim/regstack/spill_engine.hpp"
#include "callsim/sim/counter.hpp"
#include "callsim/sim/reset_state.hpp"

#include <optional>

namespace callsim::regstack {

/// One stack as a processor sees it. Registers are numbered from the top, which is 0.
///
/// In a cycle the processor may read twice and then give one command; StackSet::spend ends the
/// cycle. Each of these throws StackFault if the unit refuses it, and then changes nothing.
class RegisterStack : public sc_core::sc_module {
public:
    /// `stirred` is set whenever the stack needs clock edges.
    RegisterStack(const sc_core::sc_module_name& name, const Config& config,
                  const UnitFactory& make_unit, RunAhead& clock, bool& stirred);

    SpillEngine engine;

    Counter spilled{"spilled"};
    Counter filled{"filled"};
    Counter spill_episodes{"spill_episodes"};
    Counter fill_episodes{"fill_episodes"};
    Counter skipped_stores{"skipped_stores"};     ///< of the spilled words
    Counter background_words{"background_words"}; ///< moved with the processor running
    Counter stall_cycles{"stall_cycles"};
    Counter peak_stored{"peak_stored"};
    Counter read_waits{"read_waits"}; ///< cycles, in the pipelined design

    /// Where the first context spills to. Call before the first command.
    void set_area(const Area& area) { inputs_.capacity = engine.set_area(area); }

    /// The pipelined design has registers 0 and 1 at hand. For another, a cycle passes first.
    Word read(unsigned number) {
        if (number < direct_reads_ && file_->has(number)) [[likely]] {
            return file_->read(number);
        }
        return read_stage_.is_present() ? read_from_ram(number) : read_at_ports(number);
    }

    /// Spares a later cycle that wait: from the next cycle until it has been read, this register is
    /// at hand in place of register 1.
    void name_ahead(unsigned number);

    void push(Word word) { operate(Op::push, 0, 0, word); }
    void pop(unsigned count = 1) { operate(Op::pop, count, 0, 0); }

    /// Pops some words and pushes one.
    void replace(unsigned pops, Word word) { operate(Op::push, pops, 0, word); }

    /// Overwrites a register, and then pops.
    void write(unsigned number, Word word, unsigned pops = 0) {
        operate(Op::write, pops, number, word);
    }

    /// Enters a procedure: `live` is the number of its arguments.
    void call(Window window);

    /// The words that the last call spilled, once its cycle has been spent. Only `restore` needs
    /// them back, and the guest's frame keeps them so that the host need not.
    [[nodiscard]] unsigned saved() const;

    /// Returns, once the callee's words are dropped: `live` is the caller's words and the result.
    void ret(Window window, unsigned saved = 0);

    /// These show the state between cycles, which a run may end in the middle of. A push, pop,
    /// write, call or return counts from when it is given, whatever runs the unit.
    [[nodiscard]] Window window() const;
    [[nodiscard]] unsigned resident() const;
    [[nodiscard]] WordCount stored() const { return status_.stored; }
    [[nodiscard]] WordCount words() const { return stored() + resident(); }
    [[nodiscard]] unsigned registers() const { return registers_; }

    /// A register of the window for a debugger, unless the stack is stalled. Takes no read port.
    [[nodiscard]] std::optional<Word> inspect(unsigned number) const;

    /// Likewise any register below resident(), in the window or under it.
    [[nodiscard]] Word resident_word(unsigned number) const {
        return file_ != nullptr ? file_->read(number) : mirror_.read(number);
    }

private:
    friend class StackSet;

    void operate(Op op, unsigned pops, unsigned number, Word word) {
        if (file_ != nullptr && file_->judge_operation(op, pops, number) == Refusal::none)
            [[likely]] {
            file_->operate(op, pops, number, word & mask_);
        } else {
            operate_at_ports(op, pops, number, word);
        }
    }

    void start_of_simulation() override;
    void return_to_ports();
    void set_window(const Command& command);
    Word read_at_ports(unsigned number);
    Word read_from_ram(unsigned number);
    void operate_at_ports(Op op, unsigned pops, unsigned number, Word word);
    void give(const Command& command);
    Answer drive(const Inputs& inputs);

    [[nodiscard]] bool needs_clock() const {
        return model_ == nullptr || !model_->is_at_rest() || inputs_.command.op != Op::none ||
               !read_stage_.is_settled(inputs_);
    }
    /// Whether nothing would happen in a cycle in which another transfer holds the bus.
    [[nodiscard]] bool can_skip_busy_bus() const;
    void clock(bool bus_idle, bool transfer_ends);
    void update_direct_reads();
    void count_move(const Status& before);
    void show(Cycles now);

    RegisterFile* file_ = nullptr; ///< set, like model_, while commands can bypass the ports
    unsigned direct_reads_ = 0;    ///< the registers below this are read from there
    Word mask_;
    Model* model_ = nullptr;
    std::unique_ptr<Unit> unit_;
    RunAhead& clock_;
    bool& stirred_;
    unsigned registers_;
    std::function<void()> wait_for_read_; ///< lets a cycle pass

    Inputs inputs_;
    Status status_;
    ReadStage read_stage_;
    Mirror mirror_; ///< kept while there is no file_
    WordCount stored_at_call_ = 0;
    Direction episode_ = Direction::none;
    bool starts_episode_ = false;
    ResetState state_{inputs_,         status_,  read_stage_,    mirror_,
                      stored_at_call_, episode_, starts_episode_};
    WakeHook wake_hook_{[this] { return_to_ports(); }};

    Probe command_probe_{"command", Probe::text, "The stack's command in this cycle"};
    Probe stall_probe_{"stall", 1, "The stack holds the processor up"};
};

} // namespace callsim::regstack
