// Loads, stores, blocks and the console.

#include "callsim/cpu/samson/control_store.hpp"
#include "callsim/cpu/samson/fault.hpp"

#include <fmt/format.h>

namespace callsim::samson {
namespace {

enum class Mode { global, local, indirect, field };

/// What lies among the running segment's frames is stack traffic, however it is reached.
Datapath::Access variable(const Datapath& d, Word address, unsigned size) {
    const bool is_in_frame = address >= d.frames.segment.base && address < d.frames.sp;
    return {address, size, is_in_frame ? Traffic::stack : Traffic::data, Cause::memory};
}

constexpr unsigned addresses_taken(Mode mode) {
    return mode == Mode::indirect || mode == Mode::field ? 1 : 0;
}

/// An offset takes a cycle in the ALU: hence an access has four cycles or five.
template <Mode Addressing>
Word locate(Datapath& d, unsigned pointer) {
    if (Addressing == Mode::global) {
        return d.operand();
    }
    const Word base = Addressing == Mode::local ? d.frames.fp : d.address(pointer);
    if (Addressing == Mode::indirect) {
        return base;
    }
    const Word address = d.alu.add(base, d.operand());
    d.step(Cause::memory, "address <- base + offset");
    return address;
}

template <std::size_t Stack, Mode Addressing, unsigned Size = word_bytes(Stack)>
void load_variable(Datapath& d) {
    const std::uint64_t data = d.read(variable(d, locate<Addressing>(d, 0), Size));
    constexpr unsigned pointers = addresses_taken(Addressing);
    if (Stack != address_stack && pointers != 0) {
        d.addresses.pop();
    }
    d.stacks[Stack].replace(Stack == address_stack ? pointers : 0, data);
    d.step(Cause::memory, "push the data");
}

template <std::size_t Stack, Mode Addressing, unsigned Size = word_bytes(Stack)>
void store_variable(Datapath& d) {
    const Word address = locate<Addressing>(d, Stack == address_stack ? 1 : 0);
    d.write(variable(d, address, Size), d.stacks[Stack].read(0) & ~0ULL >> (64 - 8 * Size));
    constexpr unsigned pointers = addresses_taken(Addressing);
    if (Stack != address_stack && pointers != 0) {
        d.addresses.pop();
    }
    d.stacks[Stack].pop(Stack == address_stack ? 1 + pointers : 1);
    d.step(Cause::memory, "pop what was stored");
}

template <bool Stores>
void access_and_advance(Datapath& d) {
    const Datapath::Access element = variable(d, d.address(), word_bytes(int_stack));
    if (Stores) {
        d.write(element, d.integer());
        d.integers.pop();
    } else {
        d.integers.push(d.read(element));
    }
    d.addresses.replace(1, d.alu.add(element.address, element.size));
    d.step(Cause::memory, "a0 <- a0 + 4");
}

/// Two blocks of one length, walked in the widest pieces that both are aligned for.
class Blocks {
public:
    explicit Blocks(Datapath& d)
        : d_{d}, second_{d.address(0)}, first_{d.address(1)}, left_{d.integer()} {
        if (static_cast<std::int32_t>(left_) < 0) {
            throw Fault{fmt::format("a block cannot have {} bytes", static_cast<int>(left_))};
        }
        d.addresses.pop(2);
        d.integers.pop();
        d.step(Cause::memory, "pop both addresses and the length");
    }

