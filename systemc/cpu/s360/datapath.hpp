#pragma once

#include "callsim/core/interrupt_latch.hpp"
#include "callsim/cpu/s360/address_adder.hpp"
#include "callsim/cpu/s360/alu.hpp"
#include "callsim/cpu/s360/free_storage.hpp"
#include "callsim/cpu/s360/interruption.hpp"
#include "callsim/cpu/s360/linkage.hpp"
#include "callsim/cpu/s360/registers.hpp"
#include "callsim/cpu/s360/storage_interface.hpp"
#include "callsim/sim/reset_state.hpp"

namespace callsim::s360 {

/// Where the built-in supervisor's console is: beyond what a program can address.
inline constexpr Word console_address = address_mask + 1;

/// What the supervisor keeps at the top of storage.
struct SystemArea {
    static constexpr Word size = 128;

    Word start;

    [[nodiscard]] Word save_area() const { return start; }
    [[nodiscard]] Word parameter_list() const { return start + 80; }
    [[nodiscard]] Word empty_parameter() const { return start + 84; }
    /// A branch to here ends the run.
    [[nodiscard]] Word exit() const { return start + 88; }
};

struct Config {
    RunAhead::Config clock;
    SystemArea system_area;
};

/// An instruction and its addresses, as the routines of a ControlStore are given them.
struct Instruction {
    std::array<Half, 3> halves{};
    Word address = 0; ///< of the storage operand, or of the first of two
    Word source = 0;  ///< of the second of two

    [[nodiscard]] unsigned opcode() const { return halves[0] >> 8; }
    /// The immediate operand, or the length less one.
    [[nodiscard]] unsigned byte() const { return halves[0] & 0xFF; }
    [[nodiscard]] unsigned r1() const { return halves[0] >> 4 & 15; }
    /// Also X2, R3 and L2.
    [[nodiscard]] unsigned r2() const { return halves[0] & 15; }
    /// An address of only an index is based on that register.
    [[nodiscard]] unsigned base_or_index() const {
        return halves[1] >> 12 != 0 ? halves[1] >> 12 : r2();
    }
};

class WaitObserver {
public:
    virtual ~WaitObserver() = default;
    /// Until the next step, which may be at once.
    virtual void wait_begins(std::string_view what, bool takes_time) = 0;
};

/// The units, and the paths between them and storage. The micro-program acts on them, and then
/// ends its cycle.
class Datapath {
public:
    using Register = WorkingRegisters::Name;

    GeneralRegisters gpr{"registers"};
    WorkArea work{"work_area"};
    WorkingRegisters working{"working"};
    StatusWord psw{"psw"};
    AddressAdder adder{"adder"};
    Alu alu{"alu"};
    Mover mover{"mover"};
    StorageInterface storage;
    std::vector<Byte> storage_keys; ///< one for each 2,048 bytes
    InterruptLatch external;

    Word sar = 0;
    /// What SDR is given for the next write.
    Word outgoing = 0;
    Word instruction_address = 0;
    /// The halfword left over from the last fetch is not the next instruction's.
    bool must_refetch = true;
    /// Under EX 1, or 3 for a subject in mid-word.
    Word subject = 0;
    /// Of the latest fetch.
    Word fetch_address = 0;
    bool is_fetched = false;
    /// Of the interruption that is being taken.
    Word request_psw = 0;
    Word request_code = 0;
    /// The register that L, LR or LA has set.
    std::optional<unsigned> loaded_register;

    Linkage linkage;
    SystemArea system_area;
    FreeStorage free_storage;
    /// The teaching instructions then print as in an ASSIST job.
    bool obeys_carriage_control = false;
    Word entry = 0;
    std::optional<Stop> stop;

    Datapath(Processor& cpu, Timeline& timeline, const Config& config);

    [[nodiscard]] Cycles now() const { return timeline_.now(); }
    void observe_waits(WaitObserver* observer) { wait_observer_ = observer; }

    [[gnu::always_inline]] void end_cycle() {
        ++micro_steps_;
        timeline_.spend(1, cause_);
    }

    [[gnu::always_inline]] void await_data() {
        if (wait_observer_ != nullptr) [[unlikely]] {
            wait_observer_->wait_begins("wait for storage: access", !storage.has_data());
        }
        storage.await_data(cause_);
    }
    [[gnu::always_inline]] void await_free() {
        if (wait_observer_ != nullptr) [[unlikely]] {
            wait_observer_->wait_begins("wait for storage: cycle", !storage.is_free());
        }
        storage.await_free(cause_);
    }

