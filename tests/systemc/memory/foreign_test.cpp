#include "bench.hpp"

#include <numeric>

using namespace callsim;
using namespace callsim::testing;

TEST_CASE("someone else's memory is cached, and its time is rounded up to whole cycles") {
    const MainMemory kind = GENERATE(MainMemory::blocking, MainMemory::four_phase);
    MemoryConfig config = plain_memory();
    config.clock.enabled = GENERATE(true, false);
    config.cache = {{256, 16, 2}};
    std::vector<Cycles> lengths;
    const auto script = [&](ScriptedMaster& master) {
        for (const Address address : {0, 4, 16, 32, 48, 20}) {
            lengths.push_back(master.read(address));
        }
    };
    const MemoryBench bench{config, {script}, {{}, kind}};
    constexpr Cycles miss = 3 + 4 + 1; // 25 ns, four beats, and the access itself
    CHECK(lengths == std::vector<Cycles>{miss, 1, miss, miss, miss, 1});
}

TEST_CASE("an external RAM with our own timing is refused") {
    const Kernel kernel;
    Bridge<> bridge{"bridge", {memory_clock}};
    MemoryConfig config = plain_memory(2);
    config.external_ram = &bridge.up;
    CHECK_THROWS_WITH((MemorySystem{"memory", config}), Catch::Contains("keeps its own time"));
}

TEST_CASE("big-endian bytes reach a target as TLM-2.0's own conversion puts them") {
    constexpr unsigned word = 8;
    const bool is_four_phase = GENERATE(false, true);
    for (Address address = 0; address < word; ++address) {
        for (unsigned size = 1; size <= 3 * word; ++size) {
            CAPTURE(address, size);
            std::vector<unsigned char> written(size);
            std::iota(written.begin(), written.end(), 1);
            std::vector<unsigned char> read(size);

            const Kernel kernel;
            ForeignMemory<8 * word> memory{"memory", 64, is_four_phase};
            Bridge<8 * word> bridge{"bridge", {memory_clock, is_four_phase, true}};
            ScriptedMaster master{"master", {memory_clock}, [&](ScriptedMaster& self) {
                                      self.transfer(tlm::TLM_WRITE_COMMAND, address, written);
                                      self.transfer(tlm::TLM_READ_COMMAND, address, read);
                                  }};
            master.port.socket.bind(bridge.up);
            bridge.down.bind(memory.socket);
            run_kernel();
            CHECK(read == written);
            CHECK(master.port.peek(address + size - 1, 1) == size);

            std::vector<unsigned char> expected(memory.bytes.size());
            for (unsigned at = 0; at < size; ++at) {
                tlm::tlm_generic_payload payload;
                prepare(payload, tlm::TLM_WRITE_COMMAND, address + at, {&written[at], 1});
                tlm::tlm_to_hostendian_single<unsigned char>(&payload, word);
                expected.at(payload.get_address()) = written[at];
            }
            REQUIRE(memory.bytes == expected);
        }
    }
}