    bool advance() {
        first_ += piece_;
        second_ += piece_;
        left_ -= piece_;
        piece_ =
            std::min(std::bit_floor(left_), 1U << std::countr_zero(first_ | second_ | line_bytes));
        return left_ != 0;
    }
    [[nodiscard]] Datapath::Access first() const { return variable(d_, first_, piece_); }
    [[nodiscard]] Datapath::Access second() const { return variable(d_, second_, piece_); }

private:
    const Datapath& d_;
    Word second_;
    Word first_;
    Word left_;
    Word piece_ = 0;
};

void copy_block(Datapath& d) {
    for (Blocks blocks{d}; blocks.advance();) {
        d.store(blocks.first(), d.load(blocks.second(), "latch <- source"), "next piece");
    }
}

void compare_blocks(Datapath& d) {
    std::uint64_t first = 0;
    std::uint64_t second = 0;
    for (Blocks blocks{d}; first == second && blocks.advance();) {
        first = d.load(blocks.first(), "latch <- first block");
        second = d.load(blocks.second(), "compare with the second block");
    }
    const int shift = std::countr_zero(first ^ second) / 8 % 8 * 8;
    d.integers.push(
        d.alu.operate(Alu::Function::order, first >> shift & 0xFF, second >> shift & 0xFF));
    d.execute("push the order of the first bytes that differ");
}

/// While no key has been typed the instruction repeats, so other processes get their turns.
void read_console(Datapath& d) {
    constexpr int not_yet = -2;
    const std::uint64_t key = d.read(variable(d, console_address, word_bytes(int_stack)));
    if (static_cast<int>(key) == not_yet) {
        d.repeat();
    } else {
        d.integers.push(key);
    }
    d.step(Cause::memory, "push the key, if there is one");
}

void write_console(Datapath& d) {
    d.write(variable(d, console_address, 1), d.integer() & 0xFF);
    d.integers.pop();
    d.step(Cause::memory, "pop the character");
}

void push_local_address(Datapath& d) {
    d.addresses.push(d.alu.add(d.frames.fp, d.operand()));
    d.execute("push fp + offset");
}

void allocate_in_frame(Datapath& d) {
    const Word bytes = d.integer();
    if (static_cast<std::int32_t>(bytes) < 0) {
        throw Fault{fmt::format("an array cannot have {} bytes", static_cast<int>(bytes))};
    }
    d.addresses.push(d.frames.allocate(bytes));
    d.integers.pop();
    d.execute("push sp; sp <- sp + pop");
}

void release_in_frame(Datapath& d) {
    const Word top = d.address();
    if (top < d.frames.fp + frame::first_local || top > d.frames.sp || top % line_bytes != 0) {
        throw Fault{fmt::format("{:08X} is not from an ALLOC of this procedure", top)};
    }
    d.frames.sp = top;
    d.addresses.pop();
    d.execute("sp <- pop");
}

void push_heap_limit(Datapath& d) {
    d.addresses.push(d.frames.first_base());
    d.execute("push the end of the heap");
}

/// Each list has an opcode for each mode.
template <std::size_t Stack>
void add_variable_routines(ControlStore& routines, std::array<Opcode, 4> loads,
                           std::array<Opcode, 4> stores) {
    routines[loads[0]] = load_variable<Stack, Mode::global>;
    routines[loads[1]] = load_variable<Stack, Mode::local>;
    routines[loads[2]] = load_variable<Stack, Mode::indirect>;
    routines[loads[3]] = load_variable<Stack, Mode::field>;
    routines[stores[0]] = store_variable<Stack, Mode::global>;
    routines[stores[1]] = store_variable<Stack, Mode::local>;
    routines[stores[2]] = store_variable<Stack, Mode::indirect>;
    routines[stores[3]] = store_variable<Stack, Mode::field>;
}

} // namespace

void add_memory_routines(ControlStore& routines) {
    using enum Opcode;
    add_variable_routines<int_stack>(routines, {load_global, load_local, load, load_field},
                                     {store_global, store_local, store, store_field});
    add_variable_routines<real_stack>(
        routines, {real_load_global, real_load_local, real_load, real_load_field},
        {real_store_global, real_store_local, real_store, real_store_field});
    add_variable_routines<address_stack>(
        routines, {address_load_global, address_load_local, address_load, address_load_field},
        {address_store_global, address_store_local, address_store, address_store_field});
    routines[load_byte] = load_variable<int_stack, Mode::indirect, 1>;
    routines[store_byte] = store_variable<int_stack, Mode::indirect, 1>;
    routines[load_next] = access_and_advance<false>;
    routines[store_next] = access_and_advance<true>;
    routines[copy] = copy_block;
    routines[compare] = compare_blocks;
    routines[in] = read_console;
    routines[out] = write_console;
    routines[local_address] = push_local_address;
    routines[allocate] = allocate_in_frame;
    routines[release] = release_in_frame;
    routines[heap_limit] = push_heap_limit;
}

} // namespace callsim::samson
