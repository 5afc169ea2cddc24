#include "callsim/cpu/pdp11/sequencer.hpp"

#include "callsim/cpu/pdp11/isa/disassembler.hpp"
#include "callsim/cpu/pdp11/sequencer_steps.hpp"
#include "callsim/cpu/pdp11/user_microcode.hpp"

#include <fmt/format.h>

namespace callsim::pdp11 {
namespace {

constexpr Cycles poll_clocks = 3;
constexpr Cycles timeout_to_trap = 3;

/// Plans by opcode, each decoded when it is first met.
const Plan& plan_of(Word opcode) {
    static std::array<Plan, 0x10000> plans;
    if (plans[opcode].size == 0) [[unlikely]] {
        plans[opcode] = decode(opcode);
    }
    return plans[opcode];
}

} // namespace

Sequencer::Sequencer(const sc_core::sc_module_name& name, const Units& units, bool halt_ends_run)
    : sc_module{name}, cpu_{units.cpu}, timeline_{units.timeline},
      registers_{units.registers}, alu_{units.alu}, bus_{units.bus}, interrupts_{units.interrupts},
      halt_ends_run_{halt_ends_run}, display_{cpu_, registers_, alu_} {}

void Sequencer::load_microcode(const microcode::Source& source) {
    user_ = std::make_shared<const UserMicrocode>(source);
    texts_.clear();
}

std::string Sequencer::disassemble(Word address, const std::array<Word, 3>& words) const {
    return texts_.text_of(address, words, [&] {
        const auto text = user_ ? user_->disassemble(address, words) : std::nullopt;
        return text ? *text : pdp11::disassemble(address, words).text;
    });
}

void Sequencer::note_observers() {
    is_observed_ = display_.is_on();
    is_plain_ = !is_observed_ && !user_;
}

Stop Sequencer::run() {
    note_observers();
    first_fetch();
    while (true) {
        try {
            run_until_halt();
            return halt_or_fault();
        } catch (const BusTimeout&) {
            // Handled below: the thread must not yield while an exception is live.
        }
        if (!recover_from_timeout()) {
            return {Stop::Reason::fault, address_,
                    fmt::format("{}, and then no trap could be taken: nothing answers at {:06o}; "
                                "is SP set?",
                                failure_, bus_.cycle().address)};
        }
    }
}

/// As if an instruction that prefetches had just ended.
void Sequencer::first_fetch() {
    address_ = registers_.read(pc_register);
    bus_.request(BusCycle::Kind::fetch, address_, false, Traffic::code, timeline_.now());
    registers_.write(pc_register, address_ + 2);
    registers_.show(timeline_.now());
    launch(Cause::fetch);
    expect_opcode(1);
}

/// The run ends where HALT's fetch starts, so the waits that passed inside it do not count.
void Sequencer::note_halt() {
    const Cycles passed = timeline_.now() - bus_.cycle().start;
    const Cycles for_bus = std::min(passed, bus_.bus_wait());
    Timeline::Account& account = halt_account_.emplace(timeline_.account_at(timeline_.now()));
    account[static_cast<std::size_t>(Cause::bus_wait)] -= for_bus;
    account[static_cast<std::size_t>(Cause::wait_states)] -= passed - for_bus;
}

bool Sequencer::is_stopping() const {
    if (!halt_account_ || entry_ != nullptr || plan_ == nullptr) {
        return false;
    }
    if (user_ && !user_->routine(plan_->routines().back()).steps.empty()) {
        // One that jumps may never end.
        const std::vector<UserStep>& steps = user_->routine(plan_->routines().back()).steps;
        return steps.back().step.kind == micro::Kind::end &&
               std::ranges::all_of(
                   steps, [](const UserStep& it) { return it.jump == UserStep::Jump::none; });
    }
    const micro::Routine& last = *micro::control_store[plan_->routines().back()];
    return last.steps[last.size - 1].kind == micro::Kind::end;
}

void Sequencer::run_until_halt() {
    while (!halt_account_ || entry_ != nullptr) {
        const bool is_instruction = entry_ == nullptr;
        const Cycles start = next_.start;
        begin_instruction();
        const Word psw_before = registers_.read(psw_register);
        run_plan(*plan_);
        if (plan_->flow != Plan::Flow::plain) {
            finish_flow((psw_before & trace_bit) != 0);
        }
        cpu_.executed.emit({start, next_.start, address_, next_.address});
        if (is_observed_) {
            display_.instruction_ended(next_.start);
        }
        if (is_instruction) {
            display_.log.count_one();
        }
    }
}

void Sequencer::begin_instruction() {
    await(next_.ready, Cause::fetch);
    address_ = next_.address;
    if (entry_ == nullptr) [[likely]] {
        opcode_ = bus_.cycle().read;
        plan_ = &plan_of(opcode_);
        if (plan_->flow == Plan::Flow::trap) {
            if (const Plan* added = user_ ? user_->plan_of(opcode_) : nullptr) {
                plan_ = added;
            } else {
                registers_.write(vector_register, plan_->vector);
            }
        }
        if (is_observed_) {
            display_.instruction_began(timeline_.now(), next_.start, address_, opcode_);
        }
        return;
    }
    plan_ = std::exchange(entry_, nullptr);
    registers_.write(vector_register, entry_vector_);
    halt_account_.reset();
    carry_hidden_for_ = never;
    if (is_observed_) {
        display_.entry_began(timeline_.now(), next_.start, address_, entry_name());
    }
}

void Sequencer::run_plan(const Plan& plan) {
    static constexpr auto code = []<std::size_t... Numbers>(std::index_sequence<Numbers...>) {
        return std::array{&run_routine<Numbers>...};
    }
    (std::make_index_sequence<micro::control_store.size()>{});

    for (const std::uint8_t number : plan.routines()) {
        if (is_plain_) [[likely]] {
            code[number](*this);
            continue;
        }
        if (user_ && !user_->routine(number).steps.empty()) {
            run_user_routine(user_->routine(number));
        } else if (is_observed_) {
            run_routine_observed(number);
        } else {
            code[number](*this);
        }
    }
}

void Sequencer::run_routine_observed(unsigned number) {
    const micro::Routine& routine = *micro::control_store[number];
    for (unsigned i = 0; i < routine.size; ++i) {
        display_.step_began(timeline_.now(), number * micro::steps_a_routine + i);
        run_step_observed(routine.steps[i], routine.cause);
    }
}

void Sequencer::run_step_observed(const micro::Step& step, Cause cause) {
    execute<true>(step, cause);
}

void Sequencer::run_user_routine(const UserRoutine& routine) {
    for (std::size_t at = 0, size = routine.steps.size(); at < size;) {
        const UserStep& it = routine.steps[at];
        if (is_observed_) [[unlikely]] {
            display_.step_began(timeline_.now(), routine.address + at, routine.texts[at]);
            run_step_observed(it.step, it.cause);
        } else {
            execute<false>(it.step, it.cause);
        }
        if (it.step.ends_instruction() || it.step.kind == micro::Kind::poll) {
            return;
        }
        at = it.jump != UserStep::Jump::none && it.jumps(tested_) ? it.target : at + 1;
    }
}

/// Ends a return from a trap, and tells observers of a call or a return.
void Sequencer::finish_flow(bool was_traced) {
    using Kind = ControlEvent::Kind;
    if (plan_->flow == Plan::Flow::trap_return) {
        const bool is_traced = (registers_.read(psw_register) & trace_bit) != 0;
        if (was_traced || (is_traced && plan_->operation == Operation::rti)) {
            plan_ = &event_plans().trace_after_return;
            registers_.write(vector_register, plan_->vector);
            run_plan(*plan_);
        } else {
            run_plan(event_plans().resume);
        }
    }

    const Word sp = registers_.read(sp_register);
    Kind kind = Kind::call;
    if (plan_->flow == Plan::Flow::trap) {
        ++traps_;
        // An empty vector enters no procedure, so the fault names the one that trapped.
        if (next_.address == 0) {
            return;
        }
    } else if (plan_->flow == Plan::Flow::swap) {
        kind = Kind::swap;
    } else if (plan_->flow != Plan::Flow::call) {
        if (next_.address == sp) {
            return; // RTS R5 has gone to a MARK on the stack, which will do the returning.
        }
        kind = Kind::ret;
    }
    cpu_.control.emit({kind, next_.start, next_.address, static_cast<Word>(-sp)});
}

void Sequencer::sample_requests() {
    const Word psw = registers_.read(psw_register);
    const bool is_traced = (psw & trace_bit) != 0;
    // These two let one instruction run. The T bit outranks interrupts even while it is held off.
    if (plan_->operation == Operation::step || (plan_->operation == Operation::rtt && is_traced)) {
        return;
    }
    if (is_traced) {
        enter(event_plans().interrupt, trace_vector);
    } else if (const InterruptLogic::Source* source = interrupts_.choose(psw)) {
        take_interrupt(*source);
    }
}

void Sequencer::enter(const Plan& plan, Word vector) {
    entry_ = &plan;
    entry_vector_ = vector;
}

void Sequencer::take_interrupt(const InterruptLogic::Source& source) {
    if (source.input == InterruptLogic::Input::vectored) {
        enter(event_plans().vectored_interrupt, 0);
    } else {
        interrupts_.take(source, timeline_.now());
        enter(event_plans().interrupt, source.vector);
    }
}

void Sequencer::acknowledge() {
    const InterruptLogic::Source* source = interrupts_.first_in_chain();
    if (source == nullptr) {
        bus_.acknowledge({.ok = false});
        return;
    }
    interrupts_.take(*source, timeline_.now());
    bus_.acknowledge({source->vector, source->waits});
}

/// Sleeps through the polls that would find nothing. The T bit does not end a WAIT.
void Sequencer::poll(Cycles begun) {
    const Word psw = registers_.read(psw_register);
    while (interrupts_.choose(psw) == nullptr) {
        timeline_.sleep_until(interrupts_.wake_up(), Cause::idle);
        const Cycles polls = (timeline_.now() - begun + poll_clocks - 1) / poll_clocks;
        timeline_.spend_until(begun + polls * poll_clocks, Cause::idle);
    }
    take_interrupt(*interrupts_.choose(psw));
    timeline_.spend(poll_clocks, Cause::idle);
    next_ = {timeline_.now(), timeline_.now(), static_cast<Word>(registers_.read(pc_register) - 2)};
}

void Sequencer::drive_init(bool asserted) {
    init_probe_.set(timeline_.now(), asserted);
    if (asserted) {
        bus_reset.emit(timeline_.now());
        timeline_.clock().refresh_horizon();
    }
}

bool Sequencer::recover_from_timeout() {
    const BusCycle failed = bus_.cycle();
    timeline_.spend_until(failed.end + timeout_to_trap, Cause::timeout);
    bus_.recover();
    if (is_observed_) {
        display_.instruction_ended(timeline_.now());
    }

    const bool is_fetch = failed.kind == BusCycle::Kind::fetch;
    const bool was_entering = plan_ != nullptr && plan_->flow == Plan::Flow::trap && !is_fetch;
    const bool is_double = was_entering && plan_ == &event_plans().timeout;
    failure_ = was_entering ? trap_reason()
                            : fmt::format("bus timeout: nothing answers the {} at {:06o}",
                                          is_fetch ? "fetch" : "access", failed.address);
    enter(event_plans().timeout, error_vector);
    next_ = {timeline_.now(), timeline_.now(), address_};
    return !is_double;
}

std::string_view Sequencer::entry_name() const {
    if (plan_ == &event_plans().timeout) {
        return "(bus timeout)";
    }
    return entry_vector_ == trace_vector ? "(trace trap)" : "(interrupt)";
}

std::string Sequencer::trap_reason() const {
    if (plan_ == &event_plans().timeout) {
        return failure_;
    }
    if (plan_ != &plan_of(opcode_)) {
        return registers_.read(vector_register) == trace_vector ? "trace trap" : "interrupt";
    }
    return plan_->vector == reserved_vector ? "the VM1 does not have this instruction"
           : plan_->vector == error_vector  ? "a jump cannot go to a register"
                                            : "trap instruction";
}

/// An empty vector leads to address 0. A HALT there is no orderly end of the program.
Stop Sequencer::halt_or_fault() const {
    if (next_.address == 0 && plan_ != nullptr && plan_->flow == Plan::Flow::trap) {
        return {Stop::Reason::fault, address_,
                fmt::format("{}, and vector {:o} has no handler", trap_reason(),
                            registers_.read(vector_register))};
    }
    return {Stop::Reason::halt, next_.address};
}

} // namespace callsim::pdp11
