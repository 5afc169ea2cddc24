#pragma once

#include "callsim/cpu/samson/datapath.hpp"

// A context is a coroutine or a process, known by the address of its segment.
namespace callsim::samson {

/// The values are unlikely ones, so that memory which is no descriptor is noticed.
enum class State : Word { running = 0x5A00, suspended, queued, ended };

/// Makes a context that will enter the instruction's procedure. It pops the segment's size and
/// address, and then the procedure's arguments.
Word create_context(Datapath& d, State state);

/// Spills every register, and writes the running context's descriptor.
void suspend(Datapath& d, State state);

/// Goes on with a context, filling only the window of its running procedure. Throws Fault unless
/// it is in the given state.
void resume(Datapath& d, Word context, State expected);

/// A queue is one word: 0, or the last of a ring of contexts.
void enqueue(Datapath& d, Word& queue, Word context);
Word dequeue(Datapath& d, Word& queue);

} // namespace callsim::samson
