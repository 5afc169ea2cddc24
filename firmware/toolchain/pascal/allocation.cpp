#include "callsim/toolchain/pascal/allocation.hpp"

#include "callsim/toolchain/pascal/analysis.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace callsim::pascal {
namespace {

std::vector<const Variable*> candidates_of(const Program& program, const Procedure& procedure,
                                           const Target& target) {
    std::vector<const Variable*> all = register_candidates(program, procedure);
    all.resize(target.optimizes ? std::min(all.size(), Webs::most_variables) : 0);
    return all;
}

/// Whether computing it does nothing but give a value.
bool is_pure(const Expr& expr) {
    bool result = true;
    for_each_node(&expr, [&](const Expr& node) {
        result = result && !node.is_checked && node.bank != Bank::real &&
                 (node.is_plain() || node.op == Op::add || node.op == Op::subtract);
    });
    return result;
}

/// The operand that is computed first, in the register that will have the whole value.
const Expr& leftmost(const Expr& expr) {
    return expr.left != nullptr ? leftmost(*expr.left) : expr;
}

} // namespace

Allocation::Allocation(const Program& program, const Procedure& procedure, const Target& target,
                       std::vector<Arrival> arrivals, std::size_t first)
    : procedure_{procedure}, target_{target}, arrivals_{std::move(arrivals)}, flow_{procedure.body},
      webs_{procedure.body, flow_, first, candidates_of(program, procedure, target)},
      claims_(webs_.all().size()), most_used_first_(claims_.size()),
      changed_(procedure.body.size()) {
    const std::vector<double> frequencies = flow_.frequencies(first);
    for (std::size_t index = first; index < procedure.body.size(); ++index) {
        if (!can_skip(index)) {
            weigh(index, frequencies[index]);
        }
    }
    weigh_arrivals();
    std::iota(most_used_first_.begin(), most_used_first_.end(), 0);
    std::ranges::stable_sort(most_used_first_, std::greater{},
                             [this](std::size_t web) { return claims_[web].uses; });
}

void Allocation::wish(std::size_t index, const Variable* variable, Register reg, double frequency) {
    if (const auto web = webs_.at(index, variable); web && !target_.is_stack_machine) {
        claims_[*web].wishes.emplace_back(reg, frequency);
    }
}

void Allocation::weigh(std::size_t index, double frequency) {
    const Statement& statement = procedure_.body[index];
    const auto count = [&](const Place& place) {
        if (const auto web = webs_.at(index, place.variable)) {
            claims_[*web].uses += frequency;
        } else if (place.variable != nullptr) {
            left_out_.insert(place.variable);
        }
        if (place.base != nullptr) {
            if (const auto base = webs_.at(index, leftmost(*place.base).variable())) {
                claims_[*base].uses_as_base += frequency;
            }
        }
    };
    count(statement.place);
    for_each_node(statement, [&](const Expr& node) {
        count(node.place);
        if (node.op == Op::call) {
            weigh_call(index, *node.call, frequency);
        }
    });
    if (statement.left == nullptr) {
        return;
    }
    const Expr& start = leftmost(*statement.left);
    if (statement.kind == Statement::Kind::leave) {
        wish(index, start.variable(), 0, frequency);
    } else if (start.op == Op::call) {
        wish(index, statement.place.variable, 0, frequency);
    }
    const auto to = webs_.at(index, statement.place.variable);
    const auto from = webs_.at(index, start.variable());
    if (to && from && to != from && !target_.is_stack_machine) {
        claims_[*to].copies.emplace_back(*from, frequency);
        claims_[*from].copies.emplace_back(*to, frequency);
    }
}

void Allocation::weigh_call(std::size_t index, const Call& call, double frequency) {
    const RegisterRules& rules = target_.rules;
    if (call.primitive != Primitive::none || target_.is_stack_machine) {
        return;
    }
    changed_[index] = ~rules.callee_saved;
    for (std::size_t i = 0; i < std::min(call.arguments.size(), rules.arguments.size()); ++i) {
        wish(index, leftmost(*call.arguments[i]).variable(), rules.arguments[i], frequency);
    }
    if (call.link != nullptr) {
        wish(index, call.link->variable(), rules.link, frequency);
    }
}

/// No value moves into a register that brings another, so the moves on entry need no order.
void Allocation::weigh_arrivals() {
    RegisterSet bringing = 0;
    for (const auto& [variable, reg] : arrivals_) {
        if (const auto web = webs_.at_entry(variable)) {
            claims_[*web].arrival = reg;
            bringing |= only(reg);
        }
        if (reg == no_register) {
            left_out_.insert(variable);
        }
    }
    for (Claim& claim : claims_) {
        if (claim.arrival) {
            // In a window, an argument stays where it came or goes to memory.
            claim.forbidden =
                (target_.is_stack_machine ? any_register : bringing) & ~only(*claim.arrival);
        }
    }
}

RegisterSet Allocation::free_for(std::size_t web) const {
    RegisterSet taken = claims_[web].forbidden;
    const Web& extent = webs_.all()[web];
    for (const Point point : extent.points) {
        const std::size_t index = point / 2;
        const bool stays_over =
            point == writing(index) && procedure_.body[index].place.variable != extent.variable;
        taken |= occupied_[point] | (stays_over ? changed_[index] : 0);
    }
    return ~taken;
}

