// Coroutines, processes, and the ways in which processes synchronise.

#include "callsim/cpu/samson/contexts.hpp"
#include "callsim/cpu/samson/control_store.hpp"
#include "callsim/cpu/samson/fault.hpp"

#include <fmt/format.h>

namespace callsim::samson {
namespace {

/// A line of the guest's memory in two latches: a value, and the queue of those who wait for it.
class Record {
public:
    Word value = 0;
    Word queue = 0;

    Record(Datapath& d, Word address)
        : d_{d}, access_{address, line_bytes, Traffic::data, Cause::synchronise} {
        const Pair pair = Pair::from(d.load(access_, "read the record"));
        value = pair.low;
        queue = pair.high;
    }

    void write_back() { d_.store(access_, Pair{value, queue}.line(), "write the record"); }

private:
    Datapath& d_;
    Datapath::Access access_;
};

Word running(const Datapath& d) {
    return d.frames.segment.base;
}

Word pop_address(Datapath& d) {
    const Word address = d.address();
    d.addresses.pop();
    d.step(Cause::synchronise, "latch <- pop");
    return address;
}

void dispatch(Datapath& d) {
    while (d.scheduler.ready == 0) {
        if (!d.interrupts.is_connected()) {
            d.scheduler.deadlock("waiting");
        }
        d.await_interrupt();
        signal_interrupt(d);
    }
    ++d.scheduler.process_switches;
    resume(d, dequeue(d, d.scheduler.ready), State::queued);
    d.scheduler.start_slice(d.now());
}

void wait_on(Datapath& d, Record& record) {
    enqueue(d, record.queue, running(d));
    record.write_back();
    suspend(d, State::queued);
    dispatch(d);
}

/// Makes the first that waits ready, and returns it; 0 if none waits.
Word wake(Datapath& d, Record& record) {
    const Word woken = record.queue != 0 ? dequeue(d, record.queue) : 0;
    if (woken != 0) {
        enqueue(d, d.scheduler.ready, woken);
    }
    return woken;
}

void create_coroutine(Datapath& d) {
    create_context(d, State::suspended);
}

void spawn_process(Datapath& d) {
    enqueue(d, d.scheduler.ready, create_context(d, State::queued));
    ++d.scheduler.processes;
}

void push_self(Datapath& d) {
    d.addresses.push(running(d));
    d.execute("push the segment");
}

void transfer_control(Datapath& d) {
    const Word target = d.address();
    d.addresses.pop();
    d.step(Cause::context_switch, "latch <- pop");
    ++d.scheduler.transfers;
    suspend(d, State::suspended);
    resume(d, target, State::suspended);
}

void offer_turn(Datapath& d) {
    d.step(Cause::synchronise, "test the ready queue");
    if (d.scheduler.ready != 0) {
        yield(d);
    }
}

void wait_semaphore(Datapath& d) {
    Record semaphore{d, pop_address(d)};
    if (semaphore.value == 0) {
        return wait_on(d, semaphore);
    }
    semaphore.value = d.alu.operate(Alu::Function::subtract, semaphore.value, 1);
    semaphore.write_back();
}

/// False if none waited.
bool signal_at(Datapath& d, Word address) {
    Record semaphore{d, address};
    const bool has_woken = wake(d, semaphore) != 0;
    if (!has_woken) {
        semaphore.value = d.alu.operate(Alu::Function::add, semaphore.value, 1);
    }
    semaphore.write_back();
    return has_woken;
}

void signal_semaphore(Datapath& d) {
    signal_at(d, pop_address(d));
}

Datapath::Access lock_word(Word address) {
    return {address, 4, Traffic::data, Cause::synchronise};
}

/// Test-and-set. A failed attempt repeats the instruction, so the timer can end the spinning.
void acquire_lock(Datapath& d) {
    const Datapath::Access lock = lock_word(d.address());
    d.bus.port.lock_reads(true);
    const bool is_held = d.load(lock, "test the lock, keeping the bus") != 0;
    d.bus.port.lock_reads(false);
    d.write(lock, 1);
    if (is_held) {
        ++d.scheduler.spins;
        d.repeat();
    } else {
        d.addresses.pop();
    }
    d.step(Cause::synchronise, "pop if it was free");
}

void release_lock(Datapath& d) {
    d.store(lock_word(pop_address(d)), 0, "clear the lock");
}

// A monitor's value is the context that holds it.

void take_monitor(Datapath& d) {
    Record monitor{d, pop_address(d)};
    if (monitor.value != 0) {
        return wait_on(d, monitor);
    }
    monitor.value = running(d);
    monitor.write_back();
}

Record held_monitor(Datapath& d) {
    const Word address = pop_address(d);
    const Record monitor{d, address};
    if (monitor.value != running(d)) {
        throw Fault{fmt::format("this process does not hold the monitor at {:08X}", address)};
    }
    return monitor;
}

void give_monitor(Datapath& d) {
    Record monitor = held_monitor(d);
    monitor.value = wake(d, monitor);
    monitor.write_back();
}

void await_condition(Datapath& d) {
    Record condition{d, pop_address(d)};
    give_monitor(d);
    wait_on(d, condition);
}

/// The one that waited goes on when the monitor next falls to it.
void notify_condition(Datapath& d) {
    Record condition{d, pop_address(d)};
    Record monitor = held_monitor(d);
    if (condition.queue != 0) {
        enqueue(d, monitor.queue, dequeue(d, condition.queue));
        condition.write_back();
        monitor.write_back();
    }
}

/// A mailbox is two records: whether it is full, with the senders that wait, and then the message,
/// with the receivers. One that has to wait keeps its operands, and tries again when it is woken.
template <bool Sends>
void use_mailbox(Datapath& d) {
    const Word address = d.address();
    Record full{d, address};
    Record message{d, address + line_bytes};
    if ((full.value != 0) == Sends) {
        d.repeat();
        return wait_on(d, Sends ? full : message);
    }
    if (Sends) {
        message.value = d.integer();
        d.integers.pop();
    } else {
        d.integers.push(message.value);
    }
    d.addresses.pop();
    d.step(Cause::synchronise, "move the message; pop the mailbox");
    full.value = Sends ? 1 : 0;
    wake(d, Sends ? message : full);
    full.write_back();
    message.write_back();
}

} // namespace

void end_process(Datapath& d) {
    const auto line = [&](Word offset) {
        return Datapath::Access{running(d) + offset, line_bytes, Traffic::stack, Cause::ret};
    };
    if (Pair::from(d.load(line(Segment::shape), "read what the segment is")).high == 0) {
        throw Fault{"a coroutine has returned; it can leave only by TRANSFER"};
    }
    d.store(line(Segment::state), static_cast<Word>(State::ended), "mark it as ended");
    if (--d.scheduler.processes == 0) {
        d.stop = Stop{Stop::Reason::halt, d.instruction_address};
    } else {
        dispatch(d);
    }
}

void yield(Datapath& d) {
    enqueue(d, d.scheduler.ready, running(d));
    suspend(d, State::queued);
    dispatch(d);
}

bool signal_interrupt(Datapath& d) {
    const auto semaphore = static_cast<Word>(d.interrupts.take(d.now()));
    d.step(Cause::synchronise, "latch <- the line's semaphore");
    const Word last = d.scheduler.ready;
    const bool has_woken = signal_at(d, semaphore);
    // The queue is a ring, so whoever is linked behind its last is its first.
    d.scheduler.ready = last != 0 ? last : d.scheduler.ready;
    return has_woken;
}

void add_process_routines(ControlStore& routines) {
    routines[Opcode::create] = create_coroutine;
    routines[Opcode::spawn] = spawn_process;
    routines[Opcode::self] = push_self;
    routines[Opcode::transfer] = transfer_control;
    routines[Opcode::yield] = offer_turn;
    routines[Opcode::wait] = wait_semaphore;
    routines[Opcode::signal] = signal_semaphore;
    routines[Opcode::lock] = acquire_lock;
    routines[Opcode::unlock] = release_lock;
    routines[Opcode::take] = take_monitor;
    routines[Opcode::give] = give_monitor;
    routines[Opcode::await] = await_condition;
    routines[Opcode::notify] = notify_condition;
    routines[Opcode::send] = use_mailbox<true>;
    routines[Opcode::receive] = use_mailbox<false>;
}

} // namespace callsim::samson
