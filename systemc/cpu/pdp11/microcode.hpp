#pragma once

#include "callsim/cpu/pdp11/micro_step.hpp"

/// The micro-program. It is our own: each routine has the steps, and so the bus cycles, of the
/// K1801VM1A, but the transfers inside them are not taken from the chip's PLA. The decoder strings
/// routines together into an instruction.
namespace callsim::pdp11::micro {

using enum Operand;

inline constexpr Step decode_step = pause(2);
inline constexpr Step fetch_step = as(Kind::fetch, read_next(pc));
inline constexpr Step prefetch_step = as(Kind::prefetch, read_next(pc));
/// For an instruction that uses or changes PC: the word is fetched, and PC stays where it is.
inline constexpr Step prefetch_in_vain = on_bus(Kind::prefetch, pc);
inline constexpr Step push = write(subtract(sp, sp, Word{2}));
inline constexpr Step pop = read_next(sp);

inline constexpr Routine decode{"decode", Cause::decode, {decode_step}};
inline constexpr Routine undefined{"undefined", Cause::decode, {pause(5)}};

// Addressing modes. A source ends in the latch. A destination ends with its bus cycle requested.
// A jump ends with its target in the latch.

inline constexpr Step take_data = move(latch, data);

constexpr std::array<Routine, 8> source_modes() {
    const Step through_data = operand(read(pass(data)));
    const Cause cause = Cause::address;
    return {{
        {"source R", cause, {move(latch, rs), idle}},
        {"source (R)", cause, {operand(read(rs)), take_data}},
        {"source (R)+", cause, {operand(read(rs, add(rs, rs, rs_size))), take_data}},
        {"source @(R)+", cause, {read_next(rs), through_data, take_data}},
        {"source -(R)", cause, {operand(read(subtract(rs, rs, rs_size))), take_data}},
        {"source @-(R)", cause, {read(subtract(rs, rs, Word{2})), through_data, take_data}},
        {"source X(R)", cause, {read_next(pc), operand(read(sum(data, rs))), take_data}},
        {"source @X(R)", cause, {read_next(pc), read(sum(data, rs)), through_data, take_data}},
    }};
}

/// Modes 1 to 7.
constexpr std::array<Routine, 7> destination_modes(Kind access) {
    const auto request = [access](auto address) { return operand(on_bus(access, address)); };
    const Cause cause = Cause::address;
    return {{
        {"destination (R)", cause, {request(rd)}},
        {"destination (R)+", cause, {request(rd), add(rd, rd, rd_size)}},
        {"destination @(R)+", cause, {read_next(rd), request(pass(data))}},
        {"destination -(R)",
         cause,
         {request(subtract(none, rd, rd_size)), subtract(rd, rd, rd_size)}},
        {"destination @-(R)", cause, {read(subtract(rd, rd, Word{2})), request(pass(data))}},
        {"destination X(R)", cause, {read_next(pc), request(sum(data, rd))}},
        {"destination @X(R)", cause, {read_next(pc), read(sum(data, rd)), request(pass(data))}},
    }};
}

/// Modes 1 to 7.
constexpr std::array<Routine, 7> jump_modes() {
    const Cause cause = Cause::address;
    return {{
        {"jump (R)", cause, {move(latch, rd)}},
        {"jump (R)+", cause, {move(latch, rd), add(rd, rd, Word{2})}},
        {"jump @(R)+", cause, {read_next(rd), take_data}},
        {"jump -(R)", cause, {subtract(rd, rd, Word{2}), move(latch, rd)}},
        {"jump @-(R)", cause, {read(subtract(rd, rd, Word{2})), take_data}},
        {"jump X(R)", cause, {read_next(pc), add(latch, data, rd)}},
        {"jump @X(R)", cause, {read_next(pc), read(sum(data, rd)), take_data}},
    }};
}

inline constexpr auto sources = source_modes();
inline constexpr auto read_destinations = destination_modes(Kind::read);
inline constexpr auto write_destinations = destination_modes(Kind::write);
inline constexpr auto modify_destinations = destination_modes(Kind::modify);
inline constexpr auto jump_targets = jump_modes();

// clang-format off

// Calls and returns.

// MARK n runs from the stack, so PC points just past it, at the last argument pushed.
inline constexpr Routine mark{"mark", Cause::linkage, {
    output(pass(word_count)),
    add(sp, pc, word_count),
    move(pc, r5),
    pop,
    move(r5, data),
    fetch_step}};

inline constexpr Routine jsr{"jsr", Cause::linkage, {
    idle,
    push,
    output(pass(rs)),
    move(rs, pc),
    move(pc, latch),
    fetch_step}};

inline constexpr Routine rts{"rts", Cause::linkage, {
    move(pc, rd),
    idle,
    pop,
    move(rd, data),
    fetch_step}};

inline constexpr Routine jmp{"jmp", Cause::execute, {idle, move(pc, latch), fetch_step}};

inline constexpr Routine branch{"branch", Cause::execute, {add(pc, pc, branch_offset), fetch_step}};

inline constexpr Routine sob{"sob", Cause::execute, {
    as(Kind::test, subtract(rs, rs, Word{1})),
    subtract(pc, pc, loop_offset),
    fetch_step}};

// Operations on a destination in memory.

inline constexpr Step output_result = output(operate(none, source, data));

// The flags change only once the write is known not to time out.
inline constexpr Routine store{"store", Cause::execute, {
    output(pass(source)),
    output(operate(none, source, none)),
    fetch_step}};
inline constexpr Routine update{"update", Cause::execute, {output_result, fetch_step}};
inline constexpr Routine swab_memory{"swab memory", Cause::execute, {output_result, idle, fetch_step}};
inline constexpr Routine mtps_memory{"mtps memory", Cause::execute, {output_result, idle, idle, fetch_step}};
inline constexpr Routine xor_source{"xor source", Cause::address, {move(latch, rs)}};

// Operations on a register, during which the next opcode is already on its way.

inline constexpr Step last_operation = as(Kind::end, operate(rd, source, rd));

inline constexpr Routine binary_register{"binary register", Cause::execute, {
    prefetch_step, last_operation}};
inline constexpr Routine unary_register{"unary register", Cause::execute, {
    prefetch_step, decode_step, last_operation}};
inline constexpr Routine swab_register{"swab register", Cause::execute, {
    prefetch_step, idle, last_operation}};

inline constexpr Step test_byte = as(Kind::test, operate(latch, source, none));
inline constexpr Step extend_byte = as(Kind::end, compute(Function::sign_extend, rd, latch));

inline constexpr Routine byte_register{"byte register", Cause::execute, {
    prefetch_step, test_byte, extend_byte}};
// The chip keeps this prefetched word although PC has not moved past it, so it runs twice.
inline constexpr Routine byte_from_pc{"byte from pc", Cause::execute, {
    prefetch_in_vain, test_byte, extend_byte}};

inline constexpr Routine mtps_register{"mtps register", Cause::execute, {
    prefetch_in_vain, output(operate(none, none, rd)), idle, idle, fetch_step}};

inline constexpr Routine clear_flags{"clear flags", Cause::execute, {
    prefetch_step, idle, as(Kind::end, compute(Function::clear_bits, psw, psw, flag_mask))}};
inline constexpr Routine set_flags{"set flags", Cause::execute, {
    prefetch_step, idle, as(Kind::end, compute(Function::set_bits, psw, psw, flag_mask))}};

// clang-format on

/// The form of a register operation that involves PC: it drops its prefetch and fetches again.
constexpr Routine refetching(std::string_view name, Routine routine) {
    routine.name = name;
    routine.steps.front() = prefetch_in_vain;
    routine.steps.at(routine.size - 1).kind = Kind::alu;
    routine.steps.at(routine.size++) = fetch_step;
    return routine;
}

inline constexpr Routine binary_pc = refetching("binary pc", binary_register);
inline constexpr Routine unary_pc = refetching("unary pc", unary_register);
inline constexpr Routine swab_pc = refetching("swab pc", swab_register);
inline constexpr Routine byte_pc = refetching("byte pc", byte_register);

// clang-format off

// Traps and interrupts.

inline constexpr Routine save_for_trap{"save for trap", Cause::trap, {
    push, output(psw), push, output(pc)}};
// The fetch that an interrupt drops has already moved PC.
inline constexpr Routine save_for_interrupt{"save for interrupt", Cause::trap, {
    push, output(psw), push, output(subtract(none, pc, Word{2}))}};

inline constexpr Routine known_vector{"known vector", Cause::trap, {
    output(pass(vector)), read(pass(vector))}};
inline constexpr Routine device_vector{"device vector", Cause::trap, {
    on_bus(Kind::acknowledge, pass(vector)), read(move(vector, data))}};

inline constexpr Routine enter_handler{"enter handler", Cause::trap, {
    move(pc, data),
    read(sum(vector, Word{2})),
    move(psw, data),
    idle,
    decode_step,
    fetch_step}};

inline constexpr Routine rti{"rti", Cause::trap, {
    pop, move(pc, data), pop, move(psw, data), as(Kind::test, pass(psw))}};
inline constexpr Routine resume{"resume", Cause::trap, {fetch_step}};

// WAIT moves PC as a fetch would, for the interrupt that ends it.
inline constexpr Routine wait{"wait", Cause::idle, {
    add(pc, pc, Word{2}), decode_step, as(Kind::poll, idle)}};

inline constexpr Routine reset{"reset", Cause::idle, {
    {.kind = Kind::bus_reset, .constant = 1},
    pause(564),
    {.kind = Kind::bus_reset, .constant = 0},
    pause(566),
    fetch_step}};

// Console mode, which bit 3 of the system register announces.

inline constexpr Step modify_system_register = on_bus(Kind::modify, pass(Word{0177716}));

inline constexpr Routine save_for_console{"save for console", Cause::trap, {
    modify_system_register,
    output(latch, compute(Function::set_bits, latch, data, Word{010})),
    write(pass(Word{0177676})), output(psw),
    write(pass(Word{0177674})), output(pc)}};

inline constexpr Routine enter_console{"enter console", Cause::trap, {
    move(pc, data), read(sum(vector, Word{2})), move(psw, data), decode_step, fetch_step}};

inline constexpr Routine leave_console{"leave console", Cause::trap, {
    move(latch, Word{0177674}),
    read(latch), move(pc, data),
    read(sum(latch, Word{2})), move(psw, data),
    modify_system_register,
    output(latch, compute(Function::clear_bits, latch, data, Word{010}))}};

// clang-format on

/// Every routine; its place here is its number.
inline constexpr auto control_store = [] {
    constexpr std::array singles = {&decode,
                                    &undefined,
                                    &mark,
                                    &jsr,
                                    &rts,
                                    &jmp,
                                    &branch,
                                    &sob,
                                    &store,
                                    &update,
                                    &swab_memory,
                                    &mtps_memory,
                                    &xor_source,
                                    &binary_register,
                                    &unary_register,
                                    &swab_register,
                                    &byte_register,
                                    &byte_from_pc,
                                    &mtps_register,
                                    &clear_flags,
                                    &set_flags,
                                    &binary_pc,
                                    &unary_pc,
                                    &swab_pc,
                                    &byte_pc,
                                    &save_for_trap,
                                    &save_for_interrupt,
                                    &known_vector,
                                    &device_vector,
                                    &enter_handler,
                                    &rti,
                                    &resume,
                                    &wait,
                                    &reset,
                                    &save_for_console,
                                    &enter_console,
                                    &leave_console};
    const auto gather = [&singles](const auto&... families) {
        std::array<const Routine*, singles.size() + (sizeof families + ...) / sizeof(Routine)>
            all{};
        auto* next = std::ranges::copy(singles, all.begin()).out;
        ((next = std::ranges::transform(families, next, [](auto& each) { return &each; }).out),
         ...);
        return all;
    };
    return gather(sources, read_destinations, write_destinations, modify_destinations,
                  jump_targets);
}();

} // namespace callsim::pdp11::micro
