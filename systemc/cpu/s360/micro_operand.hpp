#pragma once

#include "callsim/cpu/s360/isa/instructions.hpp"

/// What a microword can read and write. docs/s360-microcode.md says what each is for.
namespace callsim::s360::micro {

enum class Place : std::uint8_t {
    none,
    constant,
    // The working registers, in their own order.
    l,
    r,
    m,
    h,
    f,
    q,
    g,
    g1,
    g2,
    j,
    md,
    lb,
    mb,
    s0,
    s1,
    op,
    bd,
    buffer,
    // Addresses, and the way to storage.
    iar,
    sar,
    sdr,
    marks,
    refetch,
    subject,
    // The rest of the PSW, and the key of the block that SAR addresses.
    psw_left,
    psw_right,
    cc,
    program_mask,
    psw_code,
    key,
    // Local store.
    r1,
    r1_odd,
    r1_or_zero,
    r2,
    r2_odd,
    base,
    gpr1,
    gpr2,
    gpr_j,
    w0,
    w1,
    work_byte,
    work_bit,
    // These can only be read.
    sum,          ///< the latest output of the adder and its shifter
    w,            ///< that of the mover
    carry,        ///< of the latest addition or subtraction
    overflow,     ///< likewise
    greater,      ///< the latest subtraction's true result is above zero
    cc_bit,       ///< 8, 4, 2 or 1, as in a branch's mask
    zone,         ///< F, or 5 in ASCII mode
    sign_code,    ///< the decimal plus, or minus if S0 is set
    fetched,      ///< storage answered the latest fetch
    byte_ready,   ///< R has a byte left, M has room for it, and G is not zero
    in_last_word, ///< G bytes from MB on end within a word
    lengths_fit,  ///< false for an MP or DP whose second operand is too long
    request_psw,  ///< where the pending interruption stores its old PSW
    request_code, ///< its code
};

constexpr bool is_in_local_store(Place place) {
    return place >= Place::r1 && place <= Place::work_bit;
}

/// The byte counter that picks a part of a word.
enum class Selector : std::uint8_t { none, byte_at_lb, byte_at_mb, half_at_mb };

/// Gates and decoders between a register and its reader.
enum class View : std::uint8_t {
    plain,
    marked,     ///< only the marked bytes; as a target, it marks the bytes that it writes
    sign,       ///< all ones if the word is negative
    bad_digits, ///< 8 in each digit that is above 9
    minus,      ///< 1 if the digit is a minus sign
    plus,       ///< 1 if it is a plus sign
};

/// Some bits of a place, or a constant.
struct Operand {
    Place place = Place::none;
    Selector selector = Selector::none;
    View view = View::plain;
    std::uint8_t lowest = 0;
    std::uint8_t width = 32;
    Word constant = 0;

    constexpr Operand() = default;
    constexpr explicit Operand(Place whole) : place{whole} {}
    constexpr Operand(Word value) : place{Place::constant}, constant{value} {}
    constexpr bool operator==(const Operand&) const = default;

    /// Counted from the right.
    [[nodiscard]] constexpr Operand bits(unsigned from, unsigned count) const {
        Operand part = *this;
        part.lowest = static_cast<std::uint8_t>(lowest + from);
        part.width = static_cast<std::uint8_t>(count);
        return part;
    }
    /// Counted from the left, as in storage.
    [[nodiscard]] constexpr Operand byte(unsigned number) const { return bits(24 - 8 * number, 8); }
    /// The byte that LB or MB picks.
    constexpr Operand operator[](const Operand& counter) const {
        Operand part = bits(0, 8);
        part.selector = counter.place == Place::lb ? Selector::byte_at_lb : Selector::byte_at_mb;
        return part;
    }
    /// The halfword that MB picks.
    [[nodiscard]] constexpr Operand half() const {
        Operand part = bits(0, 16);
        part.selector = Selector::half_at_mb;
        return part;
    }
    [[nodiscard]] constexpr Operand left() const { return bits(16, 16); }
    [[nodiscard]] constexpr Operand right() const { return bits(0, 16); }
    [[nodiscard]] constexpr Operand address() const { return bits(0, 24); }
    /// Where in its word an address lies.
    [[nodiscard]] constexpr Operand in_word() const { return bits(0, 2); }
    [[nodiscard]] constexpr Operand high_digit() const { return bits(width - 4U, 4); }
    [[nodiscard]] constexpr Operand low_digit() const { return bits(0, 4); }

    [[nodiscard]] constexpr Operand as(View seen) const {
        Operand part = *this;
        part.view = seen;
        return part;
    }
    [[nodiscard]] constexpr Operand marked() const { return as(View::marked); }
    [[nodiscard]] constexpr Operand bad_digits() const { return as(View::bad_digits); }
};

inline constexpr Operand nowhere{};
inline constexpr Operand l{Place::l}, r{Place::r}, m{Place::m}, h{Place::h};
inline constexpr Operand iar{Place::iar}, sar{Place::sar}, sdr{Place::sdr};
inline constexpr Operand f{Place::f}, q{Place::q}, g{Place::g}, g1{Place::g1}, g2{Place::g2};
inline constexpr Operand j{Place::j}, md{Place::md}, lb{Place::lb}, mb{Place::mb};
inline constexpr Operand s0{Place::s0}, s1{Place::s1}, marks{Place::marks};
inline constexpr Operand op{Place::op}, bd{Place::bd}, buffer{Place::buffer};
inline constexpr Operand refetch{Place::refetch}, subject{Place::subject};
inline constexpr Operand psw_left{Place::psw_left}, psw_right{Place::psw_right}, cc{Place::cc};
inline constexpr Operand program_mask{Place::program_mask}, psw_code{Place::psw_code};
inline constexpr Operand key{Place::key};
inline constexpr Operand r1{Place::r1}, r1_odd{Place::r1_odd}, r1_or_zero{Place::r1_or_zero};
inline constexpr Operand r2{Place::r2}, r2_odd{Place::r2_odd}, base{Place::base};
inline constexpr Operand gpr1{Place::gpr1}, gpr2{Place::gpr2}, gpr_j{Place::gpr_j};
inline constexpr Operand w0{Place::w0}, w1{Place::w1};
inline constexpr Operand work_byte{Place::work_byte}, work_bit{Place::work_bit};
inline constexpr Operand sum{Place::sum}, w{Place::w}, carry{Place::carry};
inline constexpr Operand overflow{Place::overflow}, greater{Place::greater};
inline constexpr Operand cc_bit{Place::cc_bit}, zone{Place::zone}, sign_code{Place::sign_code};
inline constexpr Operand fetched{Place::fetched}, byte_ready{Place::byte_ready};
inline constexpr Operand in_last_word{Place::in_last_word}, lengths_fit{Place::lengths_fit};
inline constexpr Operand request_psw{Place::request_psw}, request_code{Place::request_code};

// The instruction's fields.
inline constexpr Operand opcode = op.bits(8, 8);
inline constexpr Operand i2 = op.bits(0, 8);       ///< also a length less one
inline constexpr Operand r1_field = op.bits(4, 4); ///< also a mask, and L1
inline constexpr Operand r2_field = op.bits(0, 4); ///< also X2, R3 and L2
inline constexpr Operand displacement = bd.bits(0, 12);

} // namespace callsim::s360::micro
