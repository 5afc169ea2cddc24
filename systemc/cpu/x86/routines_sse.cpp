// SSE and SSE2: their operands' way through the bus, and their state.

#include "callsim/cpu/x86/control_store.hpp"
#include "callsim/cpu/x86/sse_operations.hpp"

#include <Zydis/Mnemonic.h>
#include <fmt/format.h>

namespace callsim::x86 {

#ifdef __x86_64__

namespace {

std::span<std::uint8_t> bytes_in(Vector& vector, unsigned count) {
    return {reinterpret_cast<std::uint8_t*>(&vector), count};
}

void require_vector_alignment(const Datapath& d) {
    if (d.operand_address % sizeof(Vector) != 0) {
        throw Fault{
            fmt::format("this instruction needs an address that is a multiple of 16, not "
                        "{:X}; a C function expects the stack pointer to be one at the call",
                        d.operand_address)};
    }
}

Address vector_address(const Datapath& d, const Instruction& in, const Operand& operand) {
    if (operand.size == sizeof(Vector) && in.mnemonic != ZYDIS_MNEMONIC_MOVDQU &&
        in.mnemonic != ZYDIS_MNEMONIC_MOVUPS && in.mnemonic != ZYDIS_MNEMONIC_MOVUPD) {
        require_vector_alignment(d);
    }
    return d.operand_address;
}

Vector load_vector(Datapath& d, const Instruction& in, const Operand& source) {
    Vector value{};
    if (source.kind == Operand::Kind::vector) {
        value = d.floats->xmm[source.number];
    } else if (source.is_memory()) {
        d.read_bytes(vector_address(d, in, source), bytes_in(value, source.size));
    } else {
        value[0] = source.is_immediate() ? in.immediate & 0xFF : d.get(source);
    }
    return value;
}

/// MASKMOVDQU takes a clock for each byte.
void store_masked(Datapath& d, const Instruction& in) {
    Vector value = d.floats->xmm[in.operands[0].number];
    Vector mask = d.floats->xmm[in.operands[1].number];
    for (unsigned byte = 0; byte < sizeof value; ++byte) {
        if (bytes_in(mask, sizeof mask)[byte] >= 0x80) {
            d.write(d.registers.read(di, in.address_size) + byte, 1,
                    bytes_in(value, sizeof value)[byte], Traffic::data);
        }
        d.step("store");
    }
}

void run_sse(Datapath& d, const Instruction& in) {
    const SseOperation& operation = sse_operation(in.mnemonic);
    if (operation.compute == nullptr) {
        return in.mnemonic == ZYDIS_MNEMONIC_MASKMOVDQU
                   ? store_masked(d, in)
                   : throw Fault{"this instruction belongs with MMX, which is not modelled"};
    }
    FloatUnit& unit = *d.floats;
    const Operand& target = in.operands[0];
    const bool is_to_vector = target.kind == Operand::Kind::vector;
    SseOperation::Operands x{is_to_vector ? unit.xmm[target.number] : Vector{},
                             load_vector(d, in, in.operands[1]), in, d.registers.flags};
    d.microcode(std::max(operation.clocks, 1U) - 1);
    if (operation.is_arithmetic) {
        const std::uint32_t hosts = unit.begin_sse_arithmetic();
        operation.compute(x);
        unit.end_sse_arithmetic(hosts);
    } else {
        operation.compute(x);
    }
    unit.result = x.a;
    if (target.is_memory()) {
        return d.write_bytes(vector_address(d, in, target), bytes_in(x.a, target.size));
    }
    if (is_to_vector) {
        unit.xmm[target.number] = x.a;
    } else {
        d.put(target, x.a[0]);
    }
    if (operation.clocks != 0 || !in.operands[1].is_memory()) {
        d.step(operation.clocks != 0 ? "operate" : "move");
    }
}

/// LDMXCSR and STMXCSR take the counts of FLDCW and FNSTCW.
void load_mxcsr(Datapath& d, const Instruction& in) {
    d.floats->set_mxcsr(d.load(in.operands[0]));
    d.microcode(3);
}

void store_mxcsr(Datapath& d, const Instruction& in) {
    d.microcode(1);
    d.commit(in.operands[0], d.floats->mxcsr);
}

/// A 32-bit program has only eight XMM registers.
std::span<std::uint8_t> used_part(const Datapath& d, FloatUnit::Image& image) {
    require_vector_alignment(d);
    return std::span{image}.first(image.size() - (d.mode == Mode::x32 ? 8 * sizeof(Vector) : 0));
}

void save_floats(Datapath& d, const Instruction& /*in*/) {
    FloatUnit::Image image = d.floats->save();
    d.write_bytes(d.operand_address, used_part(d, image));
}

void restore_floats(Datapath& d, const Instruction& /*in*/) {
    FloatUnit::Image image{};
    d.read_bytes(d.operand_address, used_part(d, image));
    d.floats->restore(image);
}

} // namespace

void add_sse_routines(ControlStore& store) {
    store.add(Op::sse, run_sse);
    store.add(Op::ldmxcsr, load_mxcsr);
    store.add(Op::stmxcsr, store_mxcsr);
    store.add(Op::fxsave, save_floats);
    store.add(Op::fxrstor, restore_floats);
}

#else

void add_sse_routines(ControlStore& /*store*/) {}

#endif

} // namespace callsim::x86
