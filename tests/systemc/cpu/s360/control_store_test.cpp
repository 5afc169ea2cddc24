// Release 0.1 let a program put a sequencer and routines of its own on the datapath.

#include "callsim/bus/bind_all.hpp"
#include "callsim/cpu/s360/byte_stream.hpp"
#include "callsim/cpu/s360/control_store.hpp"
#include "callsim/cpu/s360/cpu.hpp"
#include "callsim/memory/memory_system.hpp"
#include "callsim/testing/catch.hpp"

#include "random_cases.hpp"

namespace callsim::s360 {
namespace {

constexpr Word own_entry = 0x200;
constexpr Word own_storage_size = 8192;

/// It takes no time to fetch, and has no EX.
class OwnCpu : public Core {
public:
    Datapath d;
    ControlStore store;

    OwnCpu(const sc_core::sc_module_name& name, const Config& config)
        : Core{name, config.clock}, d{*this, timeline(), config} {}

    [[nodiscard]] std::span<const std::string_view> register_names() const override { return {}; }
    [[nodiscard]] std::uint64_t read_register(std::size_t index) const override {
        return d.gpr[static_cast<unsigned>(index)];
    }
    void write_register(std::size_t /*index*/, std::uint64_t /*value*/) override {}
    void start_at(Address entry) override { d.jump(static_cast<Word>(entry)); }
    [[nodiscard]] Address current_instruction() const override { return d.instruction_address; }
    [[nodiscard]] std::string disassemble(Address /*address*/) override { return {}; }
    [[nodiscard]] std::uint64_t instructions() const override { return 0; }
    [[nodiscard]] std::span<const std::string_view> cause_names() const override {
        return s360::cause_names;
    }

private:
    Stop execute() override {
        while (!d.stop) {
            std::optional<Exception> caught;
            try {
                decode();
                store[d.instruction.opcode()].routine(d);
            } catch (const ProgramCheck& check) {
                caught = check.exception;
            }
            if (caught) {
                swap_psws(d, program_psws, static_cast<unsigned>(*caught));
            }
        }
        return *d.stop;
    }

    void decode() {
        Instruction& it = d.instruction;
        for (unsigned half = 0; half < it.halves.size(); ++half) {
            it.halves[half] = __builtin_bswap16(
                static_cast<Half>(d.storage.port.peek(d.psw.address + 2 * half, 2).value_or(0)));
        }
        d.psw.length_code = length_of(it.opcode()) / 2;
        d.psw.address += length_of(it.opcode());
        const auto based = [this](unsigned half) {
            return d.adder.add_base(half >> 12, half >> 12 != 0 ? d.gpr[half >> 12] : 0,
                                    half % base_reach);
        };
        it.source = based(it.halves[2]);
        it.address = based(it.halves[1]);
        if (it.opcode() < 0x80 && it.r2() != 0) {
            it.address = d.adder.add_index(d.gpr[it.r2()]);
        }
    }
};

/// An interruption ends the case.
Storage framed(Storage storage) {
    storage.put(0x60, 0x0002'0000'0000'0060, 8);
    storage.put(0x68, 0x0002'0000'0000'0068, 8);
    storage.put_hex(own_entry, "980F0800 82000840"); // LM and LPSW
    return storage;
}

/// Puts the registers where they were loaded from, so that one comparison covers all.
void keep_registers(Storage& storage, const Processor& cpu) {
    for (unsigned number = 0; number < GeneralRegisters::count; ++number) {
        storage.put(layout::work + 4 * number, cpu.read_register(number));
    }
}

Storage after_own_cpu(Storage storage, Routine added = nullptr) {
    const Kernel kernel;
    const Timebase timebase{2'000'000};
    MemorySystem memory{"memory", {.clock = {timebase}, .ram = {{0, own_storage_size}}}};
    OwnCpu cpu{"cpu", {{timebase}, {own_storage_size - SystemArea::size}}};
    bind_all(cpu, memory);
    memory.complete();
    memory.poke(0, storage.bytes);
    if (added != nullptr) {
        cpu.store.add(0x51, added);
    }
    cpu.start_at(own_entry);
    run_kernel_until(timebase.at(100'000));
    REQUIRE(cpu.stop());
    memory.peek(0, storage.bytes);
    keep_registers(storage, cpu);
    return storage;
}

Storage after_our_cpu(Storage storage) {
    Program program = storage.program(own_entry);
    program.settings.set("memory.size", std::to_string(own_storage_size));
    testing::Run run{program};
    storage.read_from(run.until().simulation().board());
    keep_registers(storage, run.simulation().processor());
    return storage;
}

TEST_CASE("the control store's routines serve a sequencer of someone else's") {
    RandomCases random{1 + Catch::rngSeed()};
    for (const Encoding& encoding : RandomCases::instructions()) {
        for (unsigned round = 0; round < 3 && encoding.mnemonic != "EX"; ++round) {
            INFO(encoding.mnemonic);
            const Storage before = framed(random.make(encoding));
            const bool agree = after_own_cpu(before).bytes == after_our_cpu(before).bytes;
            CHECK(agree);
        }
    }
}

TEST_CASE("a routine in C++ has the adder's latches, the mover and whole accesses") {
    Storage before = framed(Storage{layout::end});
    before.put(layout::psw + 4, layout::code);
    before.put_hex(layout::code, "41200007 51200900 0A01");
    before.put_hex(layout::data, "00000023 FFFE0000");
    const Storage after = after_own_cpu(before, [](Datapath& d) {
        word_operand(d);
        d.alu.left = d.gpr[d.pair()];
        d.gpr.write(d.pair(), d.alu.add());
        d.steps(2, "add");
        d.instruction.address += 4;
        halfword_operand(d);
        d.gpr.write(d.pair() + 1, d.alu.pass());
        d.mover.clear();
        make_byte(d, layout::data + 1, combine(Logic::bit_or, take_byte(d, layout::data + 3), 0x40),
                  true);
        d.gpr.write(4, d.test_and_set(layout::data + 3));
    });
    CHECK(after.get(layout::work + 4 * 2) == 42);
    CHECK(after.get(layout::work + 4 * 3) == 0xFFFF'FFFE);
    CHECK(after.get(layout::work + 4 * 4) == 0x23);
    CHECK(after.get(layout::data) == 0x0063'00FF);
}

} // namespace
} // namespace callsim::s360
