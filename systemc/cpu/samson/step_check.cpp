#include "callsim/cpu/samson/frame_operations.hpp"
#include "callsim/cpu/samson/microcode_text.hpp"
#include "callsim/cpu/samson/user_microcode.hpp"

#include <fmt/format.h>

namespace callsim::samson::micro {
namespace {

/// What the orders of one step have used so far.
class StepBudget {
public:
    explicit StepBudget(unsigned line) : line_{line} {}

    void spend(const Order& order) {
        for (const Value& value : {order.condition.a, order.condition.b}) {
            if (value.place != nullptr && (value.place->reading & reads_stack) != 0) {
                refuse("the sequencer cannot test a stack's register; move it to a latch first");
            }
            read(value);
        }
        for (const Value& value : order.arguments) {
            read(value);
        }
        use(order.uses, order.stack);
        follow_values(order);
        if (order.target.place != nullptr) {
            use(order.target.place->writing, order.target.stack);
        }
        if ((order.uses & ends_step) != 0) {
            has_ended_ = true;
            stacks_ = {};
        }
    }

    [[nodiscard]] bool reads_registers() const {
        return std::ranges::any_of(stacks_, [](const Ports& ports) { return ports.reads != 0; });
    }

    [[noreturn]] void refuse(const std::string& why) const { throw microcode::Error{line_, why}; }

private:
    struct Ports {
        unsigned reads = 0;
        bool has_command = false;
    };

    void read(const Value& value) {
        if (value.place != nullptr) {
            use(value.place->reading, value.stack);
        }
    }

    void use(unsigned uses, std::size_t own_stack) {
        constexpr unsigned needs_cycle =
            uses_alu | uses_real_unit | uses_bus | reads_stack | commands_stack;
        if (has_ended_ && (uses & needs_cycle) != 0) {
            refuse("the step's time is over when this order's turn comes; start another step");
        }
        for (const auto& [unit, rule] :
             {std::pair{uses_alu, "the ALU operates once in a cycle"},
              {uses_real_unit, "the real unit operates once in a cycle"},
              {uses_frame_adder, "one frame is taken or given back in a cycle"},
              {uses_bus, "the bus takes one transfer or prefetch in a step"}}) {
            if ((units_ & uses & unit) != 0) {
                refuse(fmt::format("{}; split this step", rule));
            }
        }
        units_ |= uses;
        for (const std::size_t stack : all_stacks) {
            if (stack == own_stack || (uses & on_all_stacks) != 0) {
                use_ports(uses, stacks_[stack], stack_names[stack]);
            }
        }
    }

    void use_ports(unsigned uses, Ports& ports, std::string_view stack) const {
        if (ports.has_command && (uses & (commands_stack | reads_stack | sees_stack)) != 0) {
            refuse(fmt::format((uses & commands_stack) != 0
                                   ? fmt::runtime("the {} stack takes one command in a cycle; "
                                                  "split this step, or use \"replace\"")
                                   : fmt::runtime("the {} stack is read before its command, not "
                                                  "after it; split this step"),
                               stack));
        }
        if ((uses & reads_stack) != 0 && ++ports.reads > 2) {
            refuse(
                fmt::format("the {} stack gives two registers in a cycle; split this step", stack));
        }
        ports.has_command = ports.has_command || (uses & commands_stack) != 0;
    }

    /// A result or a word from memory comes late in its cycle: too late for another unit.
    void follow_values(const Order& order) {
        const auto is_late = [this](const Value& value) {
            return std::ranges::count(late_, value) != 0;
        };
        const bool takes_late = std::ranges::any_of(order.arguments, is_late);
        if (((order.uses & uses_bus) != 0 && is_late(order.arguments[0])) ||
            ((order.uses & (uses_alu | uses_real_unit)) != 0 && takes_late)) {
            refuse("a result of this cycle cannot be an address or another unit's operand before "
                   "the next; split this step");
        }
        if (order.target.place == nullptr) {
            return;
        }
        if (takes_late || (order.uses & (uses_alu | uses_real_unit | takes_address)) != 0) {
            late_.push_back(order.target);
        }
        if (order.condition.test == Condition::Test::always && order.target.place->writing == 0) {
            if (std::ranges::count(written_, order.target) != 0) {
                refuse(name_of(order.target) + " takes one value in a cycle; split this step");
            }
            written_.push_back(order.target);
        }
    }

    unsigned line_;
    unsigned units_ = 0;
    std::array<Ports, 3> stacks_{};
    bool has_ended_ = false;
    std::vector<Value> late_;
    std::vector<Value> written_;
};

} // namespace

void check_step(std::span<const Order> orders, unsigned line) {
    StepBudget budget{line};
    const Order* before = nullptr;
    for (const Order& order : orders) {
        if ((order.kind == Order::Kind::call || order.operation == &await_interrupt) &&
            orders.size() > 1) {
            budget.refuse("a call, or the wait for an interrupt, is a step of its own");
        }
        if (before != nullptr && before->kind != Order::Kind::act &&
            (order.kind == Order::Kind::act || before->condition.test == Condition::Test::always)) {
            budget.refuse(R"("goto" and "return" come last in a step)");
        }
        if ((order.uses & (ends_step | keeps_bus)) != 0 &&
            order.condition.test != Condition::Test::always) {
            budget.refuse("this order cannot have a condition; go round its step instead");
        }
        budget.spend(order);
        before = &order;
    }
    if (!takes_cycle(orders) && budget.reads_registers()) {
        budget.refuse("a step that takes no cycle cannot read a stack's register; move it to a "
                      "latch first");
    }
}

} // namespace callsim::samson::micro
