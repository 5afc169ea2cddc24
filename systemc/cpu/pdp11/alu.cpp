#include "callsim/cpu/pdp11/alu.hpp"

#include "callsim/cpu/pdp11/register_file.hpp"

namespace callsim::pdp11 {
namespace {

constexpr unsigned condition_codes = negative_bit | zero_bit | overflow_bit | carry_bit;

/// The arithmetic of one width, given by its sign bit.
template <unsigned Sign>
class Arithmetic {
public:
    Arithmetic(Word destination, Word psw) : whole_{destination}, psw_{psw} {}

    [[nodiscard]] Alu::Result operate(Operation operation, unsigned source) const {
        const unsigned value = whole_ & mask;
        source &= mask;
        switch (operation) {
        case Operation::cmp:
            return flags_only(subtract(source, value));
        case Operation::bit:
            return flags_only(logical(source & value));
        case Operation::tst:
            return flags_only(result(value, false, false));
        case Operation::bic:
            return logical(~source & value);
        case Operation::bis:
            return logical(source | value);
        case Operation::exclusive_or:
            return logical(source ^ value);
        case Operation::add:
            return add(value, source);
        case Operation::sub:
            return subtract(value, source);
        case Operation::adc:
            return add(value, carry());
        case Operation::sbc:
            return subtract(value, carry());
        case Operation::neg:
            return subtract(0, value);
        case Operation::inc:
            return result(value + 1, value == Sign - 1, carry());
        case Operation::dec:
            return result(value - 1, value == Sign, carry());
        case Operation::clr:
            return result(0, false, false);
        case Operation::com:
            return result(~value, false, true);
        case Operation::ror:
            return shifted(value >> 1 | (carry() ? Sign : 0), value & 1);
        case Operation::asr:
            return shifted(value >> 1 | (value & Sign), value & 1);
        case Operation::rol:
            return shifted(value << 1 | carry(), value & Sign);
        case Operation::asl:
            return shifted(value << 1, value & Sign);
        case Operation::sxt:
            return logical((psw_ & negative_bit) != 0 ? mask : 0);
        case Operation::swab:
            return {static_cast<Word>(value << 8 | value >> 8),
                    Arithmetic<0200>{static_cast<Word>(value >> 8), psw_}
                        .operate(Operation::tst, 0)
                        .psw};
        case Operation::mtps:
            return {whole_, static_cast<Word>((psw_ & trace_bit) | (value & ~trace_bit))};
        default:
            return logical(source);
        }
    }

private:
    static constexpr unsigned mask = 2 * Sign - 1;

    [[nodiscard]] bool carry() const { return (psw_ & carry_bit) != 0; }

    [[nodiscard]] Alu::Result result(unsigned value, bool overflowed, bool carried) const {
        value &= mask;
        const unsigned flags = ((value & Sign) != 0 ? negative_bit : 0) |
                               (value == 0 ? zero_bit : 0) | (overflowed ? overflow_bit : 0) |
                               (carried ? carry_bit : 0);
        return {static_cast<Word>((whole_ & ~mask) | value),
                static_cast<Word>((psw_ & ~condition_codes) | flags)};
    }
    [[nodiscard]] Alu::Result logical(unsigned value) const {
        return result(value, false, carry());
    }
    [[nodiscard]] Alu::Result add(unsigned a, unsigned b) const {
        return result(a + b, (~(a ^ b) & (a ^ (a + b)) & Sign) != 0, a + b > mask);
    }
    [[nodiscard]] Alu::Result subtract(unsigned a, unsigned b) const {
        return result(a - b, ((a ^ b) & (a ^ (a - b)) & Sign) != 0, a < b);
    }
    [[nodiscard]] Alu::Result shifted(unsigned value, unsigned out) const {
        return result(value, ((value & Sign) != 0) != (out != 0), out != 0);
    }
    [[nodiscard]] Alu::Result flags_only(Alu::Result computed) const {
        return {whole_, computed.psw};
    }

    Word whole_;
    Word psw_;
};

} // namespace

Alu::Result Alu::operate(Operation operation, bool is_byte, Word source, Word destination,
                         Word psw) {
    return is_byte ? Arithmetic<0200>{destination, psw}.operate(operation, source)
                   : Arithmetic<0100000>{destination, psw}.operate(operation, source);
}

bool Alu::condition_holds(Word branch, Word psw) {
    const bool n = (psw & negative_bit) != 0;
    const bool z = (psw & zero_bit) != 0;
    const bool v = (psw & overflow_bit) != 0;
    const bool c = (psw & carry_bit) != 0;
    // Branches come in pairs: bit 8 says which outcome of the test takes them.
    const std::array<bool, 8> tests = {true, z, n != v, z || n != v, n, c || z, v, c};
    return tests[(branch >> 13 & 4) | (branch >> 9 & 3)] == ((branch & 0400) != 0);
}

void Alu::show(Cycles now, Word a, Word b, Word result) {
    a_probe_.set(now, a);
    b_probe_.set(now, b);
    result_probe_.set(now, result);
}

} // namespace callsim::pdp11
