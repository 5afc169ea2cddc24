// Decimal arithmetic and editing. Operands are gathered in local storage a byte at a time, and a
// sum takes a step for each word. The steps are our own, so the times are estimates.

#include "callsim/cpu/s360/byte_stream.hpp"
#include "callsim/cpu/s360/control_store.hpp"
#include "callsim/cpu/s360/packed.hpp"

namespace callsim::s360 {
namespace {

/// Holds the 31 digits of the longest field.
__extension__ using Magnitude = unsigned __int128;

struct Packed {
    Magnitude magnitude = 0;
    bool is_minus = false;
};

struct Field {
    Word address;
    unsigned bytes;

    /// The least magnitude that does not fit.
    [[nodiscard]] Magnitude limit() const {
        Magnitude power = 10;
        for (unsigned byte = 1; byte < bytes; ++byte) {
            power *= 100;
        }
        return power;
    }
};

Field first_field(const Datapath& d) {
    return {d.instruction.address, d.instruction.r1() + 1};
}

Field second_field(const Datapath& d) {
    return {d.instruction.source, d.instruction.r2() + 1};
}

Packed read_packed(Datapath& d, const Field& field) {
    d.mover.clear();
    d.step("set the byte counters");
    Packed number;
    for (unsigned offset = 0; offset < field.bytes; ++offset) {
        const Byte byte = take_byte(d, field.address + offset);
        number.magnitude = number.magnitude * 10 + checked_digit(byte >> 4);
        if (offset + 1 < field.bytes) {
            number.magnitude = number.magnitude * 10 + checked_digit(byte & 15);
        } else {
            number.is_minus = is_minus(byte & 15);
        }
    }
    return number;
}

/// Digits that do not fit are lost.
void write_packed(Datapath& d, const Field& field, Packed number) {
    std::array<Byte, 16> bytes{};
    const auto next_digit = [&] {
        const auto digit = static_cast<unsigned>(number.magnitude % 10);
        number.magnitude /= 10;
        return digit;
    };
    for (unsigned offset = field.bytes; offset-- != 0;) {
        const unsigned low = offset + 1 == field.bytes ? d.psw.sign(number.is_minus) : next_digit();
        bytes[offset] = static_cast<Byte>(next_digit() << 4 | low);
    }
    for (unsigned offset = 0; offset < field.bytes; ++offset) {
        make_byte(d, field.address + offset, bytes[offset], offset + 1 == field.bytes);
    }
}

void pass_through_adder(Datapath& d, const Field& field, const char* what) {
    d.steps((field.bytes + 3) / 4, what);
}

Packed add_packed(Datapath& d, const Packed& first, const Packed& second) {
    pass_through_adder(d, first_field(d), "add a word of digits");
    if (first.is_minus == second.is_minus) {
        return {first.magnitude + second.magnitude, first.is_minus};
    }
    if (first.magnitude >= second.magnitude) {
        return {first.magnitude - second.magnitude, first.is_minus};
    }
    pass_through_adder(d, first_field(d), "recomplement a word of digits");
    return {second.magnitude - first.magnitude, second.is_minus};
}

Packed read_addend(Datapath& d, bool is_negated) {
    Packed number = read_packed(d, second_field(d));
    number.is_minus = number.is_minus != is_negated;
    return number;
}

void set_decimal_condition(Datapath& d, const Packed& number) {
    d.psw.condition = number.magnitude == 0 ? 0 : number.is_minus ? 1 : 2;
    d.step("set CC");
}

void store_sum(Datapath& d, const Packed& sum) {
    write_packed(d, first_field(d), {sum.magnitude, sum.is_minus && sum.magnitude != 0});
    set_decimal_condition(d, sum);
    if (sum.magnitude >= first_field(d).limit()) {
        d.overflow(2, Exception::decimal_overflow);
    }
}

template <bool subtracts>
Packed sum_fields(Datapath& d) {
    const Packed first = read_packed(d, first_field(d));
    return add_packed(d, first, read_addend(d, subtracts));
}

/// What the second operand's length leaves of the first: a multiplicand's room, or a quotient.
Field shortened_field(const Datapath& d) {
    const unsigned second = second_field(d).bytes;
    if (second > 8 || second >= first_field(d).bytes) {
        throw ProgramCheck{
            Exception::specification,
            "the second operand of MP or DP must be shorter than the first, and 8 bytes at most"};
    }
    return {d.instruction.address, first_field(d).bytes - second};
}

/// Each digit of a multiplier or quotient takes a shift, and an addition for each bit that is set.
void work_through_digits(Datapath& d, const Field& digits_field, Magnitude digits) {
    for (unsigned place = 1; place < 2 * digits_field.bytes; ++place, digits /= 10) {
        for (int sums = std::popcount(static_cast<unsigned>(digits % 10)); sums != 0; --sums) {
            pass_through_adder(d, {0, second_field(d).bytes + 1}, "add a multiple's word");
        }
        d.steps(4, "go on to the next digit");
    }
}

void multiply_packed(Datapath& d) {
    const Field room = shortened_field(d);
    const Packed first = read_packed(d, first_field(d));
    const Packed second = read_packed(d, second_field(d));
    if (first.magnitude >= room.limit()) {
        throw ProgramCheck{
            Exception::data,
            "MP's first operand needs as many leading zero bytes as its second has bytes"};
    }
    work_through_digits(d, room, first.magnitude);
    write_packed(d, first_field(d),
                 {first.magnitude * second.magnitude, first.is_minus != second.is_minus});
}

void divide_packed(Datapath& d) {
    const Field quotient = shortened_field(d);
    const Packed first = read_packed(d, first_field(d));
    const Packed second = read_packed(d, second_field(d));
    if (second.magnitude == 0 || first.magnitude / second.magnitude >= quotient.limit()) {
        throw ProgramCheck{Exception::decimal_divide, second.magnitude == 0
                                                          ? "division by zero"
                                                          : "the quotient does not fit"};
    }
    work_through_digits(d, quotient, first.magnitude / second.magnitude);
    write_packed(d, quotient,
                 {first.magnitude / second.magnitude, first.is_minus != second.is_minus});
    write_packed(d, {quotient.address + quotient.bytes, second_field(d).bytes},
                 {first.magnitude % second.magnitude, first.is_minus});
}

/// The state of ED and EDMK as they go through the pattern.
class Editor {
public:
    Editor(Datapath& d, bool marks) : d_{d}, source_{d.instruction.source}, marks_{marks} {}

