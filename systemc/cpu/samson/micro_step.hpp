#pragma once

#include "callsim/cpu/samson/datapath.hpp"

#include <span>

/// The language of the micro-program. A step is a list of orders, which are carried out from left
/// to right in one cycle; a transfer or a long operation among them makes the step last as long as
/// it does. A step that only steers, checks or reports takes no cycle.
namespace callsim::samson::micro {

using Data = std::uint64_t;

/// What an order asks of the datapath. "Its stack" is the one that `$` stands for in its name.
enum Use : unsigned {
    uses_alu = 1U << 0,
    uses_real_unit = 1U << 1,
    uses_bus = 1U << 2,
    uses_frame_adder = 1U << 3,
    sees_stack = 1U << 4,      ///< its stack's counts, which takes no port
    reads_stack = 1U << 5,     ///< one of its stack's two read ports
    commands_stack = 1U << 6,  ///< its stack's one command
    on_all_stacks = 1U << 7,   ///< the last three, of every stack
    gives_value = 1U << 8,     ///< which an order must put somewhere
    takes_address = 1U << 9,   ///< as its first argument, to which a displacement may be added
    iterates = 1U << 10,       ///< over several cycles
    ends_step = 1U << 11,      ///< lets the step's time pass itself, for as long as it has to wait
    takes_no_cycle = 1U << 12, ///< the sequencer's own work, which moves no data
    keeps_bus = 1U << 13,      ///< until the next step's write
};

struct Value;

/// What an order can read or write. In its name, `$` is a stack's letter and `#` a number.
struct Place {
    std::string_view name;
    Data (*read)(Datapath&, std::size_t stack, Word number) = nullptr;
    void (*write)(Datapath&, std::size_t stack, Word number, Data) = nullptr;
    unsigned reading = 0; ///< what each of the two uses
    unsigned writing = 0;

    constexpr Value operator()(std::size_t stack, Word number = 0) const;
};

inline constexpr Place constant{"#", [](Datapath&, std::size_t, Word n) -> Data { return n; }};

struct Value {
    const Place* place = nullptr;
    Word number = 0;
    std::uint8_t stack = 0;

    constexpr Value() = default;
    constexpr Value(const Place& named) : place{&named} {}
    constexpr Value(Word given) : place{&constant}, number{given} {}

    bool operator==(const Value&) const = default;
};

constexpr Value Place::operator()(std::size_t stack, Word number) const {
    Value value{*this};
    value.number = number;
    value.stack = static_cast<std::uint8_t>(stack);
    return value;
}

struct Arguments {
    Data a;
    Data b;
    Data c;
    std::size_t stack;
    Cause cause;
};

struct Order;

/// What an order does. Its text has "{}" for each argument.
struct Operation {
    std::string_view text;
    unsigned uses;
    Data (*act)(Datapath&, const Arguments&);

    constexpr Order operator()(Value a = {}, Value b = {}, Value c = {}) const;
    [[nodiscard]] constexpr Order on(std::size_t stack, Value a = {}, Value b = {}) const;
};

/// The sequencer compares latches, fields and status lines, without sign.
struct Condition {
    enum class Test : std::uint8_t { always, equal, unequal, below };

    Test test = Test::always;
    Value a{};
    Value b{};
};

struct Order {
    enum class Kind : std::uint8_t { act, go_to, call, leave };

    Kind kind = Kind::act;
    std::uint8_t stack = 0;
    std::uint8_t displacement = 0;
    std::uint16_t where = 0; ///< the step within the routine to go to, or the routine to call
    const Operation* operation = nullptr; ///< null to move the first argument as it is
    Value target{};
    std::array<Value, 3> arguments{};
    Condition condition{};
    unsigned uses = 0;        ///< the operation's
    std::string_view label{}; ///< until `where` is known
};

constexpr Order Operation::operator()(Value a, Value b, Value c) const {
    return {.operation = this, .arguments = {a, b, c}, .uses = uses};
}

constexpr Order Operation::on(std::size_t stack, Value a, Value b) const {
    Order order = (*this)(a, b);
    order.stack = static_cast<std::uint8_t>(stack);
    return order;
}

constexpr Order set(Value target, Order order) {
    order.target = target;
    return order;
}
constexpr Order set(Value target, Value value) {
    return {.target = target, .arguments = {value}};
}

/// A transfer with a cell of a frame, a descriptor or a record.
constexpr Order at_offset(Word displacement, Order transfer) {
    transfer.displacement = static_cast<std::uint8_t>(displacement);
    return transfer;
}

constexpr Order go_to(std::string_view label) {
    return {.kind = Order::Kind::go_to, .uses = takes_no_cycle, .label = label};
}
constexpr Order call(std::uint16_t routine) {
    return {.kind = Order::Kind::call, .where = routine, .uses = takes_no_cycle};
}
inline constexpr Order leave{.kind = Order::Kind::leave, .uses = takes_no_cycle};

constexpr Order when(Condition::Test test, Value a, Value b, Order order) {
    order.condition = {test, a, b};
    return order;
}
constexpr Order when_equal(Value a, Value b, const Order& order) {
    return when(Condition::Test::equal, a, b, order);
}
constexpr Order when_unequal(Value a, Value b, const Order& order) {
    return when(Condition::Test::unequal, a, b, order);
}
constexpr Order when_below(Value a, Value b, const Order& order) {
    return when(Condition::Test::below, a, b, order);
}
constexpr Order when(Value value, const Order& order) {
    return when_unequal(value, Word{0}, order);
}
constexpr Order unless(Value value, const Order& order) {
    return when_equal(value, Word{0}, order);
}

/// A step of a control store; its orders lie together in the store's list.
struct Step {
    std::uint16_t first = 0;
    std::uint16_t size = 0;
    Cause cause = Cause::execute;
    bool takes_cycle = false; ///< beside any that its operations let pass
    std::string_view label{};
};

constexpr bool takes_cycle(std::span<const Order> orders) {
    bool works = false;
    for (const Order& order : orders) {
        if ((order.uses & ends_step) != 0) {
            return false;
        }
        works = works || (order.uses & takes_no_cycle) == 0;
    }
    return works;
}

enum class Family : std::uint8_t { arithmetic, memory, jumps, calls, processes };

/// Likewise for its steps. An instruction's routine has its opcode as its number, and no name.
struct Routine {
    std::uint16_t first = 0;
    std::uint16_t size = 0;
    std::string_view name{};
    std::uint8_t stack = 0;
    Family family = Family::arithmetic;
};

[[gnu::always_inline]] inline Data value_of(Datapath& d, const Value& value) {
    return value.place != nullptr ? value.place->read(d, value.stack, value.number) : 0;
}

[[gnu::always_inline]] inline bool holds(Datapath& d, const Condition& condition) {
    if (condition.test == Condition::Test::always) {
        return true;
    }
    const Data a = value_of(d, condition.a);
    const Data b = value_of(d, condition.b);
    return condition.test == Condition::Test::below
               ? a < b
               : (a == b) == (condition.test == Condition::Test::equal);
}

/// It is written for any order, and inlined with each built-in one as a constant.
[[gnu::always_inline]] inline void act(Datapath& d, const Order& order, Cause cause) {
    const Data b = value_of(d, order.arguments[1]);
    Data result = value_of(d, order.arguments[0]) + order.displacement;
    if (order.operation != nullptr) {
        result = order.operation->act(
            d, {result, b, value_of(d, order.arguments[2]), order.stack, cause});
    }
    if (order.target.place != nullptr) {
        order.target.place->write(d, order.target.stack, order.target.number, result);
    }
}

} // namespace callsim::samson::micro
