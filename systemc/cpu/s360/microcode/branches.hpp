#pragma once

#include "callsim/cpu/s360/micro_step.hpp"

/// A branch only sets IAR; the fetch that ends every instruction then goes there. The target is in
/// H, where an RR branch puts it before it writes anything. R2 = 0 means no branch.
namespace callsim::s360::micro {

// clang-format off

inline constexpr Step jump{pass(iar, h), move(refetch, 1)};

inline constexpr Step branch_and_link[] = {
    {pass(l, psw_right)},
    {pass(r1, l)},
    {jump, note(Note::linked)}};

inline constexpr Step branch_and_link_register[] = {
    {move(h, r2), note(Note::target_loaded), when(nonzero(r2_field), "branch and link")},
    {note(Note::base_set), pass(l, psw_right)},
    {pass(r1, l), go(exit::late)}};

inline constexpr Order test_mask = mover(Function::bit_and, nowhere, r1_field, cc_bit);

inline constexpr Step branch_on_condition[] = {
    {test_mask, when(zero(w), "no branch")},
    {jump, note(Note::branched)}};

inline constexpr Step branch_on_condition_register[] = {
    {move(h, r2)},
    {test_mask, when(zero(w), "no branch"), when(zero(r2_field), "no branch")},
    {jump, note(Note::branched)}};

inline constexpr Step no_branch[] = {{aim}};

inline constexpr Step branch_on_count[] = {
    {move(l, r1)},
    {subtract(r1, l, 1), when(zero(sum), "no branch")},
    {jump}};

inline constexpr Step branch_on_count_register[] = {
    {move(h, r2)},
    {move(l, r1)},
    {subtract(l, l, 1), when(zero(r2_field), "count only")},
    {pass(r1, l), when(zero(sum), "no branch")},
    {jump, go(exit::done)},
    {"count only", move(r1, l), aim, note(Note::counted)}};

constexpr auto branch_on_index(Test stays) {
    return std::array<Step, 5>{{
        {move(r, r2)},
        {move(m, r2_odd)},
        {add(r1, r1, r), move(l, sum)},
        {subtract(nowhere, l, m), when(stays, "no branch")},
        {jump}}};
}
inline constexpr auto branch_on_index_high = branch_on_index(zero(greater));
inline constexpr auto branch_on_index_low = branch_on_index(nonzero(greater));

// clang-format on

} // namespace callsim::s360::micro
