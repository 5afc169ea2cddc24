#pragma once

#include "callsim/cpu/samson/isa/formats.hpp"
#include "callsim/cpu/samson/isa/opcodes.hpp"

namespace callsim::samson {

/// Where control goes after an instruction, as far as counting registers has to know.
enum class Flow : std::uint8_t {
    next,
    jump,
    branch,
    table,    ///< into the jumps that follow, or past them
    loop,     ///< drops the counter and the limit if it jumps
    loop_end, ///< keeps them if it jumps
    call,
    call_indirect,
    start, ///< takes a procedure's arguments, and gets no results
    ret,
    unwind,
    link,
    back,
    stop,
};

/// One encoding. Those of one mnemonic stand together, the shortest first; an operand that an
/// encoding lacks is zero.
struct Encoding {
    /// `effect` is what it pops and pushes, as in "za>z".
    constexpr Encoding(Opcode code, std::string_view name, std::array<Field, 2> operands,
                       std::string_view effect, Flow where = Flow::next)
        : opcode{code}, fields{operands}, flow{where}, length{1 + bytes_of(fields[0]) +
                                                              bytes_of(fields[1])},
          mnemonic{name}, pops{depths_of(effect.substr(0, effect.find('>')))},
          pushes{depths_of(effect.substr(effect.find('>') + 1))}, masks{FieldMask{fields[0]},
                                                                        FieldMask{fields[1]}},
          second_shift{8 * bytes_of(fields[0]) % 64} {}

