#include "callsim/cpu/x86/isa/decoder.hpp"
#include "callsim/testing/catch.hpp"

#include "programs.hpp"
#include "random_instructions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unicorn/unicorn.h>

#include <set>

namespace callsim::x86 {
namespace {

constexpr Word compared_flags = 0xCD5;
/// Unicorn translates a branch's target too, and aborts on some leftovers of earlier trials.
const std::vector<std::uint8_t> blank_code(random_code.size);

struct State {
    std::vector<Word> registers; ///< in the order of the processor's names
    std::vector<std::uint8_t> memory = std::vector<std::uint8_t>(random_data.size);
};

class Unicorn {
public:
    explicit Unicorn(Mode mode) {
        REQUIRE(uc_open(UC_ARCH_X86, mode == Mode::x64 ? UC_MODE_64 : UC_MODE_32, &engine_) ==
                UC_ERR_OK);
        uc_ctl_set_cpu_model(engine_, UC_CPU_X86_HASWELL);
#ifdef uc_ctl_tlb_mode
        // From 2.1 on, Unicorn would drop the top bits of an address instead of faulting.
        uc_ctl_tlb_mode(engine_, UC_TLB_VIRTUAL);
#endif
        uc_mem_map(engine_, random_code.start, random_code.size, UC_PROT_EXEC);
        uc_mem_map(engine_, random_data.start, random_data.size, UC_PROT_ALL);
        if (mode == Mode::x64) {
            names_ = {UC_X86_REG_RAX, UC_X86_REG_RCX,   UC_X86_REG_RDX, UC_X86_REG_RBX,
                      UC_X86_REG_RSP, UC_X86_REG_RBP,   UC_X86_REG_RSI, UC_X86_REG_RDI,
                      UC_X86_REG_R8,  UC_X86_REG_R9,    UC_X86_REG_R10, UC_X86_REG_R11,
                      UC_X86_REG_R12, UC_X86_REG_R13,   UC_X86_REG_R14, UC_X86_REG_R15,
                      UC_X86_REG_RIP, UC_X86_REG_EFLAGS};
        }
        uc_context_alloc(engine_, &fresh_);
        uc_context_save(engine_, fresh_);
    }
    ~Unicorn() {
        uc_context_free(fresh_);
        uc_close(engine_);
    }
    Unicorn(const Unicorn&) = delete;
    Unicorn& operator=(const Unicorn&) = delete;

    /// Nothing if the instruction faults.
    std::optional<State> step(const Trial& trial, State state) {
        const Instruction& in = trial.instruction;
        // Faults would otherwise add up to a triple fault, which Unicorn does not report.
        uc_context_restore(engine_, fresh_);
        uc_mem_write(engine_, random_code.start, blank_code.data(), blank_code.size());
        uc_mem_write(engine_, in.address, trial.bytes.data(), trial.bytes.size());
        uc_mem_write(engine_, random_data.start, state.memory.data(), random_data.size);
        uc_ctl_remove_cache(engine_, random_code.start, random_data.end());
        for (std::size_t index = 0; index < names_.size(); ++index) {
            uc_reg_write(engine_, names_[index], &state.registers[index]);
        }
        // Unicorn counts each repetition of a string instruction.
        const bool is_string = in.op >= Op::movs && in.op <= Op::scas;
        if (uc_emu_start(engine_, in.address, in.next(), 0, is_string ? 100 : 1) != UC_ERR_OK) {
            return std::nullopt;
        }
        for (std::size_t index = 0; index < names_.size(); ++index) {
            uc_reg_read(engine_, names_[index], &(state.registers[index] = 0));
        }
        uc_mem_read(engine_, random_data.start, state.memory.data(), random_data.size);
        return state;
    }

private:
    uc_engine* engine_ = nullptr;
    uc_context* fresh_ = nullptr;
    std::vector<int> names_ = {UC_X86_REG_EAX, UC_X86_REG_ECX,   UC_X86_REG_EDX, UC_X86_REG_EBX,
                               UC_X86_REG_ESP, UC_X86_REG_EBP,   UC_X86_REG_ESI, UC_X86_REG_EDI,
                               UC_X86_REG_EIP, UC_X86_REG_EFLAGS};
};

/// Processors differ on these, or Unicorn reads them otherwise than all of them do.
bool has_odd_prefixes(Mode mode, const Trial& trial) {
    const auto is_rex = [mode](std::uint8_t byte) { return mode == Mode::x64 && byte >> 4 == 4; };
    const auto end = std::ranges::find_if(trial.bytes, [&](std::uint8_t byte) {
        return !is_rex(byte) &&
               std::string_view{"\x26\x2E\x36\x3E\x64\x65\x66\x67\xF0\xF2\xF3"}.find(
                   static_cast<char>(byte)) == std::string_view::npos;
    });
    const auto has = [&](std::uint8_t byte) {
        return std::find(trial.bytes.begin(), end, byte) != end;
    };
    const auto rex = std::find_if(trial.bytes.begin(), end, is_rex);
    const Op op = trial.instruction.op;
    return (has(0xF2) && has(0xF3)) || (has(0xF0) && op == Op::neg) ||
           (mode == Mode::x64 && op >= Op::jmp && has(0x66)) ||
           (op == Op::popcnt && has(0x66) && trial.instruction.size == 8) ||
           (rex != end && (rex + 1 != end || op == Op::lahf || op == Op::sahf || op == Op::nop));
}

/// Where the architecture does not say what the result is, or Unicorn 2.0.1 differs from real
/// processors. The latter have cases of their own in stack_cases_test.cpp and bit_operations.c.
bool is_beyond_unicorn(Mode mode, const Trial& trial) {
    const Instruction& in = trial.instruction;
    const Word count = (in.has_immediate ? in.immediate : trial.registers[cx]) % 32;
    const bool is_undefined =
        (in.size == 2 &&
         (in.op == Op::bswap || ((in.op == Op::shld || in.op == Op::shrd) && count > 16))) ||
        ((in.op == Op::bsf || in.op == Op::bsr || in.op == Op::cmpxchg) && mode == Mode::x64 &&
         in.size == 4);
    // Unicorn leaves their count out of an address that is relative to RIP.
    const bool is_relative_shift = (in.op == Op::shld || in.op == Op::shrd) && mode == Mode::x64 &&
                                   in.operands[0].is_memory() && in.base == no_register;
    return is_undefined || is_relative_shift || (in.op == Op::ret && in.immediate >= 0x8000) ||
           (in.op >= Op::andn && in.op <= Op::shrx) || has_odd_prefixes(mode, trial);
}

/// Gives our core one instruction after another, each as soon as the last has retired.
class Lockstep {
public:
    std::vector<std::string> differences;
    std::set<Op> operations;

