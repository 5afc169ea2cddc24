// PACK, UNPK and MVO go from right to left, and fill with zeros once the source is used up.

#include "callsim/cpu/s360/control_store.hpp"

namespace callsim::s360 {
namespace {

/// The two fields of an instruction, from their last bytes backwards.
class Backwards {
public:
    explicit Backwards(Datapath& d)
        : d_{d}, to_make_{d.instruction.r1() + 1}, to_take_{d.instruction.r2() + 1} {
        d.mover.clear();
        d.steps(4, "find the ends of the fields");
        d.read_source(source(), "set the byte counters");
    }

    [[nodiscard]] Word target() const { return d_.instruction.address + to_make_ - 1; }
    [[nodiscard]] bool is_done() const { return to_make_ == 0; }
    [[nodiscard]] bool has_source() const { return to_take_ != 0; }
    /// Whether the next result byte is the first in a word, after a store.
    [[nodiscard]] bool starts_word() const { return target() % 4 == 3; }
    [[nodiscard]] bool needs_source_word() const { return !d_.mover.holds_source(source()); }

    /// `lead` steps come before the read of a new word.
    Byte take(unsigned lead = 0) {
        const Word address = source();
        if (needs_source_word()) {
            d_.steps(lead, "the source word is used up");
            d_.read_source(address);
        }
        --to_take_;
        return d_.mover.source_byte(address);
    }

    /// Takes steps, and then stores the result word if it is complete.
    void make(unsigned byte, unsigned step_count, const char* what) {
        const Word address = target();
        d_.mover.put(address, byte);
        d_.steps(step_count, what);
        if (--to_make_ == 0 || address % 4 == 0) {
            d_.store_result(is_done() ? nullptr : "step the addresses");
        }
    }

    /// Each new word takes `lead` steps more.
    void fill(unsigned byte, unsigned lead) {
        while (!is_done()) {
            d_.steps(starts_word() ? lead : 0, "go on to the next word");
            make(byte, 1, "fill a byte");
        }
    }

private:
    [[nodiscard]] Word source() const { return d_.instruction.source + to_take_ - 1; }

    Datapath& d_;
    Word to_make_;
    Word to_take_;
};

unsigned swapped_digits(unsigned byte) {
    return byte << 4 | byte >> 4;
}

void pack(Datapath& d) {
    Backwards fields{d};
    fields.make(swapped_digits(fields.take()), 4, "exchange the sign and the last digit");
    while (!fields.is_done()) {
        unsigned low = 0;
        if (fields.has_source()) {
            low = fields.take(2) & 15;
            d.step("take a digit");
        }
        if (!fields.has_source()) {
            d.steps(2, "the source is used up");
            fields.make(low, 1, "fill a byte");
            return fields.fill(0, 2);
        }
        fields.make(fields.take(2) << 4 | low, 1, "take a digit");
    }
}

void unpack(Datapath& d) {
    Backwards fields{d};
    fields.make(swapped_digits(fields.take()), 3, "exchange the sign and the last digit");
    bool has_made_digits = false;
    const auto enter_loop = [&] {
        d.steps(!has_made_digits || fields.starts_word() ? 1 : 0, "enter the loop");
        has_made_digits = true;
    };
    while (!fields.is_done() && fields.has_source()) {
        enter_loop();
        const bool reads = fields.needs_source_word();
        const Byte digits = fields.take(1);
        fields.make(d.psw.zone() | (digits & 15), reads ? 2 : 1, "zone a digit");
        if (!fields.is_done()) {
            enter_loop();
            fields.make(d.psw.zone() | digits >> 4, 1, "zone a digit");
        }
    }
    d.steps(has_made_digits && !fields.is_done() ? 1 : 0, "the source is used up");
    fields.fill(d.psw.zone(), 1);
}

void move_with_offset(Datapath& d) {
    Backwards fields{d};
    d.steps(2, "find the sign");
    unsigned carried = byte_of(d.read(fields.target()), fields.target()) & 15;
    for (bool is_first = true; !fields.is_done(); is_first = false) {
        if (!fields.has_source()) {
            fields.make(carried, 4, "the source is used up");
            return fields.fill(0, 2);
        }
        d.steps(is_first ? 0 : 1, "carry a digit over");
        const Byte digits = fields.take(1);
        fields.make(digits << 4 | carried, 1, "offset a byte");
        carried = digits >> 4;
    }
}

} // namespace

void add_packing_routines(ControlStore& store) {
    store.add("PACK", pack);
    store.add("UNPK", unpack);
    store.add("MVO", move_with_offset);
}

} // namespace callsim::s360
