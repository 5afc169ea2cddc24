#include "callsim/cpu/s360/sequencer.hpp"

#include "callsim/cpu/s360/supervisor.hpp"

#include <fmt/format.h>

namespace callsim::s360 {
namespace {

constexpr unsigned execute_opcode = find_encoding("EX")->opcode;

constexpr bool is_mid_word(Word address) {
    return (address & 2) != 0;
}
constexpr Half left_half(Word word) {
    return static_cast<Half>(word >> 16);
}
constexpr Half right_half(Word word) {
    return static_cast<Half>(word);
}

} // namespace

Sequencer::Sequencer(const sc_core::sc_module_name& name, Processor& cpu, Datapath& datapath)
    : sc_module{name}, cpu_{cpu}, d_{datapath} {}

void Sequencer::note_observers() {
    is_observed_ = log_.is_wanted_now();
    d_.observe({});
    if (is_observed_) {
        d_.observe([this](const char* what) { show_step(what); });
    }
}

Stop Sequencer::run() {
    note_observers();
    if (is_observed_) {
        log_.begin(d_.now(), "(start)");
    }
    const Cycles first = d_.now();
    fetch(d_.psw.address);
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

void Sequencer::run_instruction() {
    d_.ends_late = false;
    d_.loaded_register.reset();
    // The thread must not yield while an exception is live, since another may be catching one too.
    std::optional<ProgramCheck> caught;
    try {
        take_instruction();
        dispatch(std::nullopt);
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
        end_instruction();
    }
}

/// A whole word is fetched even when the buffer holds all of the next instruction.
void Sequencer::end_instruction() {
    if (d_.ends_late && is_mid_word(d_.psw.address) && !d_.must_refetch) {
        d_.step("choose the word to fetch");
    }
    fetch(d_.psw.address + (d_.must_refetch ? 0 : 2));
    if (d_.loaded_register) {
        d_.gpr.origins[*d_.loaded_register].load_cycles = static_cast<std::uint32_t>(d_.charged());
    }
}

void Sequencer::fetch(Word address) {
    fetch_address_ = word_address(address);
    is_fetched_ = d_.start_fetch(address);
}

Word Sequencer::take_fetched_word() {
    const Word word = d_.data();
    if (!is_fetched_) [[unlikely]] {
        raise_addressing(fetch_address_);
    }
    buffer_ = right_half(word);
    return word;
}

void Sequencer::begin_decoding(Half first) {
    d_.charge(store_[first >> 8].cause);
    d_.step("begin an instruction");
}

/// After a branch to the middle of a word, the first halfword has to be waited for.
void Sequencer::refetch() {
    ++refetches_;
    d_.charge(Cause::refetch);
    d_.step("the target is in mid-word");
    take_fetched_word();
    d_.step("buffer = SDR's right half");
    if (length_of(buffer_ >> 8) > 2) {
        d_.step("the instruction straddles two words");
        fetch(d_.instruction_address + 2);
    }
}

void Sequencer::take_instruction() {
    StatusWord& psw = d_.psw;
    const Word address = psw.address;
    std::array<Half, 3>& halves = d_.instruction.halves;
    // What an exception in the first halfword leaves in the old PSW.
    psw.length_code = 1;
    if (address % 2 != 0 || (!is_fetched_ && (d_.must_refetch || !is_mid_word(address))))
        [[unlikely]] {
        psw.address = (address + 2) & address_mask;
        address % 2 != 0 ? raise_boundary(address, 2) : raise_addressing(address);
    }
    if (std::exchange(d_.must_refetch, false) && is_mid_word(address)) {
        refetch();
    }
    halves[0] = is_mid_word(address) ? buffer_ : left_half(d_.storage.data());
    const unsigned length = length_of(d_.instruction.opcode());
    psw.length_code = length / 2;
    psw.address = (address + length) & address_mask;
    begin_decoding(halves[0]);
    if (!is_mid_word(address) || length > 2) {
        const Word word = take_fetched_word();
        halves[1] = is_mid_word(address) ? left_half(word) : right_half(word);
        d_.step("instruction = SDR");
    }
}

Word Sequencer::form_address(Half half, bool is_indexed, bool is_address) {
    const unsigned base = half >> 12;
    const unsigned index = is_indexed ? d_.instruction.r2() : 0;
    Word sum = d_.adder.add_base(base, base != 0 ? d_.gpr[base] : 0, half % base_reach);
    d_.step("address = base + displacement");
    if (index != 0) {
        sum = d_.adder.add_index(d_.gpr[index]);
        d_.step("address = address + index");
    }
    if (is_address && base + index != 0) {
        d_.claim_load(base != 0 ? base : index, Cause::base_load);
    }
    return sum;
}

void Sequencer::take_third_halfword(std::optional<Word> subject) {
    Half& third = d_.instruction.halves[2];
    const bool is_buffered = is_mid_word(subject.value_or(d_.instruction_address));
    third = buffer_;
    fetch(d_.instruction_address + (is_buffered ? 6 : 4));
    d_.step("keep the first address");
    if (is_buffered) {
        d_.step("third halfword = buffer");
    } else if (subject) {
        third = left_half(d_.read(*subject + 4));
    } else {
        third = left_half(take_fetched_word());
        d_.step("third halfword = SDR's left half");
    }
}

void Sequencer::dispatch(std::optional<Word> subject) {
    Instruction& instruction = d_.instruction;
    const unsigned opcode = instruction.opcode();
    const ControlStore::Entry& entry = store_[opcode];
    if (length_of(opcode) > 2) {
        const bool is_indexed = opcode < 0x80 || opcode == record_opcode;
        instruction.address = form_address(instruction.halves[1], is_indexed, entry.forms_address);
    }
    if (length_of(opcode) > 4) {
        take_third_halfword(subject);
        instruction.source = form_address(instruction.halves[2], false, opcode != record_opcode);
    }
    if (opcode != execute_opcode) [[likely]] {
        return entry.routine(d_);
    }
    if (subject) {
        throw ProgramCheck{Exception::execute, "the subject of EX is another EX"};
    }
    execute_subject();
}

void Sequencer::execute_subject() {
    Instruction& instruction = d_.instruction;
    const Word address = instruction.address;
    Datapath::require_boundary(address, 2);
    const Word modifier = instruction.r1() != 0 ? d_.gpr[instruction.r1()] & 0xFF : 0;
    d_.must_refetch = true;
    d_.step("test the boundary");
    Word word = d_.read(address, "take R1's low byte");
    instruction.halves[0] =
        static_cast<Half>((is_mid_word(address) ? right_half(word) : left_half(word)) | modifier);
    instruction.halves[1] = right_half(word);
    d_.step("instruction = the subject, with R1's byte ORed in");
    d_.recharge(store_[instruction.opcode()].cause);
    if (is_mid_word(address) && length_of(instruction.opcode()) > 2) {
        word = d_.read(address + 2, "the subject straddles two words");
        instruction.halves[1] = left_half(word);
        buffer_ = right_half(word);
    } else {
        d_.step("decode the subject");
    }
    dispatch(address);
}

void Sequencer::interrupt(const ProgramCheck& check) {
    ++program_interruptions_;
    enter_interruption(program_psws, static_cast<unsigned>(check.exception),
                       "take a program interruption", check.describe());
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
        enter_interruption(external_psws, code, "take an external interruption",
                           "an external interruption has no handler: the new PSW at 58 is zero");
    }
}

void Sequencer::enter_interruption(const PswPair& psws, unsigned code, const char* what,
                                   const std::string& unhandled) {
    d_.charge(Cause::interruption);
    d_.loaded_register.reset();
    d_.step(what);
    try {
        if (!swap_psws(d_, psws, code)) {
            abend(d_, unhandled);
        }
    } catch (const ProgramCheck&) {
        abend(d_, unhandled + "; and there is no storage for the PSWs");
    }
}

void Sequencer::show_step(const char* what) {
    const Cycles now = d_.now();
    micro_step_probe_.set(now, std::string_view{what});
    d_.gpr.show(now);
    d_.psw.show(now);
    d_.adder.show(now);
    d_.mover.show(now);
    const char* operation = d_.alu.show(now);
    if (cpu_.micro_steps.is_on()) {
        const Alu& alu = d_.alu;
        cpu_.micro_steps.emit(
            {now,
             fmt::format("{:<7} {:>3}", log_.text().substr(0, log_.text().find(' ')),
                         log_.next_step()),
             what,
             operation == nullptr ? ""
                                  : fmt::format("{} {:08X} {:08X} = {:08X}", operation, alu.left,
                                                alu.right, alu.result())});
    }
}

} // namespace callsim::s360