    Lockstep(Mode mode, unsigned seed)
        : mode_{mode}, random_{mode, seed}, unicorn_{mode}, program_{from_bytes(
                                                                mode, random_code.start, {0x90})} {
        for (std::size_t at = 0; at < random_data.size; at += 8) {
            const Word value =
                at % 64 < 24 ? random_data.start + random_.value() % 0x1000 : random_.value();
            std::memcpy(&start_.memory[at], &value, sizeof value);
        }
    }

    void run(unsigned trials) {
        unsigned begun = 0;
        cpu_.retired.listen([&](const Retirement&) {
            if (begun != 0) {
                compare();
            }
            ++begun;
            begin_trial();
        });
        const Stop stop = simulation_.run(never, [&](Cycles) { return begun <= trials; });
        if (stop.reason != Stop::Reason::interrupt) {
            note(stop.message);
        }
    }

private:
    void begin_trial() {
        do {
            trial_ = random_.next();
            start_.registers.assign(trial_.registers.begin(),
                                    trial_.registers.begin() + std::ssize(cpu_.register_names()) -
                                        2);
            start_.registers.insert(start_.registers.end(),
                                    {trial_.instruction.address, trial_.flags});
        } while (is_beyond_unicorn(mode_, trial_) || !(expected_ = unicorn_.step(trial_, start_)));
        simulation_.board().poke(random_code.start, blank_code);
        simulation_.board().poke(trial_.instruction.address, trial_.bytes);
        simulation_.board().poke(random_data.start, start_.memory);
        for (std::size_t index = 0; index < start_.registers.size(); ++index) {
            cpu_.write_register(index, start_.registers[index]);
        }
        operations.insert(trial_.instruction.op);
    }

    void compare() {
        for (std::size_t index = 0; index < start_.registers.size(); ++index) {
            const Word mask = index + 1 == start_.registers.size()
                                  ? compared_flags & ~trial_.undefined_flags
                                  : ~Word{0};
            if (((cpu_.read_register(index) ^ expected_->registers[index]) & mask) != 0) {
                note(fmt::format("{} is {:X}, not {:X}", cpu_.register_names()[index],
                                 cpu_.read_register(index), expected_->registers[index]));
            }
        }
        State ours;
        simulation_.board().peek(random_data.start, ours.memory);
        if (ours.memory != expected_->memory) {
            note("memory differs");
        }
    }

    void note(const std::string& what) {
        differences.push_back(
            fmt::format("{} ({:02X}): {}; from {:X}",
                        disassemble(mode_, trial_.instruction.address, trial_.bytes),
                        fmt::join(trial_.bytes, " "), what, fmt::join(start_.registers, " ")));
    }

    Mode mode_;
    RandomInstructions random_;
    Unicorn unicorn_;
    Program program_;
    ScriptedTerminal terminal_;
    Simulation simulation_{program_, terminal_};
    Processor& cpu_ = simulation_.processor();
    Trial trial_;
    State start_;
    std::optional<State> expected_;
};

} // namespace

TEST_CASE("random instructions leave the same registers, flags and memory as in Unicorn") {
    const Mode mode = GENERATE(Mode::x32, Mode::x64);
    Lockstep lockstep{mode, 1 + Catch::rngSeed()};
    lockstep.run(20'000);
    INFO(machine_for(mode) << "\n" << fmt::to_string(fmt::join(lockstep.differences, "\n")));
    CHECK(lockstep.differences.empty());
    CHECK(lockstep.operations.size() >= 75);
}

} // namespace callsim::x86