    void run() {
        d_.mover.clear();
        for (Word offset = 0; offset <= d_.instruction.byte(); ++offset) {
            const Word address = d_.instruction.address + offset;
            if (offset == 0 || address % 4 == 0) {
                d_.mover.result = d_.read(address);
            }
            const Byte code = byte_of(d_.mover.result, address);
            fill_ = offset == 0 ? code : fill_;
            d_.step("decode a pattern byte");
            make_byte(d_, address, edit(code, address), offset == d_.instruction.byte());
        }
        d_.psw.condition = !is_nonzero_ ? 0 : is_significant_ ? 1 : 2;
        d_.step("set CC");
    }

private:
    static constexpr Byte digit_selector = 0x20;
    static constexpr Byte significance_starter = 0x21;
    static constexpr Byte field_separator = 0x22;

    unsigned edit(Byte code, Word address) {
        if (code == field_separator) {
            is_significant_ = is_nonzero_ = false;
        }
        if (code != digit_selector && code != significance_starter) {
            return is_significant_ ? code : fill_;
        }
        bool meets_plus = false;
        const unsigned digit = next_digit(meets_plus);
        if (marks_ && digit != 0 && !is_significant_) {
            d_.gpr.write(1, (d_.gpr[1] & ~address_mask) | (address & address_mask));
            d_.step("r1 = the first significant digit's address");
        }
        const bool shows = is_significant_ || digit != 0;
        is_nonzero_ = is_nonzero_ || digit != 0;
        is_significant_ = (shows || code == significance_starter) && !meets_plus;
        return shows ? d_.psw.zone() | digit : fill_;
    }

    unsigned next_digit(bool& meets_plus) {
        d_.step("select a digit");
        if (has_right_digit_) {
            has_right_digit_ = false;
            return right_digit_;
        }
        const Byte byte = take_byte(d_, source_++);
        right_digit_ = byte & 15;
        has_right_digit_ = right_digit_ <= 9;
        meets_plus = !has_right_digit_ && !is_minus(right_digit_);
        return checked_digit(byte >> 4);
    }

    Datapath& d_;
    Word source_;
    bool marks_;
    Byte fill_ = 0;
    bool is_significant_ = false;
    bool is_nonzero_ = false;
    bool has_right_digit_ = false;
    unsigned right_digit_ = 0;
};

} // namespace

void add_decimal_routines(ControlStore& store) {
    store.add("ZAP", [](Datapath& d) { store_sum(d, read_addend(d, false)); });
    store.add("AP", [](Datapath& d) { store_sum(d, sum_fields<false>(d)); });
    store.add("SP", [](Datapath& d) { store_sum(d, sum_fields<true>(d)); });
    store.add("CP", [](Datapath& d) { set_decimal_condition(d, sum_fields<true>(d)); });
    store.add("MP", multiply_packed);
    store.add("DP", divide_packed);
    store.add("ED", [](Datapath& d) { Editor{d, false}.run(); });
    store.add("EDMK", [](Datapath& d) { Editor{d, true}.run(); });
}

} // namespace callsim::s360
