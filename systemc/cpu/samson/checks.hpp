#pragma once

#include "callsim/cpu/samson/operations.hpp"

// The orders that end a run with a fault: always, or unless a check holds.
namespace callsim::samson::micro {
namespace acts {

void fault_range(Datapath& d, In in);
void fault_nil(Datapath& d, In in);
void fault_expected(Datapath& d, In in);
void fault_text(Datapath& d, In in);
void fault_opcode(Datapath& d, In in);
void fault_frame(Datapath& d, In in);
void fault_coroutine(Datapath& d, In in);
void fault_monitor(Datapath& d, In in);
void fault_deadlock(Datapath& d, In in);

void check_block(Datapath& d, In in);
void check_array(Datapath& d, In in);
void check_release(Datapath& d, In in);
void check_links(Datapath& d, In in);
void check_header(Datapath& d, In in);
void check_room(Datapath& d, In in);
void check_state(Datapath& d, In in);

} // namespace acts

// clang-format off
inline constexpr Operation fault_range = action<acts::fault_range>("fault range({}, {}, {})", takes_no_cycle);
inline constexpr Operation fault_nil = action<acts::fault_nil>("fault nil", takes_no_cycle);
inline constexpr Operation fault_expected = action<acts::fault_expected>("fault expected({}, {})", takes_no_cycle);
inline constexpr Operation fault_text = action<acts::fault_text>("fault text({})", takes_no_cycle);
inline constexpr Operation fault_opcode = action<acts::fault_opcode>("fault opcode", takes_no_cycle);
inline constexpr Operation fault_frame = action<acts::fault_frame>("fault frame({})", takes_no_cycle);
inline constexpr Operation fault_coroutine = action<acts::fault_coroutine>("fault coroutine", takes_no_cycle);
inline constexpr Operation fault_monitor = action<acts::fault_monitor>("fault monitor({})", takes_no_cycle);
inline constexpr Operation fault_deadlock = action<acts::fault_deadlock>("fault deadlock", takes_no_cycle);

inline constexpr Operation check_block = action<acts::check_block>("check block({})", takes_no_cycle);
inline constexpr Operation check_array = action<acts::check_array>("check array({})", takes_no_cycle);
inline constexpr Operation check_release = action<acts::check_release>("check release({})", takes_no_cycle);
inline constexpr Operation check_links = action<acts::check_links>("check links", takes_no_cycle);
inline constexpr Operation check_header = action<acts::check_header>("check header({})", takes_no_cycle);
inline constexpr Operation check_room = action<acts::check_room>("check room", takes_no_cycle);
inline constexpr Operation check_state = action<acts::check_state>("check state({})", takes_no_cycle);
// clang-format on

} // namespace callsim::samson::micro
