// How an operand gets its base register. Under `display` that is CHECKr3.

#include "callsim/toolchain/pascal/s360/generator.hpp"

#include <fmt/format.h>

namespace callsim::pascal::s360 {
namespace {

std::string text_of(const std::optional<Block>& block) {
    return block ? fmt::format("({},{})", block->level, block->number) : "?";
}

std::string storage_operand(std::int64_t displacement, int index, int base) {
    return fmt::format("{}({},{})", displacement, index != 0 ? std::to_string(index) : "", base);
}

Bases common(const Bases& a, const Bases& b) {
    return {a.x == b.x ? a.x : std::nullopt, a.z == b.z ? a.z : std::nullopt};
}

} // namespace

/// A loop's head assumes what holds on the way in. If the way back disagrees, the procedure is
/// generated again with less assumed.
void Generator::generate_until_bases_hold(const Procedure& procedure) {
    constexpr int hopeful_rounds = 4;
    const std::size_t start = out.size();
    for (int round = 0; round == 0 || was_wrong_; ++round) {
        out.rewind(start, procedure);
        forgets_at_labels_ = round >= hopeful_rounds || procedure.is_unwind_target;
        generate_procedure(procedure, [this] { pages_.end(); });
    }
}

void Generator::reach(Label label) {
    if (bases_) {
        Bases& assumed = at_labels_.try_emplace(label, *bases_).first->second;
        const Bases agreed = common(assumed, *bases_);
        was_wrong_ = was_wrong_ || (defined_.contains(label) && agreed != assumed);
        assumed = agreed;
    }
}

void Generator::define(Label label) {
    // A loop may be entered in its middle, and then nothing is known of its head at first.
    if (forgets_at_labels_) {
        bases_ = Bases{};
    } else if (!bases_ && !at_labels_.contains(label)) {
        bases_ = last_bases_;
    }
    reach(label);
    bases_ = at_labels_.at(label);
    defined_.insert(label);
    pages_.define(label);
}

std::string Generator::based(std::int64_t offset, int index, int base) {
    if (const std::int64_t far = offset & -base_reach; far != 0) {
        emit("L", 14, fmt::format("=F'{}'", far));
        if (index != 0) {
            emit("AR", 14, std::to_string(index));
        }
        index = 14;
    }
    return storage_operand(offset & (base_reach - 1), index, base);
}

std::string Generator::locate(const Operand& memory) {
    const Variable* variable = memory.variable;
    const int index = number_of(memory.reg);
    if (variable == nullptr) {
        return based(memory.value, number_of(memory.index), index);
    }
    if (!variable->initial.empty()) {
        emit("L", 14, fmt::format("=A({}{:+})", Assembly::name_of(*variable), memory.value));
        return storage_operand(0, index, 14);
    }
    const std::int64_t offset = variable->offset + memory.value;
    if (target.has_display) {
        check_r3({variable->is_global ? 0 : variable->owner->level, offset / base_reach});
        return storage_operand(offset % base_reach, index, 3);
    }
    return variable->is_global ? based(offset, index, 9)
                               : based(offset, number_of(memory.index), index != 0 ? index : 13);
}

void Generator::check_r3(Block wanted) {
    const Block y{running().level, 0};
    bases_ = bases_.value_or(Bases{}); // a result is loaded even after an endless loop
    const Bases known = tracking_.is_on ? *bases_ : Bases{};
    const bool is_in_sp = tracking_.is_on && wanted == y;
    const std::string_view outcome = known.x == wanted               ? "nothing"
                                     : is_in_sp || known.z == wanted ? "load"
                                                                     : "checkbp";
    out.comment(fmt::format("X={} Y={} Z={}; {} needs {}", text_of(known.x), text_of(y),
                            text_of(known.z), text_of(wanted),
                            outcome == "load"      ? (is_in_sp ? "r3 = SP" : "r3 = BP")
                            : outcome == "nothing" ? outcome
                                                   : "CHECKBP"));
    if (tracking_.is_checked) {
        const auto phase = out.phase(Phase::checks);
        prove(known.x, "3");
        prove(y, "SP");
        prove(known.z, "BP");
    }
    const auto phase = out.phase(wanted.level == y.level ? Phase::frame : Phase::outer);
    out.note("count", fmt::format("checkr3.{}", outcome));
    if (outcome == "checkbp") {
        move(1, Operand::constant(wanted.level));
        move(0, Operand::constant(wanted.number));
        emit("BAL", 3, "CHECKBP");
        bases_->z = wanted;
    }
    if (outcome != "nothing") {
        emit("L", 3, is_in_sp ? "SP" : "BP");
    }
    bases_->x = wanted;
}

/// The running frame is found from r10, so the proof trusts none of the three.
void Generator::prove(const std::optional<Block>& block, std::string_view holder) {
    if (block) {
        emit("LR", 1, "10");
        apply("S", 1, Operand::constant(is_frame_open() ? frame_bytes_[&running()] : 0));
        emit("L", 1, storage_operand(std::int64_t{4} * block->level, 0, 1));
        apply("A", 1, Operand::constant(block->number * base_reach));
        emit(holder == "3" ? "CR" : "C", 1, holder);
        fail_unless("BE", Failure::tracking);
    }
}

} // namespace callsim::pascal::s360