double Allocation::gain(const Claim& claim, Register reg, const RegisterRules& rules) const {
    double result = claim.uses;
    for (const auto& [wished, weight] : claim.wishes) {
        result += wished == reg ? weight : 0;
    }
    for (const auto& [other, weight] : claim.copies) {
        result += claims_[other].reg == reg ? weight : 0;
    }
    if (claim.arrival) {
        // One that comes in memory must be loaded, and one that stays where it came is not moved.
        result += *claim.arrival == no_register ? -1 : *claim.arrival == reg ? 1 : 0;
    }
    if ((rules.addressing & only(reg)) == 0) {
        result -= claim.uses_as_base / 2;
    }
    if ((rules.callee_saved & ~rules.always_saved & ~used_ & only(reg)) != 0) {
        result -= rules.saving_cost;
    }
    return result;
}

void Allocation::place(std::size_t web, RegisterSet allowed, const RegisterRules& rules) {
    Claim& claim = claims_[web];
    const Web& extent = webs_.all()[web];
    allowed &= rules.of_bank.at(static_cast<std::size_t>(extent.variable->bank)) & free_for(web);
    // The first variable that needs a cell also makes the procedure take and free a frame.
    const bool needs_frame = claim.arrival != no_register && spilled_.empty();
    double best = needs_frame ? -rules.saving_cost : 0;
    for (; allowed != 0; allowed &= allowed - 1) {
        const Register reg = std::countr_zero(allowed);
        // Trees take registers from the lowest up, so of those that a caller saves, the last wins.
        const double value = gain(claim, reg, rules);
        if (value > best ||
            (value == best && claim.reg != no_register && (rules.callee_saved & only(reg)) == 0)) {
            best = value;
            claim.reg = reg;
        }
    }
    used_ |= only(claim.reg);
    for (const Point point : extent.points) {
        occupied_[point] |= only(claim.reg);
    }
}

void Allocation::assign(const RegisterRules& rules, RegisterSet available) {
    occupied_.assign(2 * procedure_.body.size(), 0);
    used_ = 0;
    spilled_.clear();
    for (Claim& claim : claims_) {
        claim.reg = no_register;
    }
    for (const std::size_t web : most_used_first_) {
        if (const auto arrival = claims_[web].arrival) {
            place(web, available & only(*arrival), rules);
        }
    }
    for (const std::size_t web : most_used_first_) {
        const Claim& claim = claims_[web];
        if (claim.reg != no_register || claim.uses == 0) {
            continue;
        }
        // Nearly every statement computes in register 0, so only a short life fits there.
        constexpr std::size_t short_life = 4;
        const bool is_short = webs_.all()[web].points.size() <= short_life;
        place(web, available & ~only(is_short || target_.is_stack_machine ? no_register : 0),
              rules);
        if (claim.reg == no_register && claim.arrival != no_register) {
            spilled_.insert(webs_.all()[web].variable);
        }
    }
}

void Allocation::forbid_over(std::size_t statement, RegisterSet changed) {
    changed_[statement] |= changed;
}

void Allocation::forbid_late_reading(std::size_t statement, RegisterSet held, RegisterSet changed) {
    for_each_node(procedure_.body[statement], [&](const Expr& node) {
        const auto web = webs_.at(statement, node.place.variable);
        if (web && (held & only(claims_[*web].reg)) != 0) {
            claims_[*web].forbidden |= changed;
        }
    });
}

void Allocation::freeze(bool keeps_registers) {
    for (Claim& claim : claims_) {
        claim.forbidden |= ~only(keeps_registers ? claim.reg : no_register);
    }
}

Register Allocation::home(std::size_t statement, const Variable* variable) const {
    const auto web = webs_.at(statement, variable);
    return web ? claims_[*web].reg : no_register;
}

std::optional<Register> Allocation::first_home(const Variable& variable) const {
    if (const auto web = webs_.at_entry(&variable); web && claims_[*web].uses != 0) {
        return claims_[*web].reg;
    }
    const bool has_webs =
        target_.optimizes && variable.is_private && !left_out_.contains(&variable);
    return has_webs ? std::nullopt : std::optional{no_register};
}

bool Allocation::is_in_memory(const Variable& variable) const {
    return !target_.optimizes || !variable.is_private || left_out_.contains(&variable) ||
           spilled_.contains(&variable);
}

bool Allocation::can_skip(std::size_t statement) const {
    return webs_.is_dead(statement) && is_pure(*procedure_.body[statement].left);
}

std::vector<std::pair<const Variable*, Register>> Allocation::homes() const {
    std::vector<std::pair<const Variable*, Register>> all;
    for (std::size_t web = 0; web < claims_.size(); ++web) {
        if (claims_[web].reg != no_register) {
            all.emplace_back(webs_.all()[web].variable, claims_[web].reg);
        }
    }
    std::ranges::sort(all, {}, [](const auto& home) {
        return std::pair{home.first->id, home.second};
    });
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
}

} // namespace callsim::pascal