    Opcode opcode;
    std::array<Field, 2> fields;
    Flow flow;
    unsigned length;
    std::string_view mnemonic;
    Depths pops;
    Depths pushes;
    std::array<FieldMask, 2> masks; ///< these two follow from the fields
    unsigned second_shift;
};

inline constexpr unsigned longest_instruction = 9;

/// By opcode; docs/samson-instructions.md says what each does.
inline constexpr auto encodings = std::to_array<Encoding>({
    {Opcode::illegal, "", {}, ">", Flow::stop},
    // Constants
    {Opcode::zero, "LDC", {}, ">z"},
    {Opcode::constant_byte, "LDC", {Field::signed_byte}, ">z"},
    {Opcode::constant, "LDC", {Field::word}, ">z"},
    {Opcode::real_constant, "RLDC", {Field::real}, ">r"},
    {Opcode::nil, "ALDC", {}, ">a"},
    {Opcode::address_constant, "ALDC", {Field::address}, ">a"},
    // Memory
    {Opcode::load_global, "LDG", {Field::address}, ">z"},
    {Opcode::load_local, "LDL", {Field::offset}, ">z"},
    {Opcode::load, "LDI", {}, "a>z"},
    {Opcode::load_field, "LDI", {Field::offset}, "a>z"},
    {Opcode::store_global, "STG", {Field::address}, "z>"},
    {Opcode::store_local, "STL", {Field::offset}, "z>"},
    {Opcode::store, "STI", {}, "za>"},
    {Opcode::store_field, "STI", {Field::offset}, "za>"},
    {Opcode::real_load_global, "RLDG", {Field::address}, ">r"},
    {Opcode::real_load_local, "RLDL", {Field::offset}, ">r"},
    {Opcode::real_load, "RLDI", {}, "a>r"},
    {Opcode::real_load_field, "RLDI", {Field::offset}, "a>r"},
    {Opcode::real_store_global, "RSTG", {Field::address}, "r>"},
    {Opcode::real_store_local, "RSTL", {Field::offset}, "r>"},
    {Opcode::real_store, "RSTI", {}, "ra>"},
    {Opcode::real_store_field, "RSTI", {Field::offset}, "ra>"},
    {Opcode::address_load_global, "ALDG", {Field::address}, ">a"},
    {Opcode::address_load_local, "ALDL", {Field::offset}, ">a"},
    {Opcode::address_load, "ALDI", {}, "a>a"},
    {Opcode::address_load_field, "ALDI", {Field::offset}, "a>a"},
    {Opcode::address_store_global, "ASTG", {Field::address}, "a>"},
    {Opcode::address_store_local, "ASTL", {Field::offset}, "a>"},
    {Opcode::address_store, "ASTI", {}, "aa>"},
    {Opcode::address_store_field, "ASTI", {Field::offset}, "aa>"},
    {Opcode::load_byte, "LDB", {}, "a>z"},
    {Opcode::store_byte, "STB", {}, "za>"},
    {Opcode::load_next, "LDN", {}, "a>za"},
    {Opcode::store_next, "STN", {}, "za>a"},
    {Opcode::copy, "COPY", {}, "zaa>"},
    {Opcode::compare, "COMPARE", {}, "zaa>z"},
    {Opcode::in, "IN", {}, ">z"},
    {Opcode::out, "OUT", {}, "z>"},
    // Registers
    {Opcode::get, "GET", {Field::int_register}, ">z"},
    {Opcode::put, "PUT", {Field::int_register}, "z>"},
    {Opcode::drop, "DROP", {}, "z>"},
    {Opcode::swap, "SWAP", {}, "zz>zz"},
    {Opcode::real_get, "RGET", {Field::real_register}, ">r"},
    {Opcode::real_put, "RPUT", {Field::real_register}, "r>"},
    {Opcode::real_drop, "RDROP", {}, "r>"},
    {Opcode::real_swap, "RSWAP", {}, "rr>rr"},
    {Opcode::address_get, "AGET", {Field::address_register}, ">a"},
    {Opcode::address_put, "APUT", {Field::address_register}, "a>"},
    {Opcode::address_drop, "ADROP", {}, "a>"},
    {Opcode::address_swap, "ASWAP", {}, "aa>aa"},
    // Integers
    {Opcode::add, "ADD", {}, "zz>z"},
    {Opcode::subtract, "SUB", {}, "zz>z"},
    {Opcode::multiply, "MUL", {}, "zz>z"},
    {Opcode::divide, "DIV", {}, "zz>z"},
    {Opcode::modulo, "MOD", {}, "zz>z"},
    {Opcode::negate, "NEG", {}, "z>z"},
    {Opcode::absolute, "ABS", {}, "z>z"},
    {Opcode::increment, "INC", {Field::signed_byte}, "z>z"},
    {Opcode::add_wrapping, "ADDW", {}, "zz>z"},
    {Opcode::subtract_wrapping, "SUBW", {}, "zz>z"},
    {Opcode::multiply_wrapping, "MULW", {}, "zz>z"},
    {Opcode::bit_and, "AND", {}, "zz>z"},
    {Opcode::bit_or, "OR", {}, "zz>z"},
    {Opcode::bit_xor, "XOR", {}, "zz>z"},
    {Opcode::bit_clear, "BIC", {}, "zz>z"},
    {Opcode::shift_left, "SHL", {}, "zz>z"},
    {Opcode::shift_right, "SHR", {}, "zz>z"},
    {Opcode::equal, "EQ", {}, "zz>z"},
    {Opcode::unequal, "NE", {}, "zz>z"},
    {Opcode::less, "LT", {}, "zz>z"},
    {Opcode::less_or_equal, "LE", {}, "zz>z"},
    {Opcode::greater, "GT", {}, "zz>z"},
    {Opcode::greater_or_equal, "GE", {}, "zz>z"},
    // Reals
    {Opcode::real_add, "RADD", {}, "rr>r"},
    {Opcode::real_subtract, "RSUB", {}, "rr>r"},
    {Opcode::real_multiply, "RMUL", {}, "rr>r"},
    {Opcode::real_divide, "RDIV", {}, "rr>r"},
    {Opcode::real_negate, "RNEG", {}, "r>r"},
    {Opcode::real_absolute, "RABS", {}, "r>r"},
    {Opcode::square_root, "RSQRT", {}, "r>r"},
    {Opcode::real_compare, "RCMP", {}, "rr>z"},
    {Opcode::to_real, "FLOAT", {}, "z>r"},
    {Opcode::truncate, "TRUNC", {}, "r>z"},
    {Opcode::round, "ROUND", {}, "r>z"},
    // Addresses
    {Opcode::local_address, "LEAL", {Field::offset}, ">a"},
    {Opcode::frame, "FRAME", {Field::byte}, ">a"},
    {Opcode::advance_byte, "AINC", {Field::signed_byte}, "a>a"},
    {Opcode::advance, "AINC", {Field::word}, "a>a"},
    {Opcode::index_byte, "IDX", {Field::byte}, "za>a"},
    {Opcode::index, "IDX", {Field::word}, "za>a"},
    {Opcode::index_register_byte, "IDXR", {Field::int_register, Field::byte}, "a>a"},
    {Opcode::index_register, "IDXR", {Field::int_register, Field::word}, "a>a"},
    {Opcode::address_compare, "ACMP", {}, "aa>z"},
    {Opcode::to_address, "ZTOA", {}, "z>a"},
    {Opcode::from_address, "ATOZ", {}, "a>z"},
    {Opcode::allocate, "ALLOC", {}, "z>a"},
    {Opcode::release, "FREE", {}, "a>"},
    {Opcode::heap_limit, "LIMIT", {}, ">a"},
    // Checks
    {Opcode::check_bytes, "CHK", {Field::signed_byte, Field::byte}, "z>z"},
    {Opcode::check, "CHK", {Field::word, Field::word}, "z>z"},
    {Opcode::check_bounds, "CHKV", {}, "zzz>z"},
    {Opcode::check_nil, "CHKNIL", {}, "a>a"},
    {Opcode::expect, "EXPECT", {Field::word}, "z>"},
    {Opcode::fail, "FAIL", {}, "a>", Flow::stop},
    // Jumps
    {Opcode::jump, "JMP", {Field::address}, ">", Flow::jump},
    {Opcode::jump_zero, "JZ", {Field::address}, "z>", Flow::branch},
    {Opcode::jump_nonzero, "JNZ", {Field::address}, "z>", Flow::branch},
    {Opcode::jump_equal, "JEQ", {Field::address}, "zz>", Flow::branch},
    {Opcode::jump_unequal, "JNE", {Field::address}, "zz>", Flow::branch},
    {Opcode::jump_less, "JLT", {Field::address}, "zz>", Flow::branch},
    {Opcode::jump_less_or_equal, "JLE", {Field::address}, "zz>", Flow::branch},
    {Opcode::jump_greater, "JGT", {Field::address}, "zz>", Flow::branch},
    {Opcode::jump_greater_or_equal, "JGE", {Field::address}, "zz>", Flow::branch},
    {Opcode::select, "CASE", {Field::offset}, "z>", Flow::table},
    {Opcode::loop, "LOOP", {Field::address}, "zz>zz", Flow::loop},
    {Opcode::next, "NEXT", {Field::address}, "zz>", Flow::loop_end},
    {Opcode::loop_down, "LOOPD", {Field::address}, "zz>zz", Flow::loop},
    {Opcode::next_down, "NEXTD", {Field::address}, "zz>", Flow::loop_end},
    {Opcode::halt, "HALT", {}, ">", Flow::stop},
    {Opcode::exit, "EXIT", {}, "z>", Flow::stop},
    // Calls
    {Opcode::call, "CALL", {Field::address}, ">", Flow::call},
    {Opcode::call_nested, "CALLN", {Field::address, Field::byte}, ">", Flow::call},
    {Opcode::call_indirect, "CALLI", {}, "aa>", Flow::call_indirect},
    {Opcode::save_call, "SCALL", {Field::address}, ">", Flow::call},
    {Opcode::save_call_nested, "SCALLN", {Field::address, Field::byte}, ">", Flow::call},
    {Opcode::save_call_indirect, "SCALLI", {}, "aa>", Flow::call_indirect},
    {Opcode::ret, "RET", {Field::results}, ">", Flow::ret},
    {Opcode::unwind, "UNWIND", {Field::address}, "a>", Flow::unwind},
    {Opcode::branch_and_link, "BAL", {Field::address}, ">", Flow::link},
    {Opcode::back, "BACK", {}, "a>", Flow::back},
    // Coroutines and processes
    {Opcode::create, "CREATE", {Field::address}, "za>", Flow::start},
    {Opcode::spawn, "SPAWN", {Field::address}, "za>", Flow::start},
    {Opcode::self, "SELF", {}, ">a"},
    {Opcode::transfer, "TRANSFER", {}, "a>"},
    {Opcode::yield, "YIELD", {}, ">"},
    {Opcode::wait, "WAIT", {}, "a>"},
    {Opcode::signal, "SIGNAL", {}, "a>"},
    {Opcode::lock, "LOCK", {}, "a>"},
    {Opcode::unlock, "UNLOCK", {}, "a>"},
    {Opcode::take, "TAKE", {}, "a>"},
    {Opcode::give, "GIVE", {}, "a>"},
    {Opcode::await, "AWAIT", {}, "aa>"},
    {Opcode::notify, "NOTIFY", {}, "aa>"},
    {Opcode::send, "SEND", {}, "za>"},
    {Opcode::receive, "RECEIVE", {}, "a>z"},
});

constexpr const Encoding& encoding_of(std::uint8_t byte) {
    return encodings[byte < encodings.size() ? byte : 0];
}

constexpr const Encoding& encoding_of(Opcode opcode) {
    return encoding_of(static_cast<std::uint8_t>(opcode));
}

struct Instruction {
    Opcode opcode = Opcode::illegal;
    std::array<std::int64_t, 2> operands{};
};

/// `rest` holds the eight bytes after the opcode.
constexpr Instruction decode(const Encoding& encoding, std::uint64_t rest) {
    return {encoding.opcode,
            {encoding.masks[0].value_in(rest),
             encoding.masks[1].value_in(rest >> encoding.second_shift)}};
}

} // namespace callsim::samson
