#pragma once

#include "callsim/cpu/samson/places.hpp"

// What the ALU, the real unit, the stacks and the bus can be told to do.
namespace callsim::samson::micro {

using In = const Arguments&;

/// An operation without a result.
template <void (*Act)(Datapath&, In)>
constexpr Operation action(std::string_view text, unsigned uses = 0) {
    return {text, uses, [](Datapath& d, In in) -> Data {
                Act(d, in);
                return 0;
            }};
}

// The ALU.

template <Alu::Function Function>
constexpr Operation alu(std::string_view text) {
    constexpr unsigned length = Alu::cycles_of(Function) > 1 ? unsigned{iterates} : 0;
    return {text, uses_alu | gives_value | length, [](Datapath& d, In in) -> Data {
                const Word result = d.alu.operate(Function, low_word(in.a), low_word(in.b));
                d.iterate(Alu::cycles_of(Function), in.cause);
                return result;
            }};
}

inline constexpr Operation sum = alu<Alu::Function::add_wrapping>("{} + {}");
inline constexpr Operation difference = alu<Alu::Function::subtract_wrapping>("{} - {}");
inline constexpr Operation product = alu<Alu::Function::multiply_wrapping>("{} * {}");
inline constexpr Operation checked_sum = alu<Alu::Function::add>("checked({} + {})");
inline constexpr Operation checked_difference = alu<Alu::Function::subtract>("checked({} - {})");
inline constexpr Operation checked_product = alu<Alu::Function::multiply>("checked({} * {})");
inline constexpr Operation quotient = alu<Alu::Function::divide>("{} div {}");
inline constexpr Operation modulus = alu<Alu::Function::modulo>("{} mod {}");
inline constexpr Operation both = alu<Alu::Function::bit_and>("{} & {}");
inline constexpr Operation either = alu<Alu::Function::bit_or>("{} | {}");
inline constexpr Operation one_of = alu<Alu::Function::bit_xor>("{} ^ {}");
inline constexpr Operation without = alu<Alu::Function::bit_clear>("{} & ~{}");
inline constexpr Operation shifted_left = alu<Alu::Function::shift_left>("{} << {}");
inline constexpr Operation shifted_right = alu<Alu::Function::shift_right>("{} >> {}");
inline constexpr Operation is_equal = alu<Alu::Function::equal>("{} == {}");
inline constexpr Operation is_unequal = alu<Alu::Function::unequal>("{} != {}");
inline constexpr Operation is_less = alu<Alu::Function::less>("{} < {}");
inline constexpr Operation is_at_most = alu<Alu::Function::less_or_equal>("{} <= {}");
inline constexpr Operation is_greater = alu<Alu::Function::greater>("{} > {}");
inline constexpr Operation is_at_least = alu<Alu::Function::greater_or_equal>("{} >= {}");
inline constexpr Operation order_of = alu<Alu::Function::order>("order({}, {})");

inline constexpr Operation magnitude{
    "abs({})", uses_alu | gives_value, [](Datapath& d, In in) -> Data {
        const bool is_negative = static_cast<std::int32_t>(in.a) < 0;
        return is_negative ? d.alu.operate(Alu::Function::subtract, 0, low_word(in.a))
                           : d.alu.operate(Alu::Function::add, 0, low_word(in.a));
    }};

/// A shifter in front of the ALU scales by a power of two.
inline constexpr Operation indexed{
    "{} + scale({}, {})", uses_alu | gives_value, [](Datapath& d, In in) -> Data {
        return d.alu.add(low_word(in.a), low_word(in.b << std::countr_zero(low_word(in.c))));
    }};

/// A row of jumps follows CASE; an index outside it goes past them all.
inline constexpr Operation case_entry{
    "case({}, {})", uses_alu | gives_value, [](Datapath& d, In in) -> Data {
        const Word entry = std::min(low_word(in.a), low_word(in.b));
        return d.alu.add(d.fetch.pc(), entry * encoding_of(Opcode::jump).length);
    }};

/// The order of the first bytes that differ.
inline constexpr Operation byte_order{
    "byte order({}, {})", uses_alu | gives_value, [](Datapath& d, In in) -> Data {
        const int shift = std::countr_zero(in.a ^ in.b) / 8 % 8 * 8;
        return d.alu.operate(Alu::Function::order, in.a >> shift & 0xFF, in.b >> shift & 0xFF);
    }};

// The real unit.

template <RealUnit::Function Function>
constexpr Operation real(std::string_view text) {
    constexpr unsigned length = RealUnit::cycles_of(Function) > 1 ? unsigned{iterates} : 0;
    return {text, uses_real_unit | gives_value | length, [](Datapath& d, In in) {
                const Data result = d.reals.operate(Function, in.a, in.b);
                d.iterate(RealUnit::cycles_of(Function), in.cause);
                return result;
            }};
}

inline constexpr Operation real_sum = real<RealUnit::Function::add>("real({} + {})");
inline constexpr Operation real_difference = real<RealUnit::Function::subtract>("real({} - {})");
inline constexpr Operation real_product = real<RealUnit::Function::multiply>("real({} * {})");
inline constexpr Operation real_quotient = real<RealUnit::Function::divide>("real({} / {})");
inline constexpr Operation real_negative = real<RealUnit::Function::negate>("real(-{})");
inline constexpr Operation real_magnitude = real<RealUnit::Function::absolute>("real abs({})");
inline constexpr Operation real_order = real<RealUnit::Function::order>("real order({}, {})");
inline constexpr Operation root = real<RealUnit::Function::square_root>("sqrt({})");
inline constexpr Operation floated = real<RealUnit::Function::from_integer>("float({})");
inline constexpr Operation truncated = real<RealUnit::Function::truncate>("trunc({})");
inline constexpr Operation rounded = real<RealUnit::Function::round>("round({})");

// The stacks.

namespace acts {
inline void pop_one(Datapath& d, In in) {
    d.stacks[in.stack].pop();
}
inline void pop_many(Datapath& d, In in) {
    d.stacks[in.stack].pop(register_number(in.a));
}
inline void pop_into(Datapath& d, In in) {
    d.stacks[in.stack].write(register_number(in.a), d.stacks[in.stack].read(0), 1);
}
} // namespace acts

inline constexpr Operation pop = action<acts::pop_one>("pop $", commands_stack);
inline constexpr Operation pop_many = action<acts::pop_many>("pop {} $", commands_stack);
inline constexpr Operation pop_into =
    action<acts::pop_into>("pop $ into register {}", reads_stack | commands_stack);

// The bus.

/// COPY and COMPARE walk `count` bytes at `left` and `right` in the widest pieces that both are
/// aligned for.
inline Word piece_bytes(const Datapath& d) {
    const Word both_addresses = low_word(d.latches[left_latch] | d.latches[right_latch]);
    return std::clamp(std::bit_floor(count_in(d)), 1U,
                      1U << std::countr_zero(both_addresses | line_bytes));
}

inline constexpr unsigned a_piece = 0;

/// Unless the traffic is given, what lies among the running segment's frames is the stack's,
/// however it is reached.
template <unsigned Size, Traffic... Given>
[[gnu::always_inline]] inline Datapath::Access access_for(const Datapath& d, In in) {
    const Word at = low_word(in.a);
    const bool is_in_frame = at >= d.frames.segment.base && at < d.frames.sp;
    Traffic traffic = is_in_frame ? Traffic::stack : Traffic::data;
    ((traffic = Given), ...);
    return {at, Size == a_piece ? piece_bytes(d) : Size, traffic, in.cause};
}

template <unsigned Size, Traffic... Given>
constexpr Operation reading(std::string_view text) {
    return {text, uses_bus | takes_address | gives_value,
            [](Datapath& d, In in) { return d.read(access_for<Size, Given...>(d, in)); }};
}

template <unsigned Size, Traffic... Given>
constexpr Operation writing(std::string_view text) {
    return {text, uses_bus | takes_address, [](Datapath& d, In in) -> Data {
                const Datapath::Access access = access_for<Size, Given...>(d, in);
                d.write(access, in.b & ~Data{0} >> (64 - 8 * access.size));
                return 0;
            }};
}

inline constexpr Operation read_byte = reading<1>("read byte [{}]");
inline constexpr Operation read_word = reading<4>("read word [{}]");
inline constexpr Operation read_line = reading<8>("read line [{}]");
inline constexpr Operation read_piece = reading<a_piece>("read piece [{}]");
inline constexpr Operation read_stack_word = reading<4, Traffic::stack>("read stack word [{}]");
inline constexpr Operation read_stack_line = reading<8, Traffic::stack>("read stack line [{}]");
inline constexpr Operation read_data_word = reading<4, Traffic::data>("read data word [{}]");
inline constexpr Operation read_data_line = reading<8, Traffic::data>("read data line [{}]");
inline constexpr Operation read_code_line = reading<8, Traffic::code>("read code line [{}]");

// clang-format off
inline constexpr Operation write_byte = writing<1>("write byte [{}] <- {}");
inline constexpr Operation write_word = writing<4>("write word [{}] <- {}");
inline constexpr Operation write_line = writing<8>("write line [{}] <- {}");
inline constexpr Operation write_piece = writing<a_piece>("write piece [{}] <- {}");
inline constexpr Operation write_stack_word = writing<4, Traffic::stack>("write stack word [{}] <- {}");
inline constexpr Operation write_stack_line = writing<8, Traffic::stack>("write stack line [{}] <- {}");
inline constexpr Operation write_data_word = writing<4, Traffic::data>("write data word [{}] <- {}");
inline constexpr Operation write_data_line = writing<8, Traffic::data>("write data line [{}] <- {}");
inline constexpr Operation write_spill_word = writing<4, Traffic::spill>("write spill word [{}] <- {}");
inline constexpr Operation write_spill_line = writing<8, Traffic::spill>("write spill line [{}] <- {}");
// clang-format on

inline constexpr Operation read_locked_word{
    "read locked word [{}]", uses_bus | takes_address | gives_value | keeps_bus,
    [](Datapath& d, In in) {
        d.bus.port.lock_reads(true);
        const Data data = d.read(access_for<4, Traffic::data>(d, in));
        d.bus.port.lock_reads(false);
        return data;
    }};

namespace acts {
inline void prefetch(Datapath& d, In /*in*/) {
    d.fetch.prefetch();
}
inline void next_piece(Datapath& d, In /*in*/) {
    const Word bytes = piece_bytes(d);
    d.latches[left_latch] = low_word(d.latches[left_latch] + bytes);
    d.latches[right_latch] = low_word(d.latches[right_latch] + bytes);
    d.latches[count_latch] = count_in(d) - bytes;
}
inline void count_from(Datapath& d, In in) {
    d.latches[count_latch] = in.a;
}
template <int Change>
void change_count(Datapath& d, In /*in*/) {
    d.latches[count_latch] = count_in(d) + Change;
}
inline void nothing(Datapath& /*d*/, In /*in*/) {}
inline void halt(Datapath& d, In /*in*/) {
    d.stop = Stop{Stop::Reason::halt, d.instruction_address};
}
inline void exit_with(Datapath& d, In in) {
    d.stop = Stop{Stop::Reason::exit, d.instruction_address, {}, static_cast<std::int32_t>(in.a)};
}
} // namespace acts

/// Leaves the bus to the fetch unit.
inline constexpr Operation prefetch = action<acts::prefetch>("prefetch", uses_bus);
inline constexpr Operation next_piece = action<acts::next_piece>("next piece", uses_alu);

// The sequencer.

inline constexpr Operation count_from = action<acts::count_from>("count from {}", takes_no_cycle);
inline constexpr Operation count_up = action<acts::change_count<1>>("count up", takes_no_cycle);
inline constexpr Operation count_down =
    action<acts::change_count<-1>>("count down", takes_no_cycle);
inline constexpr Operation nothing = action<acts::nothing>("nothing");
inline constexpr Operation halt = action<acts::halt>("halt");
inline constexpr Operation exit_with = action<acts::exit_with>("exit({})");

} // namespace callsim::samson::micro
