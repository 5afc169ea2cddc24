#include "callsim/cpu/s360/decimal_unit.hpp"

#include "callsim/cpu/s360/packed.hpp"

#include <bit>

namespace callsim::s360 {
namespace {

/// Holds the 31 digits of the longest field.
__extension__ using Magnitude = unsigned __int128;

struct Packed {
    Magnitude magnitude = 0;
    bool is_minus = false;
};

/// Bytes of the work area.
struct Field {
    unsigned place;
    unsigned bytes;

    [[nodiscard]] unsigned words() const { return (bytes + 3) / 4; }
    /// The least magnitude that does not fit.
    [[nodiscard]] Magnitude limit() const {
        Magnitude power = 10;
        for (unsigned byte = 1; byte < bytes; ++byte) {
            power *= 100;
        }
        return power;
    }
};

class DecimalUnit {
public:
    explicit DecimalUnit(Datapath& d)
        : d_{d}, first_{0, d.working.r1_field() + 1}, second_{16, d.working.r2_field() + 1} {}

    void run() {
        d_.working.write(Register::g1, first_.bytes);
        d_.working.write(Register::g2, 0);
        const Packed first = read(first_);
        const Packed second = read(second_);
        switch (d_.working.opcode()) {
        case find_encoding("ZAP")->opcode:
            return keep_sum(second);
        case find_encoding("AP")->opcode:
            return keep_sum(add(first, second));
        case find_encoding("SP")->opcode:
            return keep_sum(add(first, {second.magnitude, !second.is_minus}));
        case find_encoding("CP")->opcode:
            keep_sum(add(first, {second.magnitude, !second.is_minus}));
            return d_.working.write(Register::s0, 0);
        case find_encoding("MP")->opcode:
            return multiply(first, second);
        default:
            return divide(first, second);
        }
    }

private:
    using Register = Datapath::Register;

    [[nodiscard]] Packed read(const Field& field) const {
        Packed number;
        for (unsigned offset = 0; offset < field.bytes; ++offset) {
            const Byte byte = d_.work.byte(field.place + offset);
            number.magnitude = number.magnitude * 10 + (byte >> 4);
            if (offset + 1 < field.bytes) {
                number.magnitude = number.magnitude * 10 + (byte & 15);
            } else {
                number.is_minus = is_minus_code(byte & 15);
            }
        }
        return number;
    }

    /// Digits that do not fit are lost.
    void write(const Field& field, Packed number) {
        const auto next_digit = [&] {
            const auto digit = static_cast<unsigned>(number.magnitude % 10);
            number.magnitude /= 10;
            return digit;
        };
        for (unsigned offset = field.bytes; offset-- != 0;) {
            const unsigned low =
                offset + 1 == field.bytes ? d_.psw.sign(number.is_minus) : next_digit();
            d_.work.set_byte(field.place + offset, next_digit() << 4 | low);
        }
    }

    /// The step that asked is the first of them.
    void take(unsigned cycles) { d_.working.write(Register::g, cycles - 1); }

    /// A cycle for each word, and another if the sum has to be complemented.
    Packed add(const Packed& first, const Packed& second) {
        const bool signs_differ = first.is_minus != second.is_minus;
        if (signs_differ && first.magnitude < second.magnitude) {
            take(2 * first_.words());
            return {second.magnitude - first.magnitude, second.is_minus};
        }
        take(first_.words());
        return {signs_differ ? first.magnitude - second.magnitude
                             : first.magnitude + second.magnitude,
                first.is_minus};
    }

    void keep_sum(const Packed& sum) {
        write(first_, {sum.magnitude, sum.is_minus && sum.magnitude != 0});
        d_.working.write(Register::md, sum.magnitude == 0 ? 0 : sum.is_minus ? 1 : 2);
        d_.working.write(Register::s0, sum.magnitude >= first_.limit() ? 1 : 0);
    }

    /// What the second operand's length leaves of the first: a multiplicand's room, or a quotient.
    [[nodiscard]] Field room() const { return {0, first_.bytes - second_.bytes}; }

    /// Each digit of a multiplier or quotient takes a shift, and an addition for each bit that is
    /// set.
    void take_for_digits(Magnitude digits) {
        const unsigned addition = Field{0, second_.bytes + 1}.words();
        unsigned cycles = 0;
        for (unsigned place = 1; place < 2 * room().bytes; ++place, digits /= 10) {
            cycles += 4 + addition * std::popcount(static_cast<unsigned>(digits % 10));
        }
        take(cycles);
    }

    void multiply(const Packed& first, const Packed& second) {
        if (first.magnitude >= room().limit()) {
            throw ProgramCheck{
                Exception::data,
                "MP's first operand needs as many leading zero bytes as its second has bytes"};
        }
        take_for_digits(first.magnitude);
        write(first_, {first.magnitude * second.magnitude, first.is_minus != second.is_minus});
    }

    void divide(const Packed& first, const Packed& second) {
        if (second.magnitude == 0 || first.magnitude / second.magnitude >= room().limit()) {
            throw ProgramCheck{Exception::decimal_divide, second.magnitude == 0
                                                              ? "division by zero"
                                                              : "the quotient does not fit"};
        }
        take_for_digits(first.magnitude / second.magnitude);
        write(room(), {first.magnitude / second.magnitude, first.is_minus != second.is_minus});
        write({room().bytes, second_.bytes}, {first.magnitude % second.magnitude, first.is_minus});
        d_.working.write(Register::g1, room().bytes);
        d_.working.write(Register::g2, second_.bytes);
    }

    Datapath& d_;
    Field first_;
    Field second_;
};

} // namespace

void work_out_decimal(Datapath& d) {
    DecimalUnit{d}.run();
}

} // namespace callsim::s360
