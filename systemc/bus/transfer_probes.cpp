#include "callsim/bus/transfer_probes.hpp"

namespace callsim {

TransferProbes::TransferProbes(unsigned address_bits, unsigned data_bits, const char* kind_name)
    : kind{kind_name, Probe::text, "The transfer under way: fetch, read or write"},
      address{"address", address_bits, "The transfer's address"},
      data{"data", data_bits, "Its data, or its first 8 bytes; unknown until memory gives it",
           Probe::unknown} {}

void TransferProbes::begin(const Transfer& transfer) {
    kind.schedule(transfer.start, name_of(transfer.kind));
    address.schedule(transfer.start, transfer.address);
    data.schedule(transfer.start,
                  transfer.kind == Transfer::Kind::write ? Bits{transfer.data} : Probe::unknown);
}

void TransferProbes::end(const Transfer& transfer, bool is_answered) {
    const Cycles after = transfer.start + transfer.length;
    if (is_answered && transfer.kind != Transfer::Kind::write) {
        data.schedule(after - 1, transfer.data);
    }
    kind.schedule(after, std::string_view{});
}

void TransferProbes::show(const Transfer& transfer, Cycles now) {
    Transfer rest = transfer;
    rest.start = now;
    begin(rest);
    end(transfer, true);
}

void HandshakeProbes::begin(const Transfer& transfer) {
    transfer_.begin(transfer);
    valid_.schedule(transfer.start, 1);
    write_.schedule(transfer.start, transfer.kind == Transfer::Kind::write);
    size_.schedule(transfer.start, transfer.size);
}

void HandshakeProbes::end(const Transfer& transfer, bool is_answered) {
    const Cycles after = transfer.start + transfer.length;
    ready_.schedule(after - 1, 1);
    transfer_.end(transfer, is_answered);
    ready_.schedule(after, 0);
    // An idle port shows nothing of its past, which probes that have slept would not know.
    for (Probe* probe : {&valid_, &write_, &size_, &transfer_.address}) {
        probe->schedule(after, 0);
    }
    transfer_.data.schedule(after, Probe::unknown);
}

} // namespace callsim