    // Each starts storage on the word that SAR addresses, as soon as it is free.
    void begin_fetch();
    void begin_read();
    /// Writes the marked bytes, or all if none is marked.
    void begin_write(bool heeds_key = true);
    /// The halves of one storage cycle; the second writes SAR's byte.
    void begin_locked_read();
    void rewrite();
    /// After the cycle that started a read or a write.
    void check_access() const {
        if (!is_answered_) [[unlikely]] {
            raise_addressing(accessed_);
        }
    }

    /// R = a word of the second operand's field, which SAR addresses.
    void take_source(Word word) {
        working.write(Register::r, word);
        mover.source_word = word_address(sar);
        forward();
    }
    /// Passes M's marked bytes to R, if they are for the same word; H addresses M's.
    void forward() {
        if (mover.source_word == word_address(working[Register::h])) {
            working.write(Register::r, (working[Register::r] & ~mover.marks) |
                                           (working[Register::m] & mover.marks));
        }
    }

    void jump(Word target) {
        psw.address = target & address_mask;
        must_refetch = true;
    }

    /// Charges the cycles from here on.
    void charge(Cause cause) {
        cause_ = cause;
        charged_from_ = now() - storage.waited();
    }
    /// The cycles since charge(), without waits.
    [[nodiscard]] Cycles charged() const { return now() - storage.waited() - charged_from_; }
    /// Moves those cycles, and the rest of the instruction's, to another cause.
    void recharge(Cause cause) {
        timeline_.recharge(charged(), cause_, cause);
        cause_ = cause;
    }
    /// The use of a register has shown what its load was for.
    void claim_load(unsigned number, Cause cause) {
        if (const Cycles cycles = std::exchange(gpr.origins[number].load_cycles, 0); cycles != 0) {
            timeline_.recharge(cycles, Cause::execute, cause);
            base_loads_ += cause == Cause::base_load ? 1 : 0;
        }
    }
    /// For BALR R1,0, which is one by itself.
    void count_as_base_load() {
        recharge(Cause::base_load);
        ++base_loads_;
    }
    /// Whether an external interruption could come now.
    [[nodiscard]] bool is_open_to_external() const {
        return psw.allows_external() && external.is_connected();
    }
    void await_external() { external.await(timeline_, Cause::idle); }

    // The rest is for routines that are written in C++, such as the supervisor's. One acts on the
    // units and then calls step(), which ends that cycle. The accesses are whole steps.

    Instruction instruction;
    /// The routine's last step cannot overlap the choice of a fetch address in mid-word.
    bool ends_late = false;

    void observe(std::function<void(const char*)> observer) { observer_ = std::move(observer); }

    void step(const char* what);
    void steps(unsigned count, const char* what);

    /// False if there is no storage there, which matters only if the word comes to be used.
    bool start_fetch(Word address);
    /// Starts to read the word that holds an address.
    void start_read(Word address, const char* what = "start a read");
    /// Waits for the word, without a step.
    Word data();
    /// Two steps, between which may come another that the access hides.
    void write(const Mover::Pending& bytes, const char* meanwhile = nullptr);
    /// Two or three steps, like write(). The word is left in the adder's right latch.
    Word read(Word address, const char* meanwhile = nullptr);
    /// The same, into the mover's source word.
    void read_source(Word address, const char* meanwhile = nullptr);
    void store_result(const char* meanwhile = nullptr) { write(mover.take_pending(), meanwhile); }
    /// Reads a byte's word and sets the byte to ones, in one storage cycle.
    Byte test_and_set(Word address);

    static void require_boundary(Word address, unsigned size);
    /// R1, which must be even.
    [[nodiscard]] unsigned pair() const;
    /// Sets condition code 3, and interrupts if the program mask allows.
    void overflow(unsigned step_count, Exception exception = Exception::fixed_point_overflow);

private:
    void prepare_store(bool heeds_key);

    Timeline& timeline_;
    WaitObserver* wait_observer_ = nullptr;
    std::function<void(const char*)> observer_;
    Word accessed_ = 0; ///< by the latest read or write
    bool is_answered_ = false;
    Cause cause_ = Cause::execute;
    Cycles charged_from_ = 0;
    ResetState state_{storage_keys, instruction_address, must_refetch, free_storage, entry,  stop,
                      cause_,       charged_from_,       sar,          outgoing,     subject};
    Counter micro_steps_{"micro_step_count"};
    Counter base_loads_{"base_loads"};
};

inline constexpr Word key_block_bytes = 2048;

} // namespace callsim::s360
