#include "callsim/memory/cache.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace callsim {

Cache::Cache(const sc_core::sc_module_name& name, const Timebase& timebase, const Config& config)
    : sc_module{name}, timebase_{timebase}, tags_{config.shape}, writes_back_{config.writes_back},
      hit_cycles_{config.hit_cycles} {
    up.register_b_transport(this, &Cache::b_transport);
    up.register_transport_dbg(this, &Cache::transport_dbg);
}

DirectCache& Cache::direct() {
    if (hints_.empty()) {
        // With several hints for each line, two lines in use seldom share one.
        const std::span<TagStore::Line> lines = tags_.lines();
        hints_.assign(std::clamp<std::size_t>(std::bit_ceil(16 * lines.size()), 1 << 10, 1 << 16),
                      {lines.data(), tags_.data_of(lines.front()).data()});
        direct_.hints = hints_.data();
        direct_.hint_mask = hints_.size() - 1;
        direct_.line_size = tags_.line_size();
        direct_.line_bits = std::countr_zero(direct_.line_size);
        direct_.stamps = tags_.use_stamps();
        std::ranges::transform(counts_, direct_.hits.begin(),
                               [](Counts* counts) { return &counts->hits; });
    }
    return direct_;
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
    if (event_probe_.is_awake()) {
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
        if (!hints_.empty()) {
            direct_.hint_for(line_address) = {line, tags_.data_of(*line).data()};
        }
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
    leaving_ = {line.address, tags_.line_size()};
    const bool is_taken =
        send(tlm::TLM_WRITE_COMMAND, line.address, tags_.data_of(line), line.writer, access);
    leaving_ = {0, 0};
    return is_taken;
}

bool Cache::send(tlm::tlm_command command, Address address, std::span<unsigned char> bytes,
                 Traffic traffic, Access access) {
    below_.traffic.traffic = traffic;
    prepare(below_.payload, command, address, bytes);
    const bool is_ok = below_.send_for(access.traffic, down, timebase_, access.delay);
    if (event_probe_.is_awake()) {
        event_probe_.schedule(timebase_.now(access.delay), std::string_view{});
    }
    return is_ok;
}

template <typename Visit>
void Cache::for_each_line(Range range, const Visit& visit) {
    for (Address address = tags_.line_address(range.start); address < range.end();
         address += tags_.line_size()) {
        if (TagStore::Line* line = tags_.find(address)) {
            visit(*line);
        }
    }
}

bool Cache::invalidate(Range range, Cycles now) {
    bool had_any = false;
    for_each_line(range, [&](TagStore::Line& line) {
        show("invalidate", line.address, timebase_.delay_to(now));
        line.address = TagStore::Line::empty;
        ++invalidations_;
        had_any = true;
    });
    return had_any;
}

bool Cache::holds_all_of(Range range) {
    Address held_until = tags_.line_address(range.start);
    for_each_line(range, [&](const TagStore::Line& /*line*/) { held_until += line_size(); });
    return held_until >= range.end();
}

std::vector<Range> Cache::give_up_dirty(Range range) {
    std::vector<Range> dirty;
    for_each_line(range, [&](TagStore::Line& line) {
        if (std::exchange(line.is_dirty, false)) {
            ++counts_of(line.writer).write_backs;
            dirty.push_back({line.address, line_size()});
        }
    });
    return dirty;
}

void Cache::reconcile_lines(tlm::tlm_command command, Address start,
                            std::span<unsigned char> bytes) {
    for_each_line({start, bytes.size()}, [&](const TagStore::Line& line) {
        reconcile(command, start, bytes, line.address, tags_.data_of(line));
    });
}

void Cache::show(std::string_view event, Address address, const sc_core::sc_time& delay) {
    if (event_probe_.is_awake()) {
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
    reconcile_lines(payload.get_command(), start, bytes_of(payload).first(reached));
    return reached;
}

} // namespace callsim
