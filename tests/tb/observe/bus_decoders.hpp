#pragma once

// What a logic analyser's decoder makes of each machine's bus. None of this looks at the model.

#include "callsim/bus/traffic.hpp"
#include "callsim/testing_runs/wave_file.hpp"

#include <bit>
#include <utility>
#include <vector>

namespace callsim::testing {

/// The signals of one module in one cycle.
struct Sample {
    const Waves& waves;
    std::string scope;
    std::uint64_t period;
    Cycles cycle = 0;

    [[nodiscard]] const std::string& text(const std::string& name) const {
        return value_at(waves, scope + "." + name, cycle * period);
    }
    /// Throws if a bit of the mask is unknown.
    [[nodiscard]] std::uint64_t bits(const std::string& name, std::uint64_t mask = never) const {
        const std::string& digits = text(name);
        std::uint64_t value = 0;
        for (std::size_t bit = 0; bit < digits.size(); ++bit) {
            const char digit = digits[digits.size() - 1 - bit];
            if (digit == 'x' && (mask >> bit & 1) != 0) {
                throw std::runtime_error{name + " is unknown in cycle " + std::to_string(cycle)};
            }
            value |= std::uint64_t{digit == '1'} << bit;
        }
        return value & mask;
    }
    [[nodiscard]] bool is_high(const std::string& name) const { return bits(name) != 0; }
    [[nodiscard]] bool is_unknown(const std::string& name) const {
        return text(name).back() == 'x';
    }
};

using Transfers = std::vector<Transfer>;
using TransferKind = Transfer::Kind;

inline void require_rule(bool holds, const Sample& at, const std::string& rule) {
    if (!holds) {
        throw std::runtime_error{at.scope + ", cycle " + std::to_string(at.cycle) + ": " + rule};
    }
}

/// No line of this bus tells a fetch from a read, so the signal `kind` has to.
inline TransferKind fetch_or_read(const Sample& at) {
    return at.text("kind") == "fetch" ? TransferKind::fetch : TransferKind::read;
}

/// The read half of a read-modify-write ends where a plain read would, three clocks after RPLY.
inline Transfers decode_qbus(Sample at, Cycles end) {
    Transfers transfers;
    for (; at.cycle < end; ++at.cycle) {
        if (!at.is_high("sync")) {
            require_rule(!at.is_high("dout") && at.is_high("din") == at.is_high("iako"), at,
                         "a strobe without SYNC");
            continue;
        }
        const Address address = at.bits("ad");
        const bool only_writes = at.is_high("wtbt");
        Cycles start = at.cycle;
        Cycles replied = never;
        for (++at.cycle; at.is_high("sync"); ++at.cycle) {
            require_rule(!only_writes || !at.is_high("din"), at, "DIN after WTBT");
            require_rule(at.is_high("dout") || at.is_high("rply") || at.is_unknown("ad"), at,
                         "AD has data that nobody drives");
            if (!at.is_high("rply") || at.cycle == replied + 1) {
                continue;
            }
            replied = at.cycle;
            Transfer transfer{start, replied + 3 - start, "cpu", fetch_or_read(at), address,
                              2,     at.bits("ad")};
            if (!at.is_high("din")) {
                require_rule(at.is_high("dout"), at, "RPLY without a strobe");
                transfer.kind = TransferKind::write;
                transfer.size = at.is_high("wtbt") ? 1 : 2;
                transfer.data >>= transfer.size == 1 && address % 2 != 0 ? 8 : 0;
            }
            transfers.push_back(transfer);
            start = replied + 3;
        }
        require_rule(at.cycle == start, at, "SYNC does not end three clocks after RPLY");
    }
    return transfers;
}

inline Transfers decode_8086(Sample at, Cycles end) {
    constexpr Address ports = 1 << 20;
    Transfers transfers;
    for (; at.cycle < end; ++at.cycle) {
        if (!at.is_high("ale")) {
            require_rule(at.is_high("rd_n") && at.is_high("wr_n"), at, "a strobe without ALE");
            continue;
        }
        const Cycles t1 = at.cycle;
        const Address address = at.bits("ad");
        const std::uint64_t status = at.bits("s_n");
        const bool writes = status % 4 == 2;
        const unsigned lanes = (address % 2 == 0 ? 0xFF : 0) | (at.is_high("bhe_n") ? 0 : 0xFF00);
        const std::string strobe = status == 0 ? "inta_n" : writes ? "wr_n" : "rd_n";
        for (++at.cycle; at.cycle == t1 + 1 || !at.is_high("ready"); ++at.cycle) {
            require_rule(!at.is_high(strobe) && !at.is_high("ale") && at.bits("s_n") == status, at,
                         "the cycle ends before READY");
            require_rule(writes || at.is_unknown("ad"), at, "AD has data before READY");
        }
        require_rule(!at.is_high(strobe) && at.bits("s_n") == 7, at, "a wrong end of the cycle");
        if (status != 0) {
            transfers.push_back({t1, at.cycle + 2 - t1, "cpu",
                                 status == 4 ? TransferKind::fetch
                                 : writes    ? TransferKind::write
                                             : TransferKind::read,
                                 address + (status < 4 ? ports : 0), lanes == 0xFFFF ? 2U : 1U,
                                 at.bits("ad", lanes) >> address % 2 * 8});
        }
    }
    return transfers;
}

inline Transfers decode_storage(Sample at, Cycles end) {
    Transfers transfers;
    while (at.cycle < end) {
        if (!at.is_high("select")) {
            require_rule(!at.is_high("busy"), at, "busy without select");
            ++at.cycle;
            continue;
        }
        Transfer transfer{at.cycle, 0, "cpu", fetch_or_read(at), at.bits("sar"), 4, 0};
        const std::uint64_t marks = at.is_high("store") ? at.bits("marks") : 0;
        bool has_data = false;
        do {
            ++at.cycle;
            if (marks == 0 && at.is_high("advance")) {
                transfer.data = at.bits("sdr");
                has_data = true;
            } else if (marks != 0 && !std::exchange(has_data, true)) {
                const auto after = static_cast<unsigned>(std::countr_zero(marks));
                transfer.kind = TransferKind::write;
                transfer.size = static_cast<unsigned>(std::popcount(marks));
                transfer.address += 4 - after - transfer.size;
                transfer.data = at.bits("sdr") >> 8 * after & never >> (64 - 8 * transfer.size);
            }
            require_rule(has_data || at.is_unknown("sdr"), at, "SDR has a word before advance");
        } while (at.is_high("busy") && !at.is_high("select"));
        transfer.length = at.cycle - transfer.start;
        transfers.push_back(transfer);
    }
    return transfers;
}

inline Transfers decode_handshake(Sample at, Cycles end, std::string_view initiator) {
    Transfers transfers;
    for (; at.cycle < end; ++at.cycle) {
        if (!at.is_high("valid")) {
            require_rule(!at.is_high("ready"), at, "ready without valid");
            continue;
        }
        const Cycles start = at.cycle;
        const Address address = at.bits("address");
        const bool writes = at.is_high("write");
        for (; !at.is_high("ready"); ++at.cycle) {
            require_rule(at.is_high("valid") && at.bits("address") == address, at,
                         "the request changes before ready");
            require_rule(at.is_unknown("data") != writes, at, "the wrong side drives the data");
        }
        transfers.push_back({start, at.cycle + 1 - start, initiator,
                             writes                          ? TransferKind::write
                             : initiator.ends_with("_spill") ? TransferKind::read
                                                             : fetch_or_read(at),
                             address, static_cast<unsigned>(at.bits("size")), at.bits("data")});
    }
    return transfers;
}

} // namespace callsim::testing
