#pragma once

#include "callsim/cpu/s360/interruption.hpp"
#include "callsim/cpu/s360/micro_step.hpp"

/// The PSW, interruptions, storage keys, and input and output with no channel to answer.
namespace callsim::s360::micro {

// clang-format off

inline constexpr Order in_supervisor_state = require(none(psw_left, 0x1'0000), Fault::privileged);

// H and M address the new PSW's words.
inline constexpr Step load_psw[] = {
    {in_supervisor_state, at_doubleword, offset(m, h, 4)},
    {read(h)},
    {move(l, sdr)},
    {read(m)},
    {move(r, sdr), go("new psw")}};

inline constexpr Step new_psw[] = {{on(Unit::path, Function::resume, nowhere, l, r)}};

inline constexpr Step supervisor_call[] = {
    {pass(h, supervisor_call_psws.old_psw), move_byte(psw_code, i2), go("exchange psws")}};

inline constexpr Step interruption[] = {
    {pass(h, request_psw)},
    {pass(psw_code, request_code), go("exchange psws")}};

// H addresses the old PSW. A new PSW of zeros is not loaded.
inline constexpr Step exchange_psws[] = {
    {pass(r, psw_right)},
    {pass(l, psw_left)},
    {offset(m, h, 4)},
    {offset(w0, h, program_psws.new_psw - program_psws.old_psw)},
    {move(sdr, r), access(Function::write_psw, m)},
    {wait},
    {move(sdr, l), access(Function::write_psw, h)},
    {wait, move(h, w0)},
    {read(h), offset(m, h, 4)},
    {move(l, sdr)},
    {read(m)},
    {move(r, sdr), when(zero(l) && zero(r), exit::no_handler), go("new psw")}};

inline constexpr Step set_system_mask[] = {
    {in_supervisor_state, pick_byte},
    {read(h)},
    {move(r, sdr), aim},
    {pass(l, psw_left)},
    {move_byte(l.byte(0), r[mb])},
    {pass(psw_left, l)}};

inline constexpr Step set_program_mask[] = {
    {move(l, r1), aim},
    {move_byte(cc, l.byte(0).bits(4, 2))},
    {move_byte(program_mask, l.byte(0).low_digit())}};

// The read finds whether the block exists.
inline constexpr Step select_block[] = {
    {in_supervisor_state, move(h, r2), trap_if(any(h, 15), Fault::key_address)},
    {padding},
    {padding},
    {read(h)}};

inline constexpr Step set_key[] = {
    {padding, read(sar)},
    {move_byte(key, r1.byte(3).high_digit()), aim}};

inline constexpr Step insert_key[] = {
    {pass(m, key)},
    {shift(Function::left_4, m)},
    {move_byte(r1.byte(3), m.byte(3)), aim}};

inline constexpr Step no_channel[] = {{in_supervisor_state, move(cc, 3), aim}, {padding}, {padding}};

// clang-format on

} // namespace callsim::s360::micro
