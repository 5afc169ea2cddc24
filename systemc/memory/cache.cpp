#include "callsim/memory/cache.hpp"

#include <cstring>

namespace callsim {

Cache::Cache(const sc_core::sc_module_name& name, const Timebase& timebase, const Config& config)
    : sc_module{name}, timebase_{timebase}, tags_{config.shape}, writes_back_{config.writes_back},
      hit_cycles_{config.hit_cycles} {
    up.register_b_transport(this, &Cache::b_transport);
    up.register_transport_dbg(this, &Cache::transport_dbg);
}

void Cache::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (refuse_unless_plain(payload)) {
        return;
    }
    TrafficExtension of_a_stranger;
    const Access access{traffic_of(payload, of_a_stranger), delay};
    Address address = payload.get_address();
    bool ok = true;
    for (auto rest = bytes_of(payload);
         ok && !rest.empty() && payload.get_command() != tlm::TLM_IGNORE_COMMAND;) {
        const Address count = std::min<Address>(rest.size(), tags_.line_address(address) +
                                                                 tags_.line_size() - address);
        ok = serve(payload.get_command(), address, rest.first(count), access);
        address += count;
        rest = rest.subspan(count);
    }
    payload.set_response_status(ok ? tlm::TLM_OK_RESPONSE : below_.payload.get_response_status());
}

/// The bytes lie within one line.
bool Cache::serve(tlm::tlm_command command, Address address, std::span<unsigned char> bytes,
                  Access access) {
    const Address line_address = tags_.line_address(address);
    const bool is_write = command == tlm::TLM_WRITE_COMMAND;
    Counts& counts = counts_of(access.traffic.traffic);
    TagStore::Line* line = tags_.find(line_address);
    ++(line != nullptr ? counts.hits : counts.misses);
    if (event_probe_.is_on()) {
        show(line != nullptr ? "hit" : "miss", line_address, access.delay);
    }
    if (hit_cycles_ != 0) {
        access.delay += timebase_.duration(hit_cycles_);
    }

    if (is_write && !writes_back_) {
        // Memory first: another master's write may come in while this one waits for the bus.
        if (!send(command, address, bytes, access.traffic.traffic, access)) {
            return false;
        }
    } else if (line == nullptr) {
        line = fill(line_address, access);
        if (line == nullptr) {
            return false;
        }
    }
    if (line != nullptr) {
        tags_.note_use(*line);
        unsigned char* held = &tags_.data_of(*line)[address - line_address];
        std::memcpy(is_write ? held : bytes.data(), is_write ? bytes.data() : held, bytes.size());
        if (is_write && writes_back_) {
            line->is_dirty = true;
            line->writer = access.traffic.traffic;
        }
    }
    return true;
}

TagStore::Line* Cache::fill(Address address, Access access) {
    TagStore::Line& line = tags_.victim_for(address);
    TagStore::Line* newer = data_cache_ != nullptr ? data_cache_->tags_.find(address) : nullptr;
    if (!write_back(line, access) ||
        (newer != nullptr && !data_cache_->write_back(*newer, access))) {
        below_.payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
        return nullptr;
    }
    line.address = TagStore::Line::empty;
    show("fill", address, access.delay);
    if (!send(tlm::TLM_READ_COMMAND, address, tags_.data_of(line), access.traffic.traffic,
              access)) {
        return nullptr;
    }
    tags_.note_fill(line, address);
    return &line;
}

bool Cache::write_back(TagStore::Line& line, Access access) {
    if (!line.is_dirty) {
        return true;
    }
    ++counts_of(line.writer).write_backs;
    show("write back", line.address, access.delay);
    line.is_dirty = false;
    return send(tlm::TLM_WRITE_COMMAND, line.address, tags_.data_of(line), line.writer, access);
}

bool Cache::send(tlm::tlm_command command, Address address, std::span<unsigned char> bytes,
                 Traffic traffic, Access access) {
    TrafficExtension& tag = below_.traffic;
    tag.initiator = access.traffic.initiator;
    tag.traffic = traffic;
    tag.bus_wait = access.traffic.bus_wait;
    tag.granted = access.traffic.granted;
    prepare(below_.payload, command, address, bytes);
    down->b_transport(below_.payload, access.delay);
    access.delay += timebase_.duration(tag.shortest);
    access.traffic.bus_wait = tag.bus_wait;
    access.traffic.granted = tag.granted;
    event_probe_.schedule(timebase_.now(access.delay), std::string_view{});
    return below_.payload.is_response_ok();
}

void Cache::invalidate(Range range, Cycles now) {
    for (Address address = tags_.line_address(range.start); address < range.end();
         address += tags_.line_size()) {
        if (TagStore::Line* line = tags_.find(address)) {
            line->address = TagStore::Line::empty;
            ++invalidations_;
            show("invalidate", address, timebase_.delay_to(now));
        }
    }
}

void Cache::show(std::string_view event, Address address, const sc_core::sc_time& delay) {
    if (event_probe_.is_on()) {
        const Cycles now = timebase_.now(delay);
        event_probe_.schedule(now, event);
        line_probe_.schedule(now, address);
        if (event == "hit" || event == "invalidate") {
            event_probe_.schedule(now + 1, std::string_view{});
        }
    }
}

unsigned Cache::transport_dbg(tlm::tlm_generic_payload& payload) {
    const Address start = payload.get_address();
    const unsigned reached = down->transport_dbg(payload);
    for (Address address = tags_.line_address(start); address < start + reached;
         address += tags_.line_size()) {
        if (const TagStore::Line* line = tags_.find(address)) {
            reconcile(payload.get_command(), start, bytes_of(payload).first(reached), address,
                      tags_.data_of(*line));
        }
    }
    return reached;
}

} // namespace callsim
