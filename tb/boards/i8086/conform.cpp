#include "callsim/boards/i8086/conform.hpp"

#include "callsim/boards/i8086/rig.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <set>

namespace callsim::i8086 {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr Word all_flags = 0xFFFF;

/// One clock in the suite's columns. What means nothing in that clock is 0.
struct Row {
    unsigned ale = 0;
    unsigned address = 0;
    std::string_view segment = "--";
    std::string_view memory = "---";
    std::string_view ports = "---";
    unsigned bhe = 0;
    unsigned data = 0;
    std::string_view status = "PASV";
    std::string_view state;
    std::string_view queue_action;
    unsigned queue_byte = 0;

    bool operator==(const Row&) const = default;

    [[nodiscard]] std::string text() const {
        return fmt::format("[{} {:05X} {} {} {} {} {:04X} {} {} {} {:02X}]", ale, address, segment,
                           memory, ports, bhe, data, status, state, queue_action, queue_byte);
    }

    /// `latched` is the latest T1, which tells the active lanes.
    void drop_noise(const Row& latched) {
        const unsigned lanes =
            (latched.address % 2 == 0 ? 0x00FF : 0) | (latched.bhe == 0 ? 0xFF00 : 0);
        data &= state == "T3" ? lanes : 0;
        address = state == "T1" ? address : 0;
        bhe = state == "Ti" ? 0 : bhe;
        queue_byte = queue_action == "F" || queue_action == "S" ? queue_byte : 0;
    }
};

Row recorded_row(const json& row) {
    const auto text = [&](int column) -> std::string_view {
        return row.at(column).get_ref<const std::string&>();
    };
    return {row.at(0), row.at(1), text(2), text(3), text(4),   row.at(5),
            row.at(6), text(7),   text(8), text(9), row.at(10)};
}

/// Reads the pins as the suite's recorder did. `latched` is the latest T1. The byte that leaves the
/// queue is on no pin.
Row modelled_row(const PinLevels& pins, const Row& latched, Byte queue_byte) {
    constexpr std::array statuses = {"INTA", "IOR", "IOW", "HALT", "CODE", "MEMR", "MEMW", "PASV"};
    // An unknown bit must not pass for a 0 that was captured.
    const auto lines = static_cast<unsigned>((pins.ad.value | pins.ad.unknown) % address_space);
    Row row{.ale = pins.ale,
            .address = lines,
            .bhe = pins.bhe_n,
            .data = lines & 0xFFFF,
            .status = statuses.at(pins.s_n),
            .state = pins.ready != 0 ? std::string_view{pins.t_state} : "not ready",
            .queue_action = std::array{"-", "F", "E", "S"}.at(pins.qs),
            .queue_byte = queue_byte};
    if (pins.ale == 0 && pins.ad.unknown <= 0xFFFF) {
        row.segment = std::array{"ES", "SS", "CS", "DS"}.at(lines >> 16 & 3);
    }
    constexpr std::array commands = {"RAW", "RA-", "R-W", "R--", "-AW", "-A-", "--W", "---"};
    (latched.status.starts_with("IO") ? row.ports : row.memory) =
        commands.at(pins.rd_n << 2 | pins.wr_n << 1 | pins.wtc_n);
    return row;
}

/// A state lists only what differs from the one before it.
Snapshot snapshot_of(const json& state, Snapshot snapshot = {}) {
    const json& registers = state.at("regs");
    for (std::size_t index = 0; index < snapshot.registers.size(); ++index) {
        snapshot.registers[index] =
            registers.value(RegisterFile::names[index], snapshot.registers[index]);
    }
    for (const json& cell : state.at("ram")) {
        snapshot.ram[cell.at(0)] = cell.at(1);
    }
    snapshot.queue = state.at("queue").get<std::vector<Byte>>();
    return snapshot;
}

class Comparison {
public:
    Comparison(const json& rows, const Snapshot& initial, const Snapshot& wanted,
               const Rig::Outcome& outcome, Word flags_mask)
        : rows_{rows}, wanted_{wanted}, outcome_{outcome}, flags_mask_{flags_mask} {
        // A divide error pushes the undefined flags too.
        const Word sp = initial.registers[micro::sp];
        if (static_cast<Word>(sp - wanted.registers[micro::sp]) == 6) {
            for (const int byte : {0, 1}) {
                pushed_masks_[physical(initial.registers[micro::ss],
                                       static_cast<Word>(sp - 2 + byte))] =
                    static_cast<Byte>(flags_mask >> 8 * byte);
            }
        }
    }

    /// Empty if there is none.
    [[nodiscard]] std::string first_difference() const {
        std::string difference = outcome_.stop;
        for (const auto part :
             {&Comparison::in_clocks, &Comparison::in_registers, &Comparison::in_memory}) {
            difference = difference.empty() ? (this->*part)() : difference;
        }
        return difference;
    }

private:
    [[nodiscard]] unsigned mask_at(std::uint32_t address) const {
        return pushed_masks_.contains(address) ? pushed_masks_.at(address) : 0xFF;
    }

    [[nodiscard]] std::string in_clocks() const {
        const std::size_t common = std::min(rows_.size(), outcome_.clocks.size());
        Row latched;
        for (std::size_t clock = 0; clock < common; ++clock) {
            Row expected = recorded_row(rows_.at(clock));
            latched = expected.state == "T1" ? expected : latched;
            Row got =
                modelled_row(outcome_.pins[clock], latched, outcome_.clocks[clock].queue_byte);
            for (Row* row : {&expected, &got}) {
                row->drop_noise(latched);
                if (latched.status == "MEMW") {
                    row->data &= mask_at(latched.address & ~1U) | mask_at(latched.address | 1) << 8;
                }
            }
            if (expected != got) {
                return fmt::format("clock {}: expected {}, got {}", clock, expected.text(),
                                   got.text());
            }
        }
        return rows_.size() == outcome_.clocks.size()
                   ? ""
                   : fmt::format("clock {}: expected {} clocks, got {}", common, rows_.size(),
                                 outcome_.clocks.size());
    }

