// The system calls for the heap and for mappings.

#include "callsim/boards/x86/linux/process.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

namespace callsim::x86::kernel {
namespace {

/// A program may learn from a refusal, as malloc's caller does, but not go on asking for ever.
void note_refusal(Process& p) {
    constexpr unsigned most_refusals = 1000;
    if (++p.refused_requests > most_refusals) {
        throw Fault{fmt::format("the program has been refused memory {} times, and asks again; "
                                "raise memory.size",
                                most_refusals)};
    }
}

Address take_pages(Process& p, Word bytes) {
    const std::optional<Address> start = p.free.find(bytes);
    if (!start) {
        note_refusal(p);
        p.warn("the program was refused memory, because it has reached the limit of memory.size");
        throw Failure{ENOMEM};
    }
    p.free.take({*start, bytes});
    return *start;
}

Range pages_at(Address start, Word bytes) {
    require(start % page_bytes == 0 && bytes != 0, EINVAL);
    require(start + whole_pages(bytes) > start, ENOMEM);
    return {start, whole_pages(bytes)};
}

Result move_break(Process& p, const Call& call) {
    const Address wanted = call[0];
    const Address end = p.heap.end();
    if (wanted >= p.heap.start && wanted <= end) {
        p.free.give_back({wanted, end - wanted});
        p.heap.size = wanted - p.heap.start;
    } else if (wanted > end && p.free.is_free({end, wanted - end})) {
        p.free.take({end, wanted - end});
        p.heap.size = wanted - p.heap.start;
    } else if (wanted > end) {
        note_refusal(p);
    }
    return static_cast<Result>(p.heap.end());
}

Bytes mapped_bytes(Process& p, const Call& call, Word offset) {
    OpenFile file = p.files[call.integer(4)];
    require(offset % page_bytes == 0, EINVAL);
    if (file.kind == OpenFile::Kind::zeros) {
        return {};
    }
    require(file.kind == OpenFile::Kind::disk, ENODEV);
    if ((call[3] & MAP_SHARED) != 0 && (call[2] & PROT_WRITE) != 0) {
        p.warn("a file cannot be mapped for writing, so mmap fails with ENODEV");
        throw Failure{ENODEV};
    }
    file.position = offset;
    return file.read(p, std::min<Word>(call[1], Word{1} << 32));
}

Result map_pages(Process& p, const Call& call, Word offset) {
    const bool is_fixed = (call[3] & (MAP_FIXED | MAP_FIXED_NOREPLACE)) != 0;
    Range pages = pages_at(is_fixed ? call[0] : 0, call[1]);
    const Bytes bytes = (call[3] & MAP_ANONYMOUS) != 0 ? Bytes{} : mapped_bytes(p, call, offset);
    if (is_fixed) {
        require(p.free.is_in_arena(pages), ENOMEM);
        require((call[3] & MAP_FIXED) != 0 || p.free.is_free(pages), EEXIST);
        p.free.give_back(pages);
        p.free.take(pages);
    } else {
        pages.start = take_pages(p, pages.size);
    }
    p.memory.write(pages.start, bytes);
    return static_cast<Result>(pages.start);
}

/// The first 32-bit form has its arguments in memory.
Result map_pages_indirectly(Process& p, const Call& call) {
    Call direct = call;
    for (std::size_t index = 0; index < direct.arguments.size(); ++index) {
        direct.arguments[index] = p.memory.number(call[0] + 4 * index, 4);
    }
    return map_pages(p, direct, direct[5]);
}

Result unmap_pages(Process& p, const Call& call) {
    p.free.give_back(pages_at(call[0], call[1]));
    return 0;
}

Result remap_pages(Process& p, const Call& call) {
    const Range old = pages_at(call[0], call[1]);
    const Word size = pages_at(call[0], call[2]).size;
    require((call[3] & ~Word{MREMAP_MAYMOVE}) == 0, EINVAL);
    require(p.free.is_in_arena(old) && !p.free.is_free({old.start, 1}), EFAULT);
    if (size <= old.size) {
        p.free.give_back({old.start + size, old.size - size});
    } else if (const Range more{old.end(), size - old.size}; p.free.is_free(more)) {
        p.free.take(more);
    } else {
        require(call[3] == MREMAP_MAYMOVE, ENOMEM);
        const Address moved = take_pages(p, size);
        p.memory.write(moved, p.memory.read(old.start, old.size));
        p.free.give_back(old);
        return static_cast<Result>(moved);
    }
    return static_cast<Result>(old.start);
}

Result take_advice(Process& p, const Call& call) {
    if (call.integer(2) == MADV_DONTNEED && call[1] != 0 &&
        p.free.is_in_arena(pages_at(call[0], call[1]))) {
        p.memory.clear(pages_at(call[0], call[1]));
    }
    return 0;
}

/// Without paging, nothing can be protected or paged out.
Result leave_pages(Process& /*p*/, const Call& /*call*/) {
    return 0;
}

} // namespace

std::span<const Service> memory_services() {
    // clang-format off
    static constexpr Service services[] = {
        {45, 12, move_break}, {91, 11, unmap_pages}, {163, 25, remap_pages}, {219, 28, take_advice},
        /* mmap */ {192, 9, [](Process& p, const Call& c) { return map_pages(p, c, c[5] * (c.slot == 4 ? page_bytes : 1)); }},
        {90, Service::none, map_pages_indirectly},
        /* mprotect */ {125, 10, leave_pages}, /* msync */ {144, 26, leave_pages},
        /* mlock */ {150, 149, leave_pages},   /* munlock */ {151, 150, leave_pages},
    };
    // clang-format on
    return services;
}

} // namespace callsim::x86::kernel
