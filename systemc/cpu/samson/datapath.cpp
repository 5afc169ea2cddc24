#include "callsim/cpu/samson/datapath.hpp"

#include "callsim/cpu/samson/fault.hpp"

#include <fmt/format.h>

namespace callsim::samson {
namespace {

[[noreturn]] void refuse_alignment(const Datapath::Access& access) {
    throw Fault{fmt::format("misaligned address: {:08X} is not a multiple of {}", access.address,
                            access.size)};
}

[[noreturn]] void refuse_address(Transfer::Kind kind, Word address) {
    throw Fault{fmt::format("bus error: nothing takes the {} at {:08X}", name_of(kind), address)};
}

} // namespace

Datapath::Datapath(Processor& cpu, Timeline& timeline, const Config& config)
    : stacks{"stacks",
             config.stacks,
             timeline,
             {Cause::spill, Cause::fill, Cause::bus_wait, Cause::execute}},
      bus{"bus", timeline, stacks}, fetch{"fetch", bus}, frames{"frames", config.first_segment},
      scheduler{"scheduler", config.time_slice},
      interrupts{cpu.timebase()}, cpu_{cpu}, timeline_{timeline} {
    for (const std::size_t stack : all_stacks) {
        stacks[stack].set_area(config.first_segment.spill_area(stack));
    }
}

[[gnu::always_inline]] inline std::uint64_t
Datapath::transfer(Transfer::Kind kind, const Access& access, std::uint64_t data) {
    if ((access.address & (access.size - 1)) != 0) [[unlikely]] {
        refuse_alignment(access);
    }
    bus.acquire();
    note(kind == Transfer::Kind::write ? "start a write" : "start a read");
    const Initiator::Reply reply =
        bus.launch({kind, access.address, access.size, access.traffic, data});
    bus.await_end(1, access.cause);
    if (!reply.ok) [[unlikely]] {
        refuse_address(kind, access.address);
    }
    return reply.data;
}

std::uint64_t Datapath::read(const Access& access) {
    return transfer(Transfer::Kind::read, access, 0);
}

void Datapath::write(const Access& access, std::uint64_t data) {
    transfer(Transfer::Kind::write, access, data);
}

} // namespace callsim::samson