    [[nodiscard]] std::string in_registers() const {
        for (std::size_t index = 0; index < wanted_.registers.size(); ++index) {
            const Word expected = wanted_.registers[index];
            const Word got = outcome_.state.registers[index];
            if (((expected ^ got) & (index == micro::flags ? flags_mask_ : all_flags)) != 0) {
                return fmt::format("{}: expected {:04X}, got {:04X}", RegisterFile::names[index],
                                   expected, got);
            }
        }
        return wanted_.queue == outcome_.state.queue
                   ? ""
                   : fmt::format("queue: expected [{:02X}], got [{:02X}]",
                                 fmt::join(wanted_.queue, " "),
                                 fmt::join(outcome_.state.queue, " "));
    }

    [[nodiscard]] std::string in_memory() const {
        const auto byte_in = [](const Snapshot& state, std::uint32_t address) {
            return state.ram.contains(address) ? state.ram.at(address) : 0;
        };
        for (const Snapshot* listed : {&wanted_, &outcome_.state}) {
            for (const auto& [address, value] : listed->ram) {
                const int expected = byte_in(wanted_, address);
                const int got = byte_in(outcome_.state, address);
                if (((expected ^ got) & mask_at(address)) != 0) {
                    return fmt::format("memory at {:05X}: expected {:02X}, got {:02X}", address,
                                       expected, got);
                }
            }
        }
        return {};
    }

    const json& rows_;
    const Snapshot& wanted_;
    const Rig::Outcome& outcome_;
    Word flags_mask_;
    std::map<std::uint32_t, Byte> pushed_masks_;
};

/// The defined flags of each opcode, and of each value of its reg field.
class FlagMasks {
public:
    explicit FlagMasks(const fs::path& folder) {
        for (const fs::path& file : {folder / "metadata.json", folder / ".." / "metadata.json"}) {
            if (fs::exists(file)) {
                read(file);
                break;
            }
        }
    }

    [[nodiscard]] Word of(std::span<const Byte> bytes) const {
        const auto opcode = std::ranges::find_if_not(bytes, is_prefix);
        const unsigned reg = bytes.end() - opcode > 1 ? ModRm{opcode[1]}.reg : 0;
        return opcode == bytes.end() ? all_flags : static_cast<Word>(~undefined_[*opcode][reg]);
    }

private:
    void read(const fs::path& file) try {
        const json metadata = json::parse(read_file(file));
        for (unsigned form = 0; form < 256 * 8; ++form) {
            const std::string opcode = fmt::format("/opcodes/{:02X}", form / 8);
            const Word shared =
                metadata.value(json::json_pointer{opcode + "/flags-mask"}, all_flags);
            const json::json_pointer own{fmt::format("{}/reg/{}/flags-mask", opcode, form % 8)};
            undefined_[form / 8][form % 8] = static_cast<Word>(~metadata.value(own, shared));
        }
    } catch (const json::exception& error) {
        throw InputError{fmt::format("{}: error: {}", file.string(), error.what())};
    }

    std::array<std::array<Word, 8>, 256> undefined_{};
};

std::set<fs::path> case_files(const fs::path& path) {
    if (!fs::is_directory(path)) {
        return {path};
    }
    std::set<fs::path> files;
    for (const fs::path& file : fs::directory_iterator{path}) {
        const fs::path name = extension_of(file) == ".gz" ? file.stem() : file.filename();
        if (extension_of(name) == ".json" && name != "metadata.json" &&
            !name.native().starts_with('.')) {
            files.insert(file);
        }
    }
    if (files.empty()) {
        throw InputError{path.string() + ": error: there are no cases here, such as 00.json.gz; "
                                         "the suite keeps them in v1"};
    }
    return files;
}

} // namespace

Conformance conform(const fs::path& path) {
    const FlagMasks masks{fs::is_directory(path) ? path : path.parent_path()};
    Rig rig;
    Conformance result;
    std::size_t exact = 0;
    for (const fs::path& file : case_files(path)) {
        std::size_t cases = 0;
        std::size_t failed = 0;
        std::string first;
        for_each_case(file, "name, bytes, initial, final, cycles", [&](const json& test) {
            const auto bytes = test.at("bytes").get<std::vector<Byte>>();
            const Snapshot initial = snapshot_of(test.at("initial"));
            const Snapshot wanted = snapshot_of(test.at("final"), initial);
            const Rig::Outcome& outcome = rig.run(initial, bytes);
            const auto difference_under = [&](Word mask) {
                return Comparison{test.at("cycles"), initial, wanted, outcome, mask}
                    .first_difference();
            };
            if (difference_under(all_flags).empty()) {
                ++exact;
            } else if (const std::string difference = difference_under(masks.of(bytes));
                       !difference.empty() && failed++ == 0) {
                first = fmt::format("case {}, {}: {}", test.value("test_num", cases),
                                    quote(test.value("name", "")), difference);
            }
            ++cases;
        });
        if (failed != 0) {
            const std::string name = file.filename();
            result.failures.push_back(fmt::format("{}: {} of {} failed; {}",
                                                  name.substr(0, name.rfind(".json")), failed,
                                                  cases, first));
        }
        result.cases += cases;
        result.passed += cases - failed;
    }
    result.remark = fmt::format("{} agree in the undefined flags too", exact);
    return result;
}

} // namespace callsim::i8086
