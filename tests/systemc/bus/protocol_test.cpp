#include "callsim/memory/memory_system.hpp"
#include "callsim/sim/kernel.hpp"
#include "callsim/testing/catch.hpp"

using namespace callsim;
using sc_core::sc_time;

namespace {

constexpr Timebase protocol_clock{1'000'000};

struct KeepsPayloads : tlm::tlm_mm_interface {
    void free(tlm::tlm_generic_payload* /*payload*/) override {}
};

/// Somebody else's initiator, with four-phase transport and no extension.
struct ForeignInitiator : sc_core::sc_module {
    tlm_utils::simple_initiator_socket<ForeignInitiator> socket{"socket"};
    KeepsPayloads manager;
    tlm::tlm_generic_payload payload{&manager};
    std::array<unsigned char, 4> bytes{};
    sc_time delay;
    sc_core::sc_event responded;

    explicit ForeignInitiator(const sc_core::sc_module_name& name) : sc_module{name} {
        socket.register_nb_transport_bw(this, &ForeignInitiator::backward);
        payload.acquire();
        prepare(payload, tlm::TLM_READ_COMMAND, 0, bytes);
    }

    void block() { socket->b_transport(payload, delay); }
    tlm::tlm_sync_enum send(tlm::tlm_phase phase) {
        return socket->nb_transport_fw(payload, phase, delay);
    }
    tlm::tlm_sync_enum backward(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& phase,
                                sc_time& later) {
        if (phase == tlm::BEGIN_RESP) {
            responded.notify(later);
        }
        return tlm::TLM_ACCEPTED;
    }

    /// Returns the cycle of the response.
    Cycles four_phases(tlm::tlm_command command, Address address) {
        prepare(payload, command, address, bytes);
        send(tlm::BEGIN_REQ);
        wait(responded);
        const Cycles now = protocol_clock.now();
        send(tlm::END_RESP);
        wait(protocol_clock.duration(1));
        return now;
    }
};

/// A target that answers properly and then misbehaves as it is told.
struct UnrulyTarget : sc_core::sc_module {
    tlm_utils::simple_target_socket<UnrulyTarget> socket{"socket"};
    std::function<void(tlm::tlm_generic_payload&, sc_time&)> misdeed = [](auto&, auto&) {};
    tlm::tlm_sync_enum reply = tlm::TLM_ACCEPTED;

    explicit UnrulyTarget(const sc_core::sc_module_name& name) : sc_module{name} {
        socket.register_b_transport(this, &UnrulyTarget::serve);
        socket.register_nb_transport_fw(this, &UnrulyTarget::forward);
        socket.register_get_direct_mem_ptr(this, &UnrulyTarget::grant);
        socket.register_transport_dbg(this, &UnrulyTarget::debug);
    }

    // NOLINTNEXTLINE(readability-make-member-function-const): a socket takes no const callback
    void serve(tlm::tlm_generic_payload& payload, sc_time& delay) {
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        misdeed(payload, delay);
    }
    // NOLINTNEXTLINE(readability-make-member-function-const)
    tlm::tlm_sync_enum forward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                               sc_time& delay) {
        misdeed(payload, delay);
        return reply;
    }
    bool grant(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) { return true; }
    unsigned debug(tlm::tlm_generic_payload& payload) { return payload.get_data_length() + 1; }
    void send(tlm::tlm_generic_payload& payload, tlm::tlm_phase phase) {
        sc_time delay;
        socket->nb_transport_bw(payload, phase, delay);
    }
};

using Scene = std::function<void(ForeignInitiator&, UnrulyTarget&)>;

std::string reports_on(const Scene& scene) {
    const Kernel kernel;
    std::string reports;
    ForeignInitiator initiator{"initiator"};
    ProtocolChecker checker{"checker",
                            [&](const std::string& report) { reports += report + "\n"; }};
    UnrulyTarget target{"target"};
    initiator.socket.bind(checker.up);
    checker.down.bind(target.socket);
    sc_core::sc_spawn([&] { scene(initiator, target); });
    sc_core::sc_start();
    return reports;
}

void check_caught(const std::string& violation, const Scene& scene) {
    CHECK_THAT(reports_on(scene), Catch::Contains(violation));
}

} // namespace

TEST_CASE("the checker passes proper blocking and four-phase transactions") {
    CHECK(reports_on([](ForeignInitiator& initiator, UnrulyTarget& target) {
              initiator.block();
              prepare(initiator.payload, tlm::TLM_WRITE_COMMAND, 4, initiator.bytes);
              initiator.send(tlm::BEGIN_REQ);
              target.send(initiator.payload, tlm::END_REQ);
              initiator.payload.set_response_status(tlm::TLM_OK_RESPONSE);
              target.send(initiator.payload, tlm::BEGIN_RESP);
              initiator.send(tlm::END_RESP);
          }).empty());
}

