#pragma once

#include "callsim/cpu/s360/microcode/branches.hpp"
#include "callsim/cpu/s360/microcode/conversions.hpp"
#include "callsim/cpu/s360/microcode/decimal.hpp"
#include "callsim/cpu/s360/microcode/fields.hpp"
#include "callsim/cpu/s360/microcode/fixed.hpp"
#include "callsim/cpu/s360/microcode/multiply.hpp"
#include "callsim/cpu/s360/microcode/packing.hpp"
#include "callsim/cpu/s360/microcode/sequencing.hpp"
#include "callsim/cpu/s360/microcode/shifts.hpp"
#include "callsim/cpu/s360/microcode/status.hpp"
#include "callsim/cpu/s360/plan.hpp"

#include <stdexcept>

/// The micro-program. It is our own: it was written for the Model 50's registers and units, and to
/// take that machine's times, but none of it comes from IBM's.
namespace callsim::s360::micro {

// clang-format off

/// Every routine. Those of `Entry` come first, in its order.
inline constexpr Routine routines[] = {
    {"from storage", from_storage}, {"from buffer", from_buffer}, {"refill buffer", refill},
    {"fetch", fetch_at_iar}, {"fetch ahead", fetch_ahead}, {"late fetch", late_fetch},
    {"interruption", interruption},
    {"address", plain_address}, {"indexed address", indexed_address},
    {"second address", second_address}, {"execute", execute},

    {"register", register_operand}, {"halfword", halfword_operand}, {"character", byte_operand},
    {"overflow", overflow_alone}, {"overflow in sum", overflow_in_sum}, {"overflow mask", overflow_mask},
    {"load", load}, {"load register", load_register}, {"load address", load_address},
    {"load halfword", load_halfword}, {"load and test", load_and_test},
    {"insert character", insert_character}, {"load complement", load_complement},
    {"load positive", load_positive}, {"load negative", load_negative},
    {"add", add_r}, {"subtract", subtract_r}, {"compare", compare_r},
    {"add logical", add_logical_r}, {"subtract logical", subtract_logical_r},
    {"compare logical", compare_logical_r},
    {"add word", add_word}, {"subtract word", subtract_word}, {"compare word", compare_word},
    {"add logical word", add_logical_word}, {"subtract logical word", subtract_logical_word},
    {"compare logical word", compare_logical_word},
    {"logic", logic_r}, {"logic word", logic_word}, {"logic bytes", logic_bytes},
    {"store word", store}, {"store halfword", store_halfword}, {"store character", store_character},
    {"move immediate", move_immediate}, {"store multiple", store_multiple},
    {"load multiple", load_multiple}, {"compare immediate", compare_immediate},
    {"logic immediate", logic_immediate}, {"test under mask", test_under_mask},
    {"test and set", test_and_set},

    {"branch and link", branch_and_link}, {"link register", branch_and_link_register},
    {"branch", branch_on_condition}, {"branch register", branch_on_condition_register},
    {"no branch", no_branch}, {"count", branch_on_count}, {"count register", branch_on_count_register},
    {"index high", branch_on_index_high}, {"index low or equal", branch_on_index_low},

    {"right", shift_right}, {"left", shift_left},
    {"right signed", shift_right_signed}, {"left signed", shift_left_signed},
    {"right double", shift_right_double}, {"left double", shift_left_double},
    {"right double signed", shift_right_double_signed},
    {"left double signed", shift_left_double_signed}, {"test low word", test_low_word},

    {"multiply register", multiply_register}, {"multiply word", multiply_word},
    {"multiply halfword", multiply_halfword}, {"negate multiplicand", negate_multiplicand},
    {"negate multiplier", negate_multiplier}, {"multiply", multiply},
    {"divide register", divide_register}, {"divide word", divide_word}, {"divide", divide},
    {"to decimal", convert_to_decimal}, {"to binary", convert_to_binary},

    {"combine fields", combine_fields}, {"last word", last_word}, {"propagate", propagate},
    {"compare fields", compare_fields}, {"translate", translate},
    {"translate and test", translate_and_test},

    {"from the right", from_the_right}, {"leftmost word", leftmost_word}, {"pack digits", pack},
    {"last digit", last_digit}, {"zero fill", zero_fill}, {"unpack", unpack},
    {"move with offset", move_with_offset},

    {"first decimal", first_decimal}, {"second decimal", second_decimal},
    {"decimal arithmetic", decimal_arithmetic}, {"zero and add", zero_and_add},
    {"decimal byte", decimal_byte}, {"decimal word", decimal_word},
    {"decimal condition", decimal_condition}, {"edit", edit},

    {"load psw", load_psw}, {"new psw", new_psw}, {"supervisor call", supervisor_call},
    {"exchange psws", exchange_psws}, {"system mask", set_system_mask},
    {"program mask", set_program_mask}, {"select block", select_block}, {"set key", set_key},
    {"insert key", insert_key}, {"no channel", no_channel}};

/// The routines that follow an instruction's addresses.
struct Recipe {
    std::string_view mnemonics;
    std::string_view names;
    Cause cause = Cause::execute;
    bool forms_address = true;
};

/// ControlStore takes its families as ranges of these.
inline constexpr Recipe recipes[] = {
    {"L", "load"},
    {"LR", "load register"},
    {"LH", "halfword, load halfword"},
    {"LA", "load address", Cause::execute, false},
    {"LTR", "register, load and test"},
    {"LCR", "register, load complement"},
    {"LPR", "load positive"},
    {"LNR", "load negative"},
    {"IC", "character, insert character"},
    {"AR", "register, add"},
    {"SR", "register, subtract"},
    {"CR", "register, compare"},
    {"ALR", "register, add logical"},
    {"SLR", "register, subtract logical"},
    {"CLR", "register, compare logical"},
    {"AH", "halfword, add"},
    {"SH", "halfword, subtract"},
    {"CH", "halfword, compare"},
    {"A", "add word"},
    {"S", "subtract word"},
    {"C", "compare word"},
    {"AL", "add logical word"},
    {"SL", "subtract logical word"},
    {"CL", "compare logical word"},
    {"NR, OR, XR", "register, logic, logic bytes"},
    {"N, O, X", "logic word, logic bytes"},
    {"ST", "store word"},
    {"STH", "store halfword"},
    {"STC", "store character"},
    {"MVI", "move immediate"},
    {"STM", "store multiple", Cause::save},
    {"LM", "load multiple", Cause::restore},
    {"CLI", "character, compare immediate"},
    {"NI, OI, XI", "character, logic immediate"},
    {"TM", "character, test under mask"},
    {"TS", "test and set"},
    {"EX", "execute"},

    {"BAL", "branch and link", Cause::call},
    {"BALR", "link register", Cause::call},
    {"BC", "branch", Cause::branch},
    {"BCR", "branch register", Cause::branch},
    {"BCT", "count", Cause::branch},
    {"BCTR", "count register", Cause::branch},
    {"BXH", "index high", Cause::branch},
    {"BXLE", "index low or equal", Cause::branch},

    {"SRL", "right", Cause::execute, false},
    {"SLL", "left", Cause::execute, false},
    {"SRA", "right signed", Cause::execute, false},
    {"SLA", "left signed", Cause::execute, false},
    {"SRDL", "right double", Cause::execute, false},
    {"SLDL", "left double", Cause::execute, false},
    {"SRDA", "right double signed", Cause::execute, false},
    {"SLDA", "left double signed", Cause::execute, false},

    {"MR", "multiply register"},
    {"M", "multiply word"},
    {"MH", "halfword, multiply halfword"},
    {"DR", "divide register, divide"},
    {"D", "divide word, divide"},
    {"CVD", "to decimal"},
    {"CVB", "to binary"},

    {"MVC, MVN, MVZ, NC, OC, XC", "combine fields"},
    {"CLC", "compare fields"},
    {"TR", "translate"},
    {"TRT", "translate and test"},
    {"PACK", "from the right, pack digits"},
    {"UNPK", "from the right, unpack"},
    {"MVO", "from the right, move with offset"},
    {"ZAP", "second decimal, zero and add"},
    {"AP, SP, CP, MP, DP", "first decimal, second decimal, decimal arithmetic"},
    {"ED, EDMK", "edit"},

    {"LPSW", "load psw", Cause::interruption},
    {"SVC", "supervisor call", Cause::interruption},
    {"SSM", "system mask"},
    {"SPM", "program mask"},
    {"SSK", "select block, set key"},
    {"ISK", "select block, insert key"},
    {"SIO, TIO, HIO, TCH", "no channel", Cause::execute, false}};

// clang-format on

constexpr Link link_of(Exit way_out) {
    return static_cast<Link>(way_out);
}

static_assert(first_routine + std::size(routines) <= link_of(Exit::next));

/// An exit or a routine. An unknown name stops the compiler.
constexpr Link link_to(std::string_view name) {
    constexpr std::array exits{exit::next, exit::decode, exit::done, exit::late, exit::no_handler};
    for (std::size_t number = 0; number < exits.size(); ++number) {
        if (exits[number] == name) {
            return static_cast<Link>(link_of(Exit::next) + number);
        }
    }
    for (std::size_t number = 0; number < std::size(routines); ++number) {
        if (routines[number].name == name) {
            return static_cast<Link>(first_routine + number);
        }
    }
    throw std::logic_error{"the micro-program has no such routine"};
}

/// Where an order of a routine goes, if it is a branch.
constexpr Link link_to(const Routine& routine, const Order& order) {
    if (order.destination.empty()) {
        return 0;
    }
    for (std::size_t number = 0; number < routine.steps.size(); ++number) {
        if (routine.steps[number].label() == order.destination) {
            return static_cast<Link>(number);
        }
    }
    return link_to(order.destination);
}

/// Takes the first off a list such as "NR, OR, XR".
constexpr std::string_view take_item(std::string_view& list) {
    const std::string_view item = list.substr(0, list.find(','));
    list.remove_prefix(std::min(list.size(), item.size() + 2));
    return item;
}

/// An opcode's format gives the routines for its addresses.
constexpr Plan make_plan(unsigned code, const Recipe& recipe, Exit last) {
    constexpr Link indexed = link_to("indexed address");
    constexpr Link plain = link_to("address");
    constexpr Link second = link_to("second address");
    Plan plan{.cause = recipe.cause, .forms_address = recipe.forms_address};
    std::size_t size = 0;
    if (length_of(code) > 2) {
        plan.links.at(size++) = code < 0x80 || code == record_opcode ? indexed : plain;
    }
    if (length_of(code) > 4) {
        plan.links.at(size++) = second;
    }
    for (std::string_view rest = recipe.names; !rest.empty();) {
        plan.links.at(size++) = link_to(take_item(rest));
    }
    plan.links.at(size) = link_of(last);
    return plan;
}

inline constexpr auto teaching_opcodes = std::to_array<unsigned>(
    {find_encoding("XDECO")->opcode, find_encoding("XDECI")->opcode, find_encoding("XHEXI")->opcode,
     find_encoding("XHEXO")->opcode, record_opcode, dump_registers_opcode});

inline constexpr auto plans = [] {
    std::array<Plan, 256> all{};
    for (unsigned code = 0; code < all.size(); ++code) {
        all[code] = make_plan(code, {"", ""}, Exit::undefined);
    }
    for (const unsigned code : teaching_opcodes) {
        all[code] = make_plan(code, {"", "", Cause::supervisor}, Exit::teaching);
    }
    for (const Recipe& recipe : recipes) {
        for (std::string_view rest = recipe.mnemonics; !rest.empty();) {
            const unsigned code = find_encoding(take_item(rest))->opcode;
            all[code] = make_plan(code, recipe, Exit::done);
        }
    }
    return all;
}();

} // namespace callsim::s360::micro
