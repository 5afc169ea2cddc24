#include "callsim/toolchain/pascal/flow.hpp"

#include "callsim/toolchain/pascal/analysis.hpp"

#include <algorithm>
#include <unordered_set>

namespace callsim::pascal {
namespace {

using Body = std::vector<Statement>;

/// For each statement, the first from there on that is no label.
std::vector<std::size_t> past_labels(const Body& body) {
    std::vector<std::size_t> next(body.size() + 1, body.size());
    for (std::size_t index = body.size(); index-- > 0;) {
        next[index] = body[index].kind == Statement::Kind::label ? next[index + 1] : index;
    }
    return next;
}

void drop_unreachable(Body& body, const std::unordered_set<Label>& landings) {
    const Flow flow{body};
    std::vector<bool> is_reached(body.size());
    std::vector<std::size_t> waiting;
    const auto reach = [&](std::size_t index) {
        if (!is_reached[index]) {
            is_reached[index] = true;
            waiting.push_back(index);
        }
    };
    for (std::size_t index = 0; index < body.size(); ++index) {
        if (index == 0 ||
            (body[index].kind == Statement::Kind::label && landings.contains(body[index].label))) {
            reach(index);
        }
    }
    while (!waiting.empty()) {
        const std::size_t index = waiting.back();
        waiting.pop_back();
        flow.for_each_successor(index, reach);
        if (body[index].kind == Statement::Kind::loop) {
            reach(flow.place_of(body[index].label + 2) - 1); // a loop keeps its end
        }
    }
    std::size_t index = 0;
    std::erase_if(body, [&](const Statement& /*each*/) { return !is_reached[index++]; });
}

/// Drops a jump to the next statement, and turns round a branch over a jump.
void drop_short_jumps(Body& body) {
    using Kind = Statement::Kind;
    const Flow flow{body};
    const std::vector<std::size_t> next = past_labels(body);
    const auto leads_to = [&](const Statement& jump, std::size_t index) {
        return next[flow.place_of(jump.label)] == next[index];
    };
    Body kept;
    for (std::size_t index = 0; index < body.size(); ++index) {
        const Statement& statement = body[index];
        if (statement.kind == Kind::jump && leads_to(statement, index + 1)) {
            continue;
        }
        if (statement.kind == Kind::jump && index != 0 && body[index - 1].kind == Kind::branch &&
            leads_to(body[index - 1], index + 1)) {
            kept.back().relation = opposite(kept.back().relation);
            kept.back().label = statement.label;
        } else {
            kept.push_back(statement);
        }
    }
    body = std::move(kept);
}

void drop_unnamed_labels(Body& body, const std::unordered_set<Label>& landings) {
    std::unordered_set<Label> named;
    for (const Statement& statement : body) {
        if (const auto label = target_of(statement)) {
            named.insert(*label);
        }
    }
    std::erase_if(body, [&](const Statement& each) {
        return each.kind == Statement::Kind::label && !named.contains(each.label) &&
               !landings.contains(each.label);
    });
}

/// A jump to a jump goes straight on, and a jump to the return returns.
void shorten_jumps(Body& body) {
    using Kind = Statement::Kind;
    constexpr int most_hops = 32; // which also ends a circle of jumps
    const Flow flow{body};
    const std::vector<std::size_t> next = past_labels(body);
    const auto at = [&](Label label) -> const Statement& {
        return body[next[flow.place_of(label)]];
    };
    // Backwards, so that most jumps lead to one that is already short.
    for (auto each = body.rbegin(); each != body.rend(); ++each) {
        if (each->kind != Kind::jump && each->kind != Kind::branch) {
            continue;
        }
        for (int hop = 0; hop < most_hops && at(each->label).kind == Kind::jump; ++hop) {
            each->label = at(each->label).label;
        }
        if (each->kind == Kind::jump && at(each->label).kind == Kind::leave) {
            *each = at(each->label);
        }
    }
}

/// A result that is set just before the return needs no variable.
void return_directly(Procedure& procedure) {
    Body& body = procedure.body;
    const Variable* result = procedure.result;
    const std::vector<std::size_t> next = past_labels(body);
    for (std::size_t index = 0; result != nullptr && index + 1 < body.size(); ++index) {
        const Statement& after = body[next[index + 1]];
        if (body[index].kind == Statement::Kind::store && body[index].place.variable == result &&
            after.kind == Statement::Kind::leave && after.left->variable() == result) {
            body[index].kind = Statement::Kind::leave;
            body[index].place = {};
        }
    }
}

/// Copies the tests at a procedure's start that lead straight to a return, so that those calls pay
/// for no frame and no saved registers.
class PreludeFinder {
public:
    PreludeFinder(Procedure& procedure, Label& labels)
        : procedure_{procedure}, body_{procedure.body}, labels_{labels}, flow_{body_},
          next_{past_labels(body_)} {}

