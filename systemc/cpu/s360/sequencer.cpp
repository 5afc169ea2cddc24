#include "callsim/cpu/s360/sequencer.hpp"

#include "callsim/cpu/s360/compiled_routines.hpp"
#include "callsim/cpu/s360/interpreter.hpp"
#include "callsim/cpu/s360/supervisor.hpp"

namespace callsim::s360 {
namespace {

constexpr bool is_mid_word(Word address) {
    return (address & 2) != 0;
}

} // namespace

Sequencer::Sequencer(const sc_core::sc_module_name& name, Processor& cpu, Datapath& datapath)
    : sc_module{name}, cpu_{cpu}, d_{datapath}, interpreter_{
                                                    std::make_unique<Interpreter>(cpu, datapath)} {}

Sequencer::~Sequencer() = default;

void Sequencer::follow(const MicroProgram& program) {
    interpreter_->program = &program;
}

Exit Sequencer::interpret(Entry first) {
    return follow_links(d_, static_cast<Link>(first), &no_plan,
                        [this](Link link) { return interpreter_->run_routine(link); });
}

template <Entry First>
[[gnu::always_inline]] inline Exit Sequencer::run_from() {
    if (is_interpreted_) [[unlikely]] {
        return interpret(First);
    }
    return compiled::run_from(d_,
                              compiled::run_inline<static_cast<Link>(First) - first_routine>(d_));
}

void Sequencer::note_observers() {
    is_observed_ = log_.is_wanted_now();
    is_interpreted_ = log_.wants_steps_now() || interpreter_->program != nullptr;
    d_.observe_waits(is_interpreted_ ? interpreter_.get() : nullptr);
    d_.observe({});
    if (is_interpreted_) {
        d_.observe([this](const char* what) { interpreter_->service_step(what); });
    }
}

Stop Sequencer::run() {
    note_observers();
    if (is_observed_) {
        log_.begin(d_.now(), "(start)");
    }
    const Cycles first = d_.now();
    run_from<Entry::fetch_at_iar>();
    for (Cycles start = first; !d_.stop; start = d_.now()) {
        d_.instruction_address = d_.psw.address;
        if (is_observed_) [[unlikely]] {
            log_.begin_before(d_.now(), d_.storage.data_at(),
                              cpu_.disassemble(d_.instruction_address));
        }
        run_instruction();
        log_.count_one();
        log_.end({start, d_.now(), d_.instruction_address, d_.psw.address, d_.stop.has_value()});
    }
    return *d_.stop;
}

[[gnu::always_inline]] inline Exit Sequencer::take_instruction() {
    const Word address = d_.psw.address;
    if (address % 2 != 0 || (!d_.is_fetched && (d_.must_refetch || !is_mid_word(address))))
        [[unlikely]] {
        // What an exception in the first halfword leaves in the old PSW.
        d_.psw.length_code = 1;
        d_.psw.address = (address + 2) & address_mask;
        address % 2 != 0 ? raise_boundary(address, 2) : raise_addressing(address);
    }
    const bool is_target = std::exchange(d_.must_refetch, false);
    if (!is_mid_word(address)) {
        // The wait for the word is charged to its instruction, which only the account knows yet.
        d_.charge(plan_of(d_.storage.data() >> 24).cause);
        return run_from<Entry::from_storage>();
    }
    if (!is_target) {
        return run_from<Entry::from_buffer>();
    }
    ++refetches_;
    d_.charge(Cause::refetch);
    return run_from<Entry::refill>();
}

[[gnu::always_inline]] inline void Sequencer::end_instruction(Exit exit) {
    if (d_.must_refetch || !is_mid_word(d_.psw.address)) {
        run_from<Entry::fetch_at_iar>();
    } else if (exit == Exit::late) {
        run_from<Entry::late_fetch>();
    } else {
        run_from<Entry::fetch_ahead>();
    }
    if (d_.loaded_register) {
        d_.gpr.origins[*d_.loaded_register].load_cycles = static_cast<std::uint32_t>(d_.charged());
    }
}

void Sequencer::run_instruction() {
    d_.loaded_register.reset();
    d_.subject = 0;
    d_.mover.marks = 0;
    // The thread must not yield while an exception is live, since another may be catching one too.
    std::optional<ProgramCheck> caught;
    Exit exit = Exit::done;
    try {
        exit = take_instruction();
        if (exit > Exit::late) [[unlikely]] {
            call_supervisor(d_, exit);
        }
    } catch (const ProgramCheck& check) {
        caught = check;
    }
    if (caught) [[unlikely]] {
        interrupt(*caught);
    }
    if (d_.psw.address == d_.system_area.exit() && !d_.stop) [[unlikely]] {
        end_program(d_);
    }
    if (d_.psw.allows_external()) [[unlikely]] {
        heed_external();
    }
    if (!d_.stop) [[likely]] {
        end_instruction(exit);
    }
}

void Sequencer::interrupt(const ProgramCheck& check) {
    ++program_interruptions_;
    enter_interruption(program_psws, static_cast<unsigned>(check.exception), check.describe());
}

/// All sources that are pending come in one interruption.
void Sequencer::heed_external() {
    while (!d_.stop && d_.is_open_to_external() &&
           (d_.external.any_raised() || d_.psw.is_waiting())) {
        d_.await_external();
        unsigned code = 0;
        while (d_.external.any_raised()) {
            code |= static_cast<unsigned>(d_.external.take(d_.now()));
        }
        enter_interruption(external_psws, code,
                           "an external interruption has no handler: the new PSW at 58 is zero");
    }
}

void Sequencer::enter_interruption(const PswPair& psws, unsigned code,
                                   const std::string& unhandled) {
    d_.charge(Cause::interruption);
    d_.loaded_register.reset();
    d_.mover.marks = 0;
    d_.request_psw = psws.old_psw;
    d_.request_code = code;
    try {
        if (run_from<Entry::interruption>() == Exit::no_handler) {
            abend(d_, unhandled);
        }
    } catch (const ProgramCheck&) {
        abend(d_, unhandled + "; and there is no storage for the PSWs");
    }
}

} // namespace callsim::s360
