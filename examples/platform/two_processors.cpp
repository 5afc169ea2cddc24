// Two System/360 processors, each with a cache of its own, count in one word under a lock.
#include <callsim/cpu/s360/cpu.hpp>
#include <callsim/memory/memory_system.hpp>
#include <callsim/toolchain/s360/assembler.hpp>

#include <iostream>

int sc_main(int argc, char* argv[]) {
    if (argc != 2) {
        std::cerr << "usage: two_processors PROGRAM.bal\n";
        return 2;
    }
    const callsim::Timebase timebase{2'000'000};
    callsim::MemorySystem memory{"memory",
                                 {.clock = {timebase},
                                  .ram = {{0, 0x10000}, 2},
                                  .bus_width = 4,
                                  .arbitration = callsim::Arbiter::Policy::round_robin,
                                  .is_bus_timed = true}};

    // Each has a priority of its own, which orders them within a cycle, and a system area.
    callsim::s360::Cpu first{"first", {{.timebase = timebase, .priority = 0}, {0xFF00}}};
    callsim::s360::Cpu second{"second", {{.timebase = timebase, .priority = 1}, {0xFF80}}};
    const callsim::Cache::Config cache{.shape = {.size = 1024, .line = 16, .ways = 2}};
    memory.add_processor(first, {.cache = cache});
    memory.add_processor(second, {.cache = cache});
    memory.complete();

    const callsim::Image image = callsim::s360::assemble(argv[1]).image;
    for (const callsim::Image::Segment& segment : image.segments) {
        memory.poke(segment.address, segment.bytes);
    }
    const callsim::Address entry = image.entry.value_or(0x2000);
    first.start_at(entry);
    second.start_at(entry);

    // It returns when nothing is left to do: both have stopped.
    sc_core::sc_start();
    std::array<unsigned char, 4> count{};
    memory.peek(entry + 256, count);
    std::cout << "count = " << count[2] * 256 + count[3] << ", after " << first.cycles() << " and "
              << second.cycles() << " cycles\n";
    return 0;
}
