// The SS instructions that go from left to right, a word of the first operand at a time. Its first
// and last words are put together byte by byte; those between go whole.

#include "callsim/cpu/s360/control_store.hpp"

namespace callsim::s360 {
namespace {

/// The part of an SS instruction's fields that lies in one word of the first operand.
class Stretch {
public:
    explicit Stretch(const Instruction& instruction)
        : target{instruction.address}, source{instruction.source}, left_{instruction.byte() + 1} {}

    Word target;
    Word source;
    bool is_first = true;

    [[nodiscard]] Word size() const { return std::min(left_, 4 - target % 4); }
    [[nodiscard]] bool is_last() const { return size() == left_; }
    [[nodiscard]] bool is_inner() const { return !is_first && !is_last(); }

    void advance() {
        const Word bytes = size();
        target += bytes;
        source += bytes;
        left_ -= bytes;
        is_first = false;
    }

private:
    Word left_;
};

void read_result_word(Datapath& d, Word address, const char* meanwhile = nullptr) {
    d.start_read(address, "start to read a word of the first operand");
    if (meanwhile != nullptr) {
        d.step(meanwhile);
    }
    d.mover.result = d.data();
    d.step("result = SDR");
}

/// Returns whether any byte of the result is not zero.
bool fill_stretch(Datapath& d, const Stretch& at, Logic logic, bool is_long) {
    bool is_nonzero = false;
    bool goes_whole = at.is_inner();
    bool has_moved_whole = false;
    for (Word offset = 0; offset < at.size(); ++offset) {
        if (!d.mover.holds_source(at.source + offset)) {
            d.read_source(at.source + offset, at.is_inner() ? "step the addresses" : nullptr);
            has_moved_whole = goes_whole = is_long && !at.is_last();
        }
        const Byte byte = combine(logic, byte_of(d.mover.result, at.target + offset),
                                  d.mover.source_byte(at.source + offset));
        d.mover.put(at.target + offset, byte);
        is_nonzero = is_nonzero || byte != 0;
        if (!goes_whole) {
            d.step("move a byte");
        }
    }
    if (has_moved_whole) {
        d.step("merge the rest of the word");
    }
    return is_nonzero;
}

/// MVC to a field that starts 1 to 4 bytes after its source repeats those bytes.
void propagate(Datapath& d, Word distance) {
    Stretch at{d.instruction};
    read_result_word(d, at.target, "find the overlap");
    std::array<Byte, 4> pattern{};
    for (Word offset = 0; offset < distance; ++offset) {
        const Word address = at.source + offset;
        pattern[offset] = d.mover.holds_source(address) ? d.mover.source_byte(address)
                                                        : byte_of(d.mover.result, address);
    }
    for (Word moved = 0;; at.advance()) {
        for (Word offset = 0; offset < at.size(); ++offset, ++moved) {
            if (offset != 0 && offset % distance == 0) {
                d.step("source = result");
            }
            d.mover.put(at.target + offset, pattern[moved % distance]);
            d.step("move a byte");
        }
        d.store_result(at.is_last() ? nullptr : "step the addresses");
        if (at.is_last()) {
            return d.step("end the field");
        }
    }
}

template <Logic logic>
void combine_fields(Datapath& d) {
    Stretch at{d.instruction};
    d.mover.clear();
    d.step("test for overlap");
    d.read_source(at.source);
    d.step("set the byte counters");
    if (const Word distance = (at.target - at.source) & address_mask;
        logic == Logic::move && distance >= 1 && distance <= 4) {
        return propagate(d, distance);
    }
    const bool is_long = d.instruction.byte() >= 4;
    bool was_nonzero = false;
    for (;; at.advance()) {
        if (at.is_first || logic != Logic::move) {
            read_result_word(d, at.target);
        }
        d.steps(at.is_first ? 0 : 1, "go on to the next word");
        const bool is_nonzero = fill_stretch(d, at, logic, is_long) || was_nonzero;
        if (const Word next = at.source + at.size(); is_long && !at.is_last() && next % 4 == 0) {
            d.read_source(next, at.is_first ? nullptr : "step the addresses");
        }
        d.store_result();
        if (at.is_last()) {
            constexpr bool sets_condition = logic >= Logic::bit_and;
            d.steps(sets_condition && !was_nonzero ? 1 : 0, "test the last word");
            d.psw.condition = !sets_condition ? d.psw.condition : is_nonzero ? 1 : 0;
            return d.step("end the field");
        }
        was_nonzero = is_nonzero;
    }
}

/// Lines the source bytes up with the first operand's word, in the mover's result.
void line_up_stretch(Datapath& d, const Stretch& at) {
    bool goes_whole = at.is_inner();
    d.steps(at.is_first ? 0 : at.is_last() ? 3 : 1, "go on to the next word");
    for (Word offset = 0; offset < at.size(); ++offset) {
        if (!d.mover.holds_source(at.source + offset)) {
            d.steps(offset != 0 && !at.is_inner() ? 1 : 0, "the source word is used up");
            d.read_source(at.source + offset, at.is_inner() ? "step the addresses" : nullptr);
            goes_whole = goes_whole || at.is_first;
        }
        d.mover.result =
            with_byte(d.mover.result, at.target + offset, d.mover.source_byte(at.source + offset));
        if (!goes_whole) {
            d.step("line up a byte");
        }
    }
    if (goes_whole) {
        d.step("line up the rest of the word");
    }
}

void compare_fields(Datapath& d) {
    Stretch at{d.instruction};
    d.mover.clear();
    d.step("set the byte counters");
    d.read_source(at.source, "step the addresses");
    for (;; at.advance()) {
        line_up_stretch(d, at);
        const bool is_tail = at.is_last() && !at.is_first;
        d.start_read(at.target, "start to read a word of the first operand");
        d.steps(is_tail ? 0 : 1, "step the addresses");
        const Word mask = ~Word{0} << (32 - 8 * at.size()) >> 8 * (at.target % 4);
        const bool differs = d.alu.subtract(d.data() & mask, d.mover.result & mask) != 0;
        d.step("SDR - result");
        if (differs || at.is_last()) {
            d.steps(is_tail ? 0 : 1, "end the field");
            d.psw.condition = order_condition(d.alu.left, d.alu.right);
            return d.step("set CC");
        }
    }
}

/// Reads a word of the first operand where the byte at an offset needs one.
bool read_arguments(Datapath& d, Word offset) {
    const Word address = d.instruction.address + offset;
    if (offset == 0) {
        d.mover.clear();
        d.step("set the byte counters");
    }
    if (d.mover.holds_source(address)) {
        return false;
    }
    d.read_source(address, offset == 0 ? "step the addresses" : nullptr);
    return true;
}

Word table_entry(Datapath& d, Word address) {
    return d.alu.add(d.instruction.source, d.mover.source_byte(address));
}

void translate(Datapath& d) {
    for (Word offset = 0; offset <= d.instruction.byte(); ++offset) {
        const Word address = d.instruction.address + offset;
        read_arguments(d, offset);
        const Word entry = table_entry(d, address);
        d.step("table + argument");
        d.mover.put(address, byte_of(d.read(entry), entry));
        d.store_result();
    }
}

void translate_and_test(Datapath& d) {
    for (Word offset = 0; offset <= d.instruction.byte(); ++offset) {
        const Word address = d.instruction.address + offset;
        d.steps(read_arguments(d, offset) ? 1 : 0, "take the word's first argument");
        const Word entry = table_entry(d, address);
        const Byte function = byte_of(d.read(entry), entry);
        d.step("test the function byte");
        if (function != 0) {
            d.step("form the argument's address");
            d.gpr.write(1, (d.gpr[1] & ~address_mask) | (address & address_mask));
            d.step("r1 = its address");
            d.gpr.write(2, with_byte(d.gpr[2], 3, function));
            d.step("r2's low byte = the function");
            d.psw.condition = offset == d.instruction.byte() ? 2 : 1;
            d.ends_late = true;
            return d.step("set CC");
        }
        d.psw.condition = 0;
        d.step("take the next argument");
    }
}

} // namespace

void add_field_routines(ControlStore& store) {
    store.add("MVC", combine_fields<Logic::move>);
    store.add("MVN", combine_fields<Logic::numerics>);
    store.add("MVZ", combine_fields<Logic::zones>);
    store.add("NC", combine_fields<Logic::bit_and>);
    store.add("OC", combine_fields<Logic::bit_or>);
    store.add("XC", combine_fields<Logic::bit_xor>);
    store.add("CLC", compare_fields);
    store.add("TR", translate);
    store.add("TRT", translate_and_test);
}

} // namespace callsim::s360
