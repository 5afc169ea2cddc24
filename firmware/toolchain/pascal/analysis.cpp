#include "callsim/toolchain/pascal/analysis.hpp"

#include <algorithm>
#include <unordered_map>

namespace callsim::pascal {
namespace {

class Analysis {
public:
    explicit Analysis(Program& program)
        : program_{program}, is_reached_(program.procedures.size()) {}

    void run() {
        reach(program_.main());
        while (!waiting_.empty()) {
            running_ = waiting_.back();
            waiting_.pop_back();
            scan_body();
        }
        std::erase_if(program_.procedures, [this](auto* each) { return !is_reached_[each->id]; });
        std::erase_if(program_.globals, [](auto* global) { return global->uses == 0; });
        for (Procedure* procedure : program_.procedures) {
            std::erase_if(procedure->locals,
                          [](auto* local) { return local->uses == 0 && local->name.empty(); });
        }
        // A goto from an inner procedure brings no registers back.
        for (Variable& variable : program_.variable_store) {
            variable.is_private = variable.is_private && !variable.owner->is_unwind_target;
        }
    }

private:
    void reach(Procedure& procedure) {
        if (!is_reached_[procedure.id]) {
            is_reached_[procedure.id] = true;
            procedure.has_link = procedure.has_link || procedure.level > 1;
            waiting_.push_back(&procedure);
        }
    }

    void scan_body() {
        const std::vector<int> edges = loop_edges(running_->body);
        int loops = 0;
        for (std::size_t i = 0; i < running_->body.size(); ++i) {
            const Statement& statement = running_->body[i];
            loops += edges[i];
            weight_ = std::uint64_t{1} << 3 * std::min(loops, 6);
            if (statement.kind == Statement::Kind::unwind) {
                statement.procedure->is_unwind_target = true;
            }
            use(statement.place.variable, false);
            if (Variable* set = statement.place.variable;
                set != nullptr && set->owner != running_) {
                set->is_changed_elsewhere = true;
            }
            use(statement.limit, false);
            for (const Expr* tree :
                 {statement.left, statement.right, statement.place.base, statement.place.index}) {
                if (tree != nullptr) {
                    scan(*tree);
                }
            }
        }
    }

    void use(Variable* variable, bool by_address) {
        if (variable != nullptr) {
            variable->uses += weight_;
            variable->is_changed_elsewhere = variable->is_changed_elsewhere || by_address;
            variable->is_private =
                variable->is_private && !by_address && variable->owner == running_;
        }
    }

    void scan(const Expr& expr) {
        use(expr.place.variable, expr.op == Op::address);
        if (expr.op == Op::procedure) {
            expr.procedure->has_link = true;
            reach(*expr.procedure);
        } else if (expr.op == Op::frame) {
            expr.procedure->shares_frame = true;
        } else if (expr.op == Op::call) {
            const Primitive primitive = expr.call->primitive;
            if (expr.call->callee != nullptr) {
                reach(*expr.call->callee);
            }
            program_.uses_heap = program_.uses_heap || primitive == Primitive::heap_start;
            program_.uses_coroutines = program_.uses_coroutines || primitive == Primitive::create ||
                                       primitive == Primitive::transfer ||
                                       primitive == Primitive::spawn;
            program_.uses_x87 = program_.uses_x87 || primitive >= Primitive::real_add;
            running_->is_leaf = running_->is_leaf && primitive != Primitive::none &&
                                primitive != Primitive::transfer;
        }
        for_each_operand(expr, [this](const Expr& operand) { scan(operand); });
    }

    Program& program_;
    std::vector<bool> is_reached_;
    std::vector<Procedure*> waiting_;
    Procedure* running_ = nullptr;
    std::uint64_t weight_ = 1;
};

} // namespace

std::vector<int> loop_edges(const std::vector<Statement>& body) {
    struct Extent {
        std::size_t first;
        std::size_t end = 0;
    };
    std::unordered_map<Label, Extent> heads;
    for (std::size_t i = 0; i < body.size(); ++i) {
        const Statement::Kind kind = body[i].kind;
        if (kind == Statement::Kind::label || kind == Statement::Kind::loop) {
            heads[body[i].label] = {i};
        } else if (kind == Statement::Kind::next || kind == Statement::Kind::jump ||
                   kind == Statement::Kind::branch) {
            if (const auto head = heads.find(body[i].label); head != heads.end()) {
                head->second.end = i + 1;
            }
        }
    }
    std::vector<int> edges(body.size() + 1);
    for (const auto& [label, loop] : heads) {
        if (loop.end != 0) {
            ++edges[loop.first];
            --edges[loop.end];
        }
    }
    return edges;
}

std::vector<const Variable*> register_candidates(const Program& program,
                                                 const Procedure& procedure) {
    std::vector<const Variable*> all{procedure.parameters.begin(), procedure.parameters.end()};
    all.insert(all.end(), procedure.locals.begin(), procedure.locals.end());
    if (procedure.link != nullptr) {
        all.push_back(procedure.link);
    }
    if (procedure.level == 0) {
        all.insert(all.end(), program.globals.begin(), program.globals.end());
    }
    std::erase_if(all, [](const Variable* each) { return !each->is_private || each->uses == 0; });
    std::ranges::stable_sort(all, std::greater{}, &Variable::uses);
    return all;
}

void analyse(Program& program) {
    Analysis{program}.run();
}

} // namespace callsim::pascal
