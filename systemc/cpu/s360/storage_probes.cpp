#include "callsim/cpu/s360/storage_probes.hpp"

namespace callsim::s360 {

void StorageProbes::begin(const Transfer& transfer, std::uint32_t word) {
    const Cycles start = transfer.start;
    const bool stores = transfer.kind == Transfer::Kind::write;
    kind_.schedule(start, name_of(transfer.kind));
    address_.schedule(start, transfer.address);
    sar_.schedule(start, transfer.address & ~Address{3});
    select_.schedule(start, 1);
    busy_.schedule(start, 1);
    store_.schedule(start, stores);
    const unsigned leading_marks = 0xF0U >> transfer.size & 0xF;
    marks_.schedule(start, stores ? leading_marks >> transfer.address % 4 : 0);
    // TS starts its store in the cycle that has the word that it read.
    const Cycles changed = start == last_advance_ ? start + 1 : start;
    data_.schedule(changed, stores ? Bits{transfer.data} : Probe::unknown);
    sdr_.schedule(changed, stores ? Bits{word} : Probe::unknown);
    select_.schedule(start + 1, 0);
}

void StorageProbes::end(const Transfer& transfer, Cycles data_at, bool is_answered) {
    if (is_answered && transfer.kind != Transfer::Kind::write) {
        last_advance_ = data_at;
        data_.schedule(data_at, transfer.data);
        sdr_.schedule(data_at, transfer.data);
        advance_.schedule(data_at, 1);
        advance_.schedule(data_at + 1, 0);
    }
    kind_.schedule(transfer.start + transfer.length, std::string_view{});
    busy_.schedule(transfer.start + transfer.length, 0);
}

} // namespace callsim::s360
