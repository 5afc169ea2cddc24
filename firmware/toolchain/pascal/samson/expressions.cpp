#include "callsim/toolchain/pascal/samson/generator.hpp"

#include <fmt/format.h>

namespace callsim::pascal::samson {
namespace {

std::string with_offset(const Variable& global, std::int64_t offset) {
    return Assembly::name_of(global) + (offset != 0 ? fmt::format("{:+}", offset) : "");
}

std::string_view remark_for(const Place& place) {
    return place.variable != nullptr ? place.variable->name : std::string_view{};
}

} // namespace

void Generator::constant(std::int64_t value) {
    emit("LDC", ">z", std::to_string(value));
}

/// The main program's variables are static, so no inner procedure needs its frame.
void Generator::push_frame(const Procedure& procedure) {
    const Procedure& host = host_of(procedure);
    if (host.level == 0 && running_->level != 0) {
        return emit("ALDC", ">a", "0");
    }
    const unsigned links = links_to(host);
    const auto phase = out_.phase(links != 0 ? Phase::outer : out_.current_phase());
    emit("FRAME", ">a", std::to_string(links), host.name);
}

void Generator::advance(std::int64_t bytes) {
    if (bytes != 0) {
        emit("AINC", "a>a", std::to_string(bytes));
    }
}

/// Pushes an address without the index, and returns the offset that is still to be added.
std::int64_t Generator::push_base(const Place& place) {
    const Variable* variable = place.variable;
    if (variable == nullptr) {
        evaluate(*place.base);
        return place.offset;
    }
    if (const auto home = array_homes_.find(variable); home != array_homes_.end()) {
        get(Bank::address, home->second.depth, variable->name);
        return place.offset - home->second.offset;
    }
    if (variable->is_global) {
        constexpr std::int64_t first_address = 0x100;
        const std::int64_t folded = std::max(place.offset, -first_address);
        emit("ALDC", ">a", with_offset(*variable, folded));
        return place.offset - folded;
    }
    const std::int64_t offset = variable->offset + (is_allocated(*variable) ? 0 : place.offset);
    if (variable->owner != &host_of(*running_)) {
        push_frame(*variable->owner);
        if (!is_allocated(*variable)) {
            return offset;
        }
        emit("ALDI", "a>a", std::to_string(offset), variable->name);
    } else if (is_allocated(*variable)) {
        emit("ALDL", ">a", std::to_string(offset), variable->name);
    } else {
        emit("LEAL", ">a", std::to_string(std::max<std::int64_t>(offset, 0)), variable->name);
        return std::min<std::int64_t>(offset, 0);
    }
    return place.offset;
}

/// Likewise, with the index. A variable's address comes last, as it is not counted in the need.
std::int64_t Generator::push_address(const Place& place) {
    const Expr* index = place.index;
    const auto home = index != nullptr ? home_of(index->variable()) : std::nullopt;
    std::int64_t offset = place.base != nullptr ? push_base(place) : 0;
    if (index != nullptr && !home) {
        evaluate(*index);
    }
    offset = place.base != nullptr ? offset : push_base(place);
    if (home) {
        emit("IDXR", "a>a", fmt::format("{}, {}", depth_[Bank::integer] - 1 - *home, place.scale));
    } else if (index != nullptr) {
        emit("IDX", "za>a", std::to_string(place.scale));
    }
    return offset;
}

Generator::Location Generator::locate(const Place& place) {
    const Variable* variable = place.variable;
    if (place.is_fixed() && !place.is_byte && !is_allocated(*variable)) {
        if (variable->is_global) {
            return {'G', with_offset(*variable, place.offset)};
        }
        if (variable->owner == &host_of(*running_) &&
            variable->offset + place.offset <= largest_offset) {
            return {'L', std::to_string(variable->offset + place.offset)};
        }
    }
    const std::int64_t offset = push_address(place);
    if (offset > 0 && offset <= largest_offset && !place.is_byte) {
        return {'I', std::to_string(offset)};
    }
    advance(offset);
    return {place.is_byte ? 'B' : 'I', ""};
}

void Generator::load(const Place& place, Bank bank) {
    if (const auto home = home_of(place.variable)) {
        return get(bank, *home, remark_for(place));
    }
    const auto [mode, operand] = locate(place);
    emit(prefixed(bank, "LD") + mode, (mode == 'I' || mode == 'B' ? "a" : "") + pushes(bank),
         operand, remark_for(place));
}

void Generator::store(const Place& place, Bank bank) {
    if (const auto home = home_of(place.variable)) {
        return put(bank, *home, remark_for(place));
    }
    const auto [mode, operand] = locate(place);
    if (mode == 'I' && bank == Bank::address) {
        emit("ASWAP", ">");
    }
    emit(prefixed(bank, "ST") + mode, (mode == 'I' || mode == 'B' ? "a" : "") + pops(bank), operand,
         remark_for(place));
}

void Generator::evaluate(const Expr& expr) {
    switch (expr.op) {
    case Op::constant:
        return emit(prefixed(expr.bank, "LDC"), pushes(expr.bank),
                    expr.bank == Bank::real ? fmt::format("{}", expr.real)
                                            : std::to_string(expr.value));
    case Op::load:
        return load(expr.place, expr.bank);
    case Op::address:
        return advance(push_address(expr.place));
    case Op::procedure:
        demands_[running_].passed.push_back(expr.procedure);
        return emit("ALDC", ">a", label_of(*expr.procedure));
    case Op::frame:
        return push_frame(*expr.procedure);
    case Op::call:
        return expr.call->primitive == Primitive::none ? call(*expr.call) : primitive(*expr.call);
    case Op::check:
    case Op::check_nonzero:
        return check(expr);
    default:
        evaluate(*expr.left);
        expr.bank == Bank::integer&& expr.left->bank == Bank::integer ? operate_on_integers(expr)
                                                                      : operate(expr);
    }
}

void Generator::check(const Expr& expr) {
    evaluate(*expr.left);
    const auto phase = out_.phase(Phase::checks);
    if (expr.op == Op::check) {
        out_.failure(expr.failure);
        emit("CHK", "z>z", fmt::format("{}, {}", expr.low, expr.high));
    } else if (expr.bank == Bank::address) {
        out_.failure(expr.failure);
        emit("CHKNIL", "a>a");
    } // and a division checks its own divisor
}

/// Reals, and conversions.
void Generator::operate(const Expr& expr) {
    const std::string effect =
        fmt::format("{}>{}", letter_of(expr.left->bank), letter_of(expr.bank));
    switch (expr.op) {
    case Op::convert:
        if (expr.bank != expr.left->bank) {
            emit(effect == "z>r"   ? "FLOAT"
                 : effect == "r>z" ? "TRUNC"
                 : effect == "z>a" ? "ZTOA"
                                   : "ATOZ",
                 effect);
        }
        return;
    case Op::round:
        return emit("ROUND", effect);
    case Op::square_root:
        return emit("RSQRT", effect);
    case Op::negate:
        return emit("RNEG", effect);
    case Op::absolute:
        return emit("RABS", effect);
    default:
        evaluate(*expr.right);
        emit(expr.op == Op::add        ? "RADD"
             : expr.op == Op::subtract ? "RSUB"
             : expr.op == Op::multiply ? "RMUL"
                                       : "RDIV",
             "rr>r");
    }
}

void Generator::operate_on_integers(const Expr& expr) {
    static const std::map<Op, std::pair<std::string_view, std::string_view>> wrapping_and_checked =
        {{Op::add, {"ADDW", "ADD"}},       {Op::subtract, {"SUBW", "SUB"}},
         {Op::multiply, {"MULW", "MUL"}},  {Op::divide, {"DIV", "DIV"}},
         {Op::modulo, {"MOD", "MOD"}},     {Op::bit_and, {"AND", "AND"}},
         {Op::bit_or, {"OR", "OR"}},       {Op::bit_xor, {"XOR", "XOR"}},
         {Op::shift_left, {"SHL", "SHL"}}, {Op::shift_right, {"SHR", "SHR"}}};
    const auto checked = [&](std::string_view mnemonic, std::string_view effect,
                             const std::string& operand = {}) {
        out_.failure(Failure::overflow);
        emit(mnemonic, effect, operand);
    };
    if (expr.op == Op::convert) {
        return;
    }
    if (expr.op == Op::negate && !expr.is_checked) {
        constant(0);
        emit("SWAP", ">");
        return emit("SUBW", "zz>z");
    }
    if (expr.right == nullptr) {
        return checked(expr.op == Op::negate ? "NEG" : "ABS", "z>z");
    }
    const bool adds = expr.op == Op::add || expr.op == Op::subtract;
    if (adds && expr.is_checked && expr.right->is_constant() &&
        std::abs(expr.right->value) <= 127) {
        return checked("INC", "z>z",
                       std::to_string(expr.op == Op::add ? expr.right->value : -expr.right->value));
    }
    evaluate(*expr.right);
    const auto [wrapping, checking] = wrapping_and_checked.at(expr.op);
    expr.is_checked&& wrapping != checking ? checked(checking, "zz>z") : emit(wrapping, "zz>z");
}

} // namespace callsim::pascal::samson
