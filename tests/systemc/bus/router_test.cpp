#include "callsim/bus/initiator.hpp"
#include "callsim/bus/router.hpp"
#include "callsim/memory/memory.hpp"
#include "callsim/sim/kernel.hpp"
#include "callsim/sim/settings.hpp"
#include "callsim/testing/catch.hpp"

using namespace callsim;

namespace {

constexpr Timebase bus_clock{1'000'000};
using Bytes = std::vector<unsigned char>;

/// RAM at 0x100 to 0x1ff with 3 wait states, and ROM over it at 0x140 to 0x14f with 1.
struct RouterBench : sc_core::sc_module {
    RunAhead clock{{bus_clock}};
    Initiator port{"master", clock};
    Router router{"router"};
    Memory ram{"ram", 0x100, {bus_clock, 3}};
    Memory rom{"rom", 0x10, {bus_clock, 1}, Memory::Kind::rom};

    explicit RouterBench(const sc_core::sc_module_name& name) : sc_module{name} {
        port.socket.bind(router.add_initiator("master"));
        router.map(rom.socket, {0x140, 0x10});
        router.map_under(ram.socket, {0x100, 0x100});
    }

    void run(const std::function<void()>& master) {
        sc_core::sc_spawn([this, &master] {
            clock.advance_to(0);
            master();
        });
        sc_core::sc_start();
    }

    /// Returns the bytes that it reached.
    Bytes debug(tlm::tlm_command command, Address address, Bytes bytes) {
        tlm::tlm_generic_payload payload;
        prepare(payload, command, address, bytes);
        bytes.resize(router.transport_dbg(payload));
        return bytes;
    }
    Bytes contents(Address address, std::size_t size) {
        return debug(tlm::TLM_READ_COMMAND, address, Bytes(size));
    }
};

} // namespace

TEST_CASE("a target adds its waits, by transport and through DMI alike") {
    const Kernel kernel;
    RouterBench bench{"bench"};
    bench.run([&] {
        for (int pass = 0; pass < 2; ++pass) {
            CHECK(bench.port.write(0x150, 2, 0x1234 + pass, Traffic::data).waits == 3);
            CHECK(bench.port.read(0x150, 1, Traffic::data).data == 0x34U + pass);
            CHECK(bench.port.read(0x14f, 1, Traffic::data).waits == 1);
        }
    });
    CHECK(bench.contents(0x150, 2) == Bytes{0x35, 0x12});
}

TEST_CASE("DMI to RAM does not reach under the ROM that lies over it") {
    const Kernel kernel;
    RouterBench bench{"bench"};
    bench.debug(tlm::TLM_WRITE_COMMAND, 0x140, {7});
    bench.run([&] {
        CHECK(bench.port.read(0x100, 1, Traffic::data).ok);
        CHECK(bench.port.read(0x140, 1, Traffic::data).data == 7);
        CHECK_FALSE(bench.port.write(0x140, 1, 0, Traffic::data).ok);
    });
}

TEST_CASE("an unmapped address, or a transfer over a range's end, gets an error") {
    const Kernel kernel;
    RouterBench bench{"bench"};
    bench.run([&] {
        CHECK(bench.port.read(0x1fe, 2, Traffic::data).ok);
        CHECK_FALSE(bench.port.read(0x1ff, 2, Traffic::data).ok);
        CHECK_FALSE(bench.port.read(0xff, 1, Traffic::data).ok);
        CHECK_FALSE(bench.port.read(0x13f, 2, Traffic::data).ok);
    });
}

TEST_CASE("targets add to the delay, and honour byte enables and streaming width") {
    const Kernel kernel;
    RouterBench bench{"bench"};
    bench.run([&] {
        Bytes data{1, 2, 3, 4};
        Bytes enables{TLM_BYTE_ENABLED, TLM_BYTE_DISABLED};
        tlm::tlm_generic_payload payload;
        sc_core::sc_time delay = bus_clock.duration(10);
        prepare(payload, tlm::TLM_WRITE_COMMAND, 0x100, data);
        payload.set_byte_enable_ptr(enables.data());
        payload.set_byte_enable_length(2);
        bench.port.socket->b_transport(payload, delay);
        CHECK(delay == bus_clock.duration(13));

        prepare(payload, tlm::TLM_WRITE_COMMAND, 0x104, data);
        payload.set_streaming_width(2);
        bench.port.socket->b_transport(payload, delay);
    });
    CHECK(bench.contents(0x100, 8) == Bytes{1, 0, 3, 0, 3, 4, 0, 0});
}

TEST_CASE("debug transport crosses targets, fills ROM and stops where memory does") {
    const Kernel kernel;
    RouterBench bench{"bench"};
    CHECK(bench.debug(tlm::TLM_WRITE_COMMAND, 0x13f, {1, 2}).size() == 2);
    CHECK(bench.contents(0x13f, 2) == Bytes{1, 2});
    CHECK(bench.contents(0x1f0, 100).size() == 0x10);
}

TEST_CASE("overlapping ranges are refused, with both names") {
    const Kernel kernel;
    RouterBench bench{"bench"};
    Memory extra{"extra", 4, {bus_clock}};
    CHECK_THROWS_WITH(bench.router.map(extra.socket, {0x14c, 4}),
                      Catch::Contains("extra and rom overlap"));
}
