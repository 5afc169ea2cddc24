#pragma once

#include "callsim/bus/payload.hpp"
#include "callsim/memory/tag_store.hpp"
#include "callsim/sim/counter.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/timebase.hpp"

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

namespace callsim {

/// A cache that holds data, and serves one blocking transfer at a time.
///
/// Every access adds the hit time. A miss then writes back a dirty victim and fetches the line,
/// each as one transfer of at least a cycle. A write-back cache allocates on a write; a
/// write-through cache does not. Debug transport sees and updates the lines.
class Cache : public sc_core::sc_module {
public:
    struct Config {
        TagStore::Shape shape;
        bool writes_back = true;
        Cycles hit_cycles = 0;
    };

    tlm_utils::simple_target_socket<Cache> up{"up"};
    tlm_utils::simple_initiator_socket<Cache> down{"down"};

    Cache(const sc_core::sc_module_name& name, const Timebase& timebase, const Config& config);

    /// Makes this an instruction cache: before each fill, the data cache beside it writes back
    /// its own copy of the line. Their lines are of one size.
    void stand_beside(Cache& data_cache) { data_cache_ = &data_cache; }
    [[nodiscard]] bool stands_beside(const Cache& other) const { return data_cache_ == &other; }

    /// Drops the lines that a range touches, which must be clean. False if there were none.
    bool invalidate(Range range, Cycles now);

    /// For the port in front of a first-level cache, which opens and closes it.
    DirectCache& direct();
    [[nodiscard]] sc_core::sc_time hit_time() const { return timebase_.duration(hit_cycles_); }
    /// Then each hit has to come as a transfer.
    [[nodiscard]] bool is_watched() const { return event_probe_.is_awake(); }

    // For coherence; none of these takes time.

    [[nodiscard]] unsigned line_size() const { return tags_.line_size(); }
    [[nodiscard]] bool writes_back() const { return writes_back_; }
    [[nodiscard]] bool holds_all_of(Range range);
    /// Whether a write-back of some of the range is on its way.
    [[nodiscard]] bool is_writing_back(Range range) const { return leaving_.overlaps(range); }
    /// Marks the range's dirty lines as clean, and returns them for the caller to write.
    std::vector<Range> give_up_dirty(Range range);
    /// A read takes the bytes that the lines hold, and a write changes them.
    void reconcile_lines(tlm::tlm_command command, Address start, std::span<unsigned char> bytes);

private:
    struct Counts : sc_core::sc_module {
        explicit Counts(const sc_core::sc_module_name& name) : sc_module{name} {}

        Counter hits{"hits"};
        Counter misses{"misses"};
        Counter write_backs{"write_backs"};
    };

    /// A transfer that is being served.
    struct Access {
        TrafficExtension& traffic;
        sc_core::sc_time& delay;
    };

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    unsigned transport_dbg(tlm::tlm_generic_payload& payload);
    bool serve(tlm::tlm_command command, Address address, std::span<unsigned char> bytes,
               Access access);
    TagStore::Line* fill(Address address, Access access);
    bool write_back(TagStore::Line& line, Access access);
    bool send(tlm::tlm_command command, Address address, std::span<unsigned char> bytes,
              Traffic traffic, Access access);
    void show(std::string_view event, Address address, const sc_core::sc_time& delay);
    template <typename Visit>
    void for_each_line(Range range, const Visit& visit);
    Counts& counts_of(Traffic traffic) { return *counts_[static_cast<std::size_t>(traffic)]; }

    Timebase timebase_;
    TagStore tags_;
    bool writes_back_;
    Cycles hit_cycles_;
    Cache* data_cache_ = nullptr;
    Range leaving_{0, 0};
    TaggedPayload below_;
    DirectCache direct_;
    std::vector<DirectCache::Hint> hints_; ///< empty until direct() is asked for
    WakeHook wake_hook_{[this] { direct_.is_open = false; }};

    Counts code_{"code"};
    Counts stack_{"stack"};
    Counts spill_{"spill"};
    Counts data_{"data"};
    std::array<Counts*, 4> counts_{&code_, &stack_, &spill_, &data_};
    Counter invalidations_{"invalidations"};
    Probe event_probe_{"event", Probe::text, "What the cache does, such as a hit or a miss"};
    Probe line_probe_{"line", 32, "The address of the line that it does that to"};
};

} // namespace callsim