    /// The body then starts with a jump to where the prelude has got to.
    Body take() {
        constexpr int most_tests = 8;
        Body prelude;
        std::size_t at = next_[0];
        for (int tests = 0; tests < most_tests && body_[at].kind == Statement::Kind::branch &&
                            needs_no_frame(body_[at]);
             ++tests) {
            Statement test = body_[at];
            std::size_t exit = next_[at + 1];
            std::size_t onward = next_[flow_.place_of(test.label)];
            if (way_out(exit).empty()) {
                std::swap(exit, onward);
                test.relation = opposite(test.relation);
            }
            const Body leaving = way_out(exit);
            if (leaving.empty()) {
                break;
            }
            test.label = labels_++;
            prelude.push_back(test);
            prelude.insert(prelude.end(), leaving.begin(), leaving.end());
            prelude.push_back({.kind = Statement::Kind::label, .at = test.at, .label = test.label});
            at = onward;
        }
        const Label rest = labels_++;
        body_.insert(body_.begin() + static_cast<std::ptrdiff_t>(at),
                     {.kind = Statement::Kind::label, .label = rest});
        body_.insert(body_.begin(), {.kind = Statement::Kind::jump, .label = rest});
        return prelude;
    }

private:
    [[nodiscard]] bool is_own(const Variable* variable) const {
        return variable != nullptr && variable->owner == &procedure_;
    }

    [[nodiscard]] bool needs_no_frame(const Statement& statement) const {
        bool is_light = !is_own(statement.place.variable);
        for_each_node(statement, [&](const Expr& node) {
            const Variable* variable = node.place.variable;
            is_light = is_light && node.op != Op::call &&
                       !(node.op == Op::frame && node.procedure == &procedure_) &&
                       (!is_own(variable) || (node.op == Op::load && variable->is_parameter));
        });
        return is_light;
    }

    /// The few stores and the return from here on; none if more than that is done.
    [[nodiscard]] Body way_out(std::size_t index) const {
        constexpr std::size_t longest = 4;
        Body statements;
        for (; statements.size() < longest && needs_no_frame(body_[index]);
             index = next_[index + 1]) {
            statements.push_back(body_[index]);
            if (body_[index].kind == Statement::Kind::leave) {
                return statements;
            }
            if (body_[index].kind != Statement::Kind::store) {
                break;
            }
        }
        return {};
    }

    Procedure& procedure_;
    Body& body_;
    Label& labels_;
    Flow flow_;
    std::vector<std::size_t> next_;
};

} // namespace

std::optional<Label> target_of(const Statement& statement) {
    switch (statement.kind) {
    case Statement::Kind::jump:
    case Statement::Kind::branch:
    case Statement::Kind::next:
        return statement.label;
    case Statement::Kind::loop:
        return statement.label + 2;
    default:
        return std::nullopt;
    }
}

bool falls_through(const Statement& statement) {
    using enum Statement::Kind;
    return statement.kind != jump && statement.kind != fail && statement.kind != unwind &&
           statement.kind != leave;
}

Flow::Flow(const std::vector<Statement>& body) : body_{body} {
    for (std::size_t index = 0; index < body.size(); ++index) {
        if (body[index].kind == Statement::Kind::label) {
            labels_[body[index].label] = index;
        }
    }
}

std::vector<double> Flow::frequencies(std::size_t first) const {
    constexpr double rarest = 1.0 / 16;
    constexpr int deepest = 6;
    const std::vector<int> edges = loop_edges(body_);
    std::vector<double> inflow(body_.size() + 1);
    std::vector<double> result(body_.size());
    double share = 1; // what only a jump back reaches runs as often as what stands before it
    int loops = 0;
    for (std::size_t index = first; index < body_.size(); ++index) {
        const Statement& statement = body_[index];
        share = inflow[index] != 0 ? inflow[index] : share;
        loops += edges[index];
        result[index] = std::clamp(share, rarest, 1.0) * (1 << 3 * std::min(loops, deepest));
        const auto label = target_of(statement);
        const bool goes_on = falls_through(statement);
        const double taken = !label || place_of(*label) < index ? 0 : goes_on ? share / 2 : share;
        if (label) {
            inflow[place_of(*label)] += taken;
        }
        inflow[index + 1] += goes_on ? share - taken : 0;
    }
    return result;
}

void tidy_jumps(Program& program) {
    std::unordered_set<Label> landings;
    for (const Procedure* procedure : program.procedures) {
        for (const Statement& statement : procedure->body) {
            if (statement.kind == Statement::Kind::unwind) {
                landings.insert(statement.label);
            }
        }
    }
    for (Procedure* procedure : program.procedures) {
        drop_unreachable(procedure->body, landings);
        drop_unnamed_labels(procedure->body, landings);
        drop_short_jumps(procedure->body);
        drop_unnamed_labels(procedure->body, landings);
    }
}

void improve_flow(Program& program) {
    std::vector<Body> preludes;
    for (Procedure* procedure : program.procedures) {
        shorten_jumps(procedure->body);
        return_directly(*procedure);
        const bool has_costly_entry = procedure->level != 0 && !procedure->is_leaf;
        preludes.push_back(has_costly_entry ? PreludeFinder{*procedure, program.labels}.take()
                                            : Body{});
    }
    tidy_jumps(program);
    for (std::size_t index = 0; index < preludes.size(); ++index) {
        Procedure& procedure = *program.procedures[index];
        procedure.body.insert(procedure.body.begin(), preludes[index].begin(),
                              preludes[index].end());
        procedure.prelude = preludes[index].size();
    }
}

} // namespace callsim::pascal
