#include "callsim/memory/cache_hierarchy.hpp"

#include "callsim/sim/settings.hpp"

#include <fmt/format.h>

namespace callsim {
namespace {

void check_cache(const std::optional<Cache::Config>& cache, const std::string& prefix) {
    if (const std::string flaw = cache ? cache->shape.flaw() : ""; !flaw.empty()) {
        throw SettingError{fmt::format("{}.size, .line and .ways make no cache: {}", prefix, flaw),
                           {prefix + ".size", prefix + ".line", prefix + ".ways"}};
    }
}

} // namespace

void CacheHierarchy::check(const ProcessorCaches& caches) {
    check_cache(caches.cache, "cache");
    check_cache(caches.second_cache, "cache.l2");
    if (caches.second_cache && !caches.cache) {
        throw SettingError{"cache.l2.size needs a first level; set cache.size", {"cache.l2.size"}};
    }
    if (caches.write_buffer != 0 && !caches.cache) {
        throw SettingError{"cache.write_buffer needs a cache; set cache.size",
                           {"cache.write_buffer"}};
    }
    // A line that was filled in two transfers could miss another master's write between them.
    if (caches.second_cache && caches.second_cache->shape.line < caches.cache->shape.line) {
        throw SettingError{"cache.l2.line must be at least cache.line",
                           {"cache.l2.line", "cache.line"}};
    }
}

/// From the bus upwards.
CacheHierarchy::CacheHierarchy(const ProcessorCaches& caches, const Surroundings& around) {
    LocalPort::Paths paths{.bus = &around.bus,
                           .scratchpad = around.scratchpad,
                           .coherence = around.coherence,
                           .allows_direct_hits = around.allows_direct_hits};
    if (caches.cache) {
        Socket* below = nullptr;
        if (caches.write_buffer != 0) {
            paths.buffer =
                &write_buffer_.emplace("write_buffer", around.buffer_clock, caches.write_buffer);
            write_buffer_->down.bind(around.checked("write_buffer", around.bus));
            write_buffer_->drain_socket().bind(around.checked("drain", around.add_buffer_master()));
            below = &write_buffer_->up;
            paths.bus = &write_buffer_->uncached;
        } else {
            std::tie(below, paths.bus) = fork(around.bus);
        }
        if (caches.second_cache) {
            paths.data_caches.push_back(&add_cache("l2", *caches.second_cache, *below, around));
            below = &paths.data_caches.back()->up;
        }
        if (caches.splits_cache) {
            const auto [for_data, for_code] = fork(*below);
            paths.data_caches.push_back(&add_cache("l1d", *caches.cache, *for_data, around));
            paths.code_cache = &add_cache("l1i", *caches.cache, *for_code, around);
            paths.code_cache->stand_beside(*paths.data_caches.back());
        } else {
            paths.data_caches.push_back(&add_cache("l1", *caches.cache, *below, around));
        }
        paths.data = &paths.data_caches.back()->up;
    }
    port_.emplace("port", around.buffer_clock.timebase, paths);
}

Cache& CacheHierarchy::add_cache(const char* name, const Cache::Config& config, Socket& below,
                                 const Surroundings& around) {
    Cache& cache = caches_.emplace_back(name, around.buffer_clock.timebase, config);
    cache.down.bind(around.checked(name, below));
    return cache;
}

/// Two sockets that lead to one.
std::pair<CacheHierarchy::Socket*, CacheHierarchy::Socket*> CacheHierarchy::fork(Socket& below) {
    Router& joint = joints_.emplace_back(fmt::format("joint{}", joints_.size()).c_str());
    joint.map(below, {0, never});
    return {&joint.add_initiator("first"), &joint.add_initiator("second")};
}

} // namespace callsim
