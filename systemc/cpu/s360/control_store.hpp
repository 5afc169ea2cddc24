#pragma once

#include "callsim/cpu/s360/datapath.hpp"

namespace callsim::s360 {

/// What an instruction does between the forming of its addresses and the next fetch.
using Routine = void (*)(Datapath&);

/// The routines by opcode, for a sequencer of someone else's. Each runs the micro-program on the
/// datapath's `instruction`. Our own sequencer reads the tables.
class ControlStore {
public:
    struct Entry {
        Routine routine = [](Datapath& d) { raise_operation(d.instruction.opcode()); };
        Cause cause = Cause::execute;
        bool forms_address = true; ///< false where the sum is a plain number, as in LA or a shift
    };

    ControlStore();

    const Entry& operator[](unsigned opcode) const { return entries_[opcode]; }

    Entry& add(unsigned opcode, Routine routine, Cause cause = Cause::execute) {
        return entries_.at(opcode) = {routine, cause};
    }
    Entry& add(std::string_view mnemonic, Routine routine, Cause cause = Cause::execute) {
        return add(find_encoding(mnemonic)->opcode, routine, cause);
    }

private:
    std::array<Entry, 256> entries_;
};

void add_fixed_point_routines(ControlStore& store);
void add_multiply_routines(ControlStore& store);
void add_shift_routines(ControlStore& store);
void add_branch_routines(ControlStore& store);
void add_field_routines(ControlStore& store);
void add_packing_routines(ControlStore& store);
void add_conversion_routines(ControlStore& store);
void add_decimal_routines(ControlStore& store);
void add_status_routines(ControlStore& store);
void add_teaching_routines(ControlStore& store);

inline ControlStore::ControlStore() {
    for (const auto add_routines :
         {add_fixed_point_routines, add_multiply_routines, add_shift_routines, add_branch_routines,
          add_field_routines, add_packing_routines, add_conversion_routines, add_decimal_routines,
          add_status_routines, add_teaching_routines}) {
        add_routines(*this);
    }
}

// The ways to bring a second operand into the adder's right latch.
void register_operand(Datapath& d);
void halfword_operand(Datapath& d);
void word_operand(Datapath& d);

/// Stores the PSW and loads the new one, 64 bytes on. False, with the PSW kept, if the new one is
/// all zeros.
bool swap_psws(Datapath& d, const PswPair& psws, unsigned code);

} // namespace callsim::s360
