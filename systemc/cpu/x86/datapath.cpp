#include "callsim/cpu/x86/datapath.hpp"

#include "callsim/cpu/x86/float_unit.hpp"

#include <fmt/format.h>

namespace callsim::x86 {
namespace {

constexpr unsigned misalignment_clocks = 3;

} // namespace

Datapath::Datapath(Processor& cpu, Timeline& timeline, Mode width, SystemCalls& calls)
    : mode{width}, system{calls}, registers{"registers", width}, alu{"alu", registers.flags},
      bus{"bus", timeline}, prefetcher{"prefetch", bus, protection},
      decode{"decode", width, prefetcher}, address{"address", registers},
      floats{std::make_unique<FloatUnit>("fpu")}, cpu_{cpu}, timeline_{timeline} {}

Datapath::~Datapath() = default;

// A clock steps the address stage, the prefetcher and the decoder. From the first of them that has
// more to do than usual it goes on slowly, and returns false. Each call is its last act, so the
// usual clock saves none of the host's registers.

[[gnu::noinline]] void Datapath::pass_slowly_from_decode(Cause reason, const char* what) {
    decode.step(now());
    if (observer_) {
        observer_(reason, what);
    }
    timeline_.spend(1, reason);
}

[[gnu::noinline]] void Datapath::pass_slowly_from_prefetch(Cause reason, const char* what) {
    prefetcher.step(decode.address());
    pass_slowly_from_decode(reason, what);
}

[[gnu::always_inline]] inline bool Datapath::pass_from_decode(Cause reason, const char* what) {
    if (observer_ || timeline_.clock().would_yield(now() + 1) || !decode.step_if_known(now()))
        [[unlikely]] {
        pass_slowly_from_decode(reason, what);
        return false;
    }
    timeline_.spend(1, reason);
    return true;
}

[[gnu::always_inline]] inline bool Datapath::pass_from_prefetch(Cause reason, const char* what) {
    if (!prefetcher.step_at_once(decode.address())) [[unlikely]] {
        pass_slowly_from_prefetch(reason, what);
        return false;
    }
    return pass_from_decode(reason, what);
}

[[gnu::noinline]] void Datapath::pass_from_prefetch_apart(Cause reason, const char* what) {
    pass_from_prefetch(reason, what);
}

[[gnu::always_inline]] inline bool Datapath::pass_clock(Cause reason, const char* what) {
    address.step(decode);
    return pass_from_prefetch(reason, what);
}

void Datapath::stall(Cause reason, const char* what) {
    address.step(decode);
    if (prefetcher.has_room(decode.address())) {
        return pass_from_prefetch_apart(reason, what);
    }
    pass_from_decode(reason, what);
}

[[gnu::always_inline]] inline void Datapath::prepare_access(Address at, unsigned size) {
    if (at < protection.lowest_address) [[unlikely]] {
        refuse_access(at);
    }
    if ((at & (slot() - 1)) + size > slot()) [[unlikely]] {
        for (unsigned clock = 0; clock < misalignment_clocks; ++clock) {
            stall(Cause::misaligned, "align");
        }
    }
    while (!bus.is_free()) {
        stall(Cause::wait_states, "wait for the prefetch");
    }
}

[[gnu::always_inline]] inline void Datapath::await(const BusInterface::Reply& reply, Address at) {
    if (!reply.ok) [[unlikely]] {
        refuse_access(at);
    }
    for (const Cycles granted = now() + reply.bus_wait; now() < reply.last;) {
        stall(now() < granted ? Cause::bus_wait : Cause::wait_states, "wait for memory");
    }
}

[[gnu::noinline]] Word Datapath::read_over_bus(Address from, unsigned size, Traffic traffic) {
    prepare_access(from, size);
    const BusInterface::Reply reply = bus.read(from, size, traffic);
    await(reply, from);
    return reply.data;
}

[[gnu::noinline]] void Datapath::write_over_bus(Address to, unsigned size, Word value,
                                                Traffic traffic) {
    prepare_access(to, size);
    if (covers_fetched_code(to, size)) [[unlikely]] {
        has_stored_to_code = true;
    }
    await(bus.write(to, size, value & mask_of(size), traffic), to);
}

/// Most accesses are of this kind, and have no clocks of their own.
[[gnu::always_inline]] inline bool Datapath::is_aligned_word(Address at, unsigned size) const {
    return (size == 4 || size == 8) && size <= slot() && (at & (size - 1)) == 0 &&
           at >= protection.lowest_address;
}

Word Datapath::read(Address from, unsigned size, Traffic traffic) {
    const unsigned char* bytes =
        is_aligned_word(from, size) ? bus.read_at_once(from, size, traffic) : nullptr;
    return bytes != nullptr ? Initiator::load(bytes, size) : read_over_bus(from, size, traffic);
}

void Datapath::write(Address to, unsigned size, Word value, Traffic traffic) {
    unsigned char* bytes = is_aligned_word(to, size) && !covers_fetched_code(to, size)
                               ? bus.write_at_once(to, size, traffic)
                               : nullptr;
    if (bytes == nullptr) {
        return write_over_bus(to, size, value, traffic);
    }
    Initiator::store(bytes, size, value);
}

void Datapath::read_bytes(Address from, std::span<std::uint8_t> bytes) {
    for (unsigned done = 0; done < bytes.size(); done += slot()) {
        const unsigned size = std::min(slot(), static_cast<unsigned>(bytes.size()) - done);
        const Word value = read(from + done, size, operand_traffic());
        std::memcpy(&bytes[done], &value, size);
        step("load");
    }
}

void Datapath::write_bytes(Address to, std::span<const std::uint8_t> bytes) {
    for (unsigned done = 0; done < bytes.size(); done += slot()) {
        const unsigned size = std::min(slot(), static_cast<unsigned>(bytes.size()) - done);
        Word value = 0;
        std::memcpy(&value, &bytes[done], size);
        write(to + done, size, value, operand_traffic());
        step("store");
    }
}

void Datapath::redirect(Address target) {
    registers.ip = target & mask_of(slot());
    has_stored_to_code = false;
    prefetcher.restart(registers.ip);
    decode.restart(registers.ip);
    address.flush();
}

void Datapath::jump(Address target, const char* what, Cause refill) {
    redirect(target);
    // While the clocks are usual ones, the compiler knows what each stage holds.
    if (!pass_clock(cause, what)) {
        stall(refill, "refill");
    } else if (pass_clock(refill, "refill")) {
        pass_clock(refill, "refill");
        return;
    }
    stall(refill, "refill");
}

Address Datapath::stack_level() const {
    const Address top = protection.stack.end();
    return top - std::min(top, registers[sp]);
}

void Datapath::announce(ControlEvent::Kind kind) const {
    cpu_.control.emit({kind, now(), registers.ip, stack_level()});
}

void Datapath::announce_tail_call() const {
    cpu_.control.emit({.kind = ControlEvent::Kind::call,
                       .cycle = now(),
                       .target = registers.ip,
                       .level = stack_level(),
                       .is_tail = true});
}

void Datapath::refuse_access(Address at) const {
    const bool is_by_stack_pointer = at - registers[sp] + slot() <= slot();
    if (is_by_stack_pointer && at < protection.lowest_address) {
        throw Fault{"stack overflow: the stack pointer has come down to address 0; give the "
                    "program's own stack more room, or end the recursion"};
    }
    if (is_by_stack_pointer) {
        throw Fault{fmt::format(
            "the stack pointer has left memory, at {:X}; check that pushes and pops balance", at)};
    }
    throw Fault{at < protection.lowest_address
                    ? fmt::format("access through a null pointer, to address {:X}", at)
                    : fmt::format("bus error: there is no memory at {:X}, or it cannot be written "
                                  "(see memory.size)",
                                  at)};
}

void Datapath::overflow_stack() const {
    throw Fault{fmt::format(
        "stack overflow: all {} bytes are in use; end the recursion sooner, or raise stack.size",
        protection.stack.size)};
}

} // namespace callsim::x86
