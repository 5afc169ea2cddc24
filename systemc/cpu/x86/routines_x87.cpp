// The x87: its operands' way through the bus, and its clocks.

#include "callsim/cpu/x86/control_store.hpp"
#include "callsim/cpu/x86/float_unit.hpp"

#include <Zydis/Mnemonic.h>

namespace callsim::x86 {

#ifdef __x86_64__

namespace {

/// The i486's published count or, where that is a range, its middle. 0 for what is not modelled.
unsigned x87_clocks(ZydisMnemonic mnemonic, unsigned memory_bytes) {
    const auto by_size = [memory_bytes](unsigned of_2, unsigned of_4, unsigned of_8,
                                        unsigned other) {
        return memory_bytes == 2   ? of_2
               : memory_bytes == 4 ? of_4
               : memory_bytes == 8 ? of_8
                                   : other;
    };
    // clang-format off
    switch (mnemonic) {
#define IS(NAME) case ZYDIS_MNEMONIC_##NAME
    IS(FADD): IS(FADDP): IS(FSUB): IS(FSUBP): IS(FSUBR): IS(FSUBRP): return 14;
    IS(FMUL): IS(FMULP):                                   return by_size(0, 11, 14, 16);
    IS(FDIV): IS(FDIVP): IS(FDIVR): IS(FDIVRP):            return 73;
    IS(FIADD): IS(FISUB): IS(FISUBR):                      return by_size(27, 25, 0, 0);
    IS(FIMUL):                                             return by_size(25, 23, 0, 0);
    IS(FIDIV): IS(FIDIVR):                                 return by_size(87, 85, 0, 0);
    IS(FICOM): IS(FICOMP):                                 return by_size(18, 16, 0, 0);
    IS(FCOM): IS(FCOMP): IS(FUCOM): IS(FUCOMP): IS(FTST):  return 4;
    IS(FCOMPP): IS(FUCOMPP):                               return 5;
    IS(FLD):                                               return memory_bytes == 10 ? 6 : by_size(0, 3, 3, 4);
    IS(FST): IS(FSTP): IS(FSTPNCE):                        return memory_bytes == 10 ? 6 : by_size(0, 7, 8, 3);
    IS(FILD):                                              return by_size(14, 10, 14, 0);
    IS(FIST): IS(FISTP): IS(FISTTP):                       return 31;
    IS(FBLD):                                              return 86;
    IS(FBSTP):                                             return 174;
    IS(FLDZ): IS(FLD1): IS(FXCH): IS(FLDCW):               return 4;
    IS(FLDPI): IS(FLDL2E): IS(FLDL2T): IS(FLDLG2): IS(FLDLN2): IS(FXAM): return 8;
    IS(FABS): IS(FFREE): IS(FFREEP): IS(FINCSTP): IS(FDECSTP): IS(FNOP): IS(FNSTCW): IS(FNSTSW): return 3;
    IS(FCHS):                                              return 6;
    IS(FSQRT):                                             return 85;
    IS(FRNDINT):                                           return 25;
    IS(FSCALE):                                            return 31;
    IS(FXTRACT):                                           return 18;
    IS(FPREM):                                             return 104;
    IS(FPREM1):                                            return 119;
    IS(FSIN): IS(FCOS):                                    return 305;
    IS(FSINCOS):                                           return 328;
    IS(FPTAN):                                             return 236;
    IS(FPATAN):                                            return 260;
    IS(F2XM1):                                             return 209;
    IS(FYL2X):                                             return 262;
    IS(FYL2XP1):                                           return 248;
    IS(FWAIT):                                             return 2;
    IS(FNCLEX):                                            return 7;
    IS(FNINIT):                                            return 17;
    IS(FLDENV):                                            return memory_bytes == 28 ? 34 : 0;
    IS(FNSTENV):                                           return memory_bytes == 28 ? 56 : 0;
    IS(FRSTOR):                                            return memory_bytes == 108 ? 120 : 0;
    IS(FNSAVE):                                            return memory_bytes == 108 ? 143 : 0;
    // The i486 lacks these, and we give them the counts of FCOM and FLD.
    IS(FCOMI): IS(FCOMIP): IS(FUCOMI): IS(FUCOMIP):
    IS(FCMOVB): IS(FCMOVBE): IS(FCMOVE): IS(FCMOVU):
    IS(FCMOVNB): IS(FCMOVNBE): IS(FCMOVNE): IS(FCMOVNU):   return 4;
#undef IS
    default:                                               return 0;
    }
    // clang-format on
}

/// An exception is taken by the next instruction that waits, which is nearly any.
bool waits_for_x87(ZydisMnemonic mnemonic) {
    return mnemonic != ZYDIS_MNEMONIC_FNCLEX && mnemonic != ZYDIS_MNEMONIC_FNINIT &&
           mnemonic != ZYDIS_MNEMONIC_FNSAVE && mnemonic != ZYDIS_MNEMONIC_FNSTCW &&
           mnemonic != ZYDIS_MNEMONIC_FNSTENV && mnemonic != ZYDIS_MNEMONIC_FNSTSW;
}

void compute_x87(Datapath& d, const Instruction& in, FloatUnit::X87Operand& operand) {
    constexpr std::uint16_t status_to_ax = 0xDFE0;
    Flags& flags = d.registers.flags;
    if (in.second_immediate == status_to_ax) {
        d.registers.write(ax, 2, d.floats->x87.status);
    } else if (in.mnemonic != ZYDIS_MNEMONIC_FWAIT) {
        d.floats->run_x87(in.second_immediate, operand, flags);
    }
    if (in.mnemonic == ZYDIS_MNEMONIC_FCOMI || in.mnemonic == ZYDIS_MNEMONIC_FCOMIP ||
        in.mnemonic == ZYDIS_MNEMONIC_FUCOMI || in.mnemonic == ZYDIS_MNEMONIC_FUCOMIP) {
        flags.overflow = flags.sign = flags.adjust = false;
    }
}

void run_x87(Datapath& d, const Instruction& in) {
    const auto mnemonic = static_cast<ZydisMnemonic>(in.mnemonic);
    const unsigned stored = in.operands[0].size;
    const unsigned loaded = in.operands[1].size;
    const unsigned clocks = x87_clocks(mnemonic, stored + loaded);
    if (clocks == 0) {
        throw Fault{"this x87 instruction is not modelled: it is for the 8087, the 80287 or 16-bit "
                    "code"};
    }
    if (waits_for_x87(mnemonic)) {
        d.floats->require_no_x87_exception();
    }
    FloatUnit::X87Operand operand{};
    d.read_bytes(d.operand_address, std::span{operand}.first(loaded));
    d.microcode(clocks - d.slots_in(stored + loaded) - 1);
    compute_x87(d, in, operand);
    d.step("operate");
    d.write_bytes(d.operand_address, std::span{operand}.first(stored));
}

} // namespace

void add_x87_routines(ControlStore& store) {
    store.add(Op::x87, run_x87);
}

#else

void add_x87_routines(ControlStore& /*store*/) {}

#endif

} // namespace callsim::x86