TEST_CASE("the checker catches a badly made request") {
    using Payload = tlm::tlm_generic_payload;
    const auto spoiled_by = [](void (*spoil)(Payload&)) {
        return [spoil](ForeignInitiator& initiator, UnrulyTarget& /*target*/) {
            spoil(initiator.payload);
            initiator.block();
        };
    };
    check_caught("status was not reset", spoiled_by([](Payload& payload) {
                     payload.set_response_status(tlm::TLM_OK_RESPONSE);
                 }));
    check_caught("DMI hint", spoiled_by([](Payload& payload) { payload.set_dmi_allowed(true); }));
    check_caught("has no data", spoiled_by([](Payload& payload) { payload.set_data_length(0); }));
    check_caught("streaming width",
                 spoiled_by([](Payload& payload) { payload.set_streaming_width(0); }));
    check_caught("byte enables", spoiled_by([](Payload& payload) {
                     payload.set_byte_enable_ptr(payload.get_data_ptr());
                 }));
}

TEST_CASE("the checker catches a target's misdeeds") {
    const auto served_by = [](void (*misdeed)(tlm::tlm_generic_payload&, sc_time&)) {
        return [misdeed](ForeignInitiator& initiator, UnrulyTarget& target) {
            target.misdeed = misdeed;
            initiator.delay = protocol_clock.duration(5);
            initiator.block();
        };
    };
    check_caught("add to the delay",
                 served_by([](auto&, auto& delay) { delay = protocol_clock.duration(1); }));
    check_caught("belongs to the initiator",
                 served_by([](auto& payload, auto&) { payload.set_data_length(1); }));
    check_caught("status was not set", served_by([](auto& payload, auto&) {
                     payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
                 }));
    check_caught("without a pointer", [](ForeignInitiator& initiator, UnrulyTarget&) {
        tlm::tlm_dmi dmi;
        initiator.socket->get_direct_mem_ptr(initiator.payload, dmi);
    });
    check_caught("more bytes", [](ForeignInitiator& initiator, UnrulyTarget&) {
        initiator.socket->transport_dbg(initiator.payload);
    });
}

TEST_CASE("the checker catches phases out of order") {
    const auto after_request = [](const Scene& scene) {
        return [scene](ForeignInitiator& initiator, UnrulyTarget& target) {
            initiator.send(tlm::BEGIN_REQ);
            scene(initiator, target);
        };
    };
    check_caught("no open transaction", [](auto& from, auto&) { from.send(tlm::END_RESP); });
    check_caught("before the last request's END_REQ",
                 after_request([](auto& from, auto&) { from.send(tlm::BEGIN_REQ); }));
    check_caught("still in use", after_request([](auto& from, auto&) { from.block(); }));
    check_caught("END_RESP is out of order",
                 after_request([](auto& from, auto&) { from.send(tlm::END_RESP); }));
    check_caught("END_REQ is out of order",
                 after_request([](auto& from, auto&) { from.send(tlm::END_REQ); }));
    check_caught("status was not set", after_request([](auto& from, auto& target) {
                     target.send(from.payload, tlm::BEGIN_RESP);
                 }));
    check_caught("TLM_UPDATED came with the same phase", [](auto& from, auto& target) {
        target.reply = tlm::TLM_UPDATED;
        from.send(tlm::BEGIN_REQ);
    });
    check_caught("TLM_ACCEPTED came with a changed", [](auto& from, auto& target) {
        target.misdeed = [](auto&, auto& delay) { delay += protocol_clock.duration(1); };
        from.send(tlm::BEGIN_REQ);
    });
}

TEST_CASE("four-phase transport reaches memory, with its waits, through router, bus and cache") {
    const std::string path = GENERATE("router", "bus", "cache");
    CAPTURE(path);
    MemoryConfig config{.clock = {protocol_clock}, .ram = {{0, 0x100}, 3}, .checks_protocol = true};
    config.is_bus_timed = path == "bus";
    if (path == "cache") {
        config.cache = {.shape = {.size = 32, .line = 8}};
    }
    const Kernel kernel;
    MemorySystem memory{"memory", config};
    ForeignInitiator initiator{"initiator"};
    initiator.socket.bind(memory.add_initiator("foreign"));
    memory.complete();
    std::vector<Cycles> responses;
    sc_core::sc_spawn([&] {
        initiator.bytes = {1, 2, 3, 4};
        responses.push_back(initiator.four_phases(tlm::TLM_WRITE_COMMAND, 0x10));
        responses.push_back(initiator.four_phases(tlm::TLM_READ_COMMAND, 0x12));
    });
    sc_core::sc_start();
    CHECK(initiator.bytes == std::array<unsigned char, 4>{3, 4, 0, 0});
    // The cache's miss takes a cycle on the bus besides the waits, and its hit nothing.
    CHECK(responses == (path == "cache" ? std::vector<Cycles>{4, 5} : std::vector<Cycles>{3, 7}));
}
