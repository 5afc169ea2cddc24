#pragma once

#include "callsim/cpu/x86/control_store.hpp"

#include <algorithm>
#include <utility>

// A general routine spends much of the host's time in asking what kind and size its operands are.
// So the compiler makes a copy of a busy routine for each usual form, with the answers built in.

namespace callsim::x86 {

/// The kinds of an instruction's operands. A form is a shape and a size.
struct Shape {
    Operand::Kind first = Operand::Kind::none;
    Operand::Kind second = Operand::Kind::none;
};

namespace shapes {

using enum Operand::Kind;

inline constexpr std::array returns{Shape{}, Shape{immediate}};
inline constexpr std::array direct{Shape{immediate}};
inline constexpr std::array unary{Shape{general}, Shape{memory}};
inline constexpr std::array source{Shape{general}, Shape{memory}, Shape{immediate}};
inline constexpr std::array address{Shape{general, memory}};
inline constexpr std::array counted{Shape{general, immediate}};
inline constexpr std::array binary{Shape{general, general}, Shape{general, immediate},
                                   Shape{general, memory}, Shape{memory, general},
                                   Shape{memory, immediate}};

} // namespace shapes

constexpr unsigned form_number(Shape shape, unsigned size) {
    return size << 16 | static_cast<unsigned>(shape.first) << 8 |
           static_cast<unsigned>(shape.second);
}

/// 0 if it is locked, or has a third operand or operands of two sizes.
constexpr unsigned form_of(const Instruction& in) {
    const auto has_its_size = [&](const Operand& operand) {
        return operand.kind == Operand::Kind::none || operand.size == in.size;
    };
    const bool is_usual = !in.is_locked && in.operands[2].kind == Operand::Kind::none &&
                          std::ranges::all_of(in.operands, has_its_size);
    return is_usual ? form_number({in.operands[0].kind, in.operands[1].kind}, in.size) : 0;
}

template <Op Which, Routine General, Cause Charge, Shape Kinds, std::uint8_t Size>
void copy_for_form(Datapath& d, const Instruction& decoded) {
    Instruction in = decoded;
    in.op = Which;
    in.size = Size;
    in.operands[0] = {Kinds.first, decoded.operands[0].number, Size};
    in.operands[1] = {Kinds.second, decoded.operands[1].number, Size};
    if (in.operands[0].is_memory() || in.operands[1].is_memory()) {
        d.operand_address = d.address.address_of(decoded);
    }
    d.cause = Charge;
    General(d, in);
}

template <Op Which, Routine General, Cause Charge, const auto& Shapes, std::uint8_t Size,
          std::size_t... Each>
void add_copies(ControlStore& store, std::index_sequence<Each...> /*each*/) {
    (store.add_copy(Which, form_number(Shapes[Each], Size),
                    copy_for_form<Which, General, Charge, Shapes[Each], Size>),
     ...);
}

/// Adds a routine, and its copies for operands of 4 and of 8 bytes. It must be always_inline, and
/// so must whatever it passes the instruction to.
template <Op Which, Routine General, const auto& Shapes, Cause Charge = Cause::execute>
void add_with_copies(ControlStore& store) {
    store.add(Which, General, Charge);
    add_copies<Which, General, Charge, Shapes, 4>(store, std::make_index_sequence<Shapes.size()>{});
    add_copies<Which, General, Charge, Shapes, 8>(store, std::make_index_sequence<Shapes.size()>{});
}

} // namespace callsim::x86
