// Cycles against the Model 50's microcode, measured as the reference was.

#include "callsim/sim/hierarchy.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"

#include "storage.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

namespace callsim::s360 {
namespace {

/// A row of timing.csv, set up between two loads of a marker.
class TimedCase {
public:
    TimedCase(std::string mnemonic, const std::string& description, std::string encoding)
        : mnemonic_{std::move(mnemonic)}, encoding_{std::move(encoding)} {
        std::istringstream words{description};
        for (std::string word; words >> word;) {
            const std::size_t equals = std::min(word.find('='), word.size() - 1);
            words_[word.substr(0, word[equals] == '=' ? equals : word.size())] =
                word.substr(equals + 1);
        }
    }

    [[nodiscard]] std::vector<Word> alignments() const {
        return words_.at("at") == "any" ? std::vector<Word>{0, 2}
                                        : std::vector{static_cast<Word>(number("at"))};
    }

    [[nodiscard]] Cycles cycles(Word alignment) const {
        const Word target = 0x600 + static_cast<Word>(number("to"));
        Storage storage = operands();
        storage.put(0x60, target, 8);
        if (mnemonic_ == "LPSW") {
            storage.put(0x1100, target, 8);
        }
        const std::string load_marker = "58000F80";
        storage.put_hex(0x400 + alignment, load_marker + encoding_ + load_marker);
        storage.put_hex(target, load_marker);

        testing::Run run{storage.program(0x400 + alignment)};
        const std::array<Word, 16> registers{0,    0, 0,      100, 7,      4,     1,
                                             1000, 0, target, 0,   0x1400, 0x1000};
        for (unsigned r = 0; r < registers.size(); ++r) {
            run.simulation().processor().write_register(
                r, static_cast<Word>(number(fmt::format("r{}", r), registers[r])));
        }
        std::vector<Cycles> markers;
        for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(run.simulation().board())) {
            tap->listen([&](const Transfer& transfer) {
                if (transfer.address == 0xF80) {
                    markers.push_back(transfer.start);
                }
            });
        }
        run.until(2000);
        REQUIRE(markers.size() == 2);
        constexpr Cycles load = 8;
        return markers[1] - markers[0] - load;
    }

private:
    [[nodiscard]] std::int64_t number(const std::string& name, std::int64_t otherwise = 0) const {
        return words_.contains(name) ? std::stoll(words_.at(name)) : otherwise;
    }

    [[nodiscard]] Storage operands() const {
        Storage storage{0x2000};
        for (Word address = 0x1000; address < (mnemonic_ == "TRT" ? 0x1400 : 0x1800);
             address += 4) {
            storage.put(address, 3);
        }
        const std::int64_t value = number("m", mnemonic_ == "CVB" ? 100 : 3);
        if (mnemonic_ == "CVB") {
            storage.put_hex(0x1010,
                            fmt::format("{:015}{}", std::abs(value), value < 0 ? 'D' : 'C'));
        } else if (mnemonic_.size() <= 3 && mnemonic_.ends_with('H')) {
            const Word index = words_.contains("indexed") ? 4 : 0;
            storage.put(0x1010 + index + static_cast<Word>(number("op")), value, 2);
        } else {
            storage.put(0x1010, value);
        }
        if (words_.contains("first-differs") || words_.contains("first-hits")) {
            storage.put(0x1400, 1, 1);
        }
        if (words_.contains("subject")) {
            storage.put_hex(0x1120 + static_cast<Word>(number("op")), words_.at("subject"));
        }
        return storage;
    }

    std::string mnemonic_;
    std::string encoding_;
    std::map<std::string, std::string> words_;
};

TEST_CASE("every row of the Model 50's timing table is matched") {
    std::ifstream table{testing::reference_file("s360/timing.csv")};
    std::string line;
    std::getline(table, line);
    unsigned rows = 0;
    for (; std::getline(table, line); ++rows) {
        std::vector<std::string> fields;
        std::istringstream row{line};
        for (std::string field; std::getline(row, field, ',');) {
            fields.push_back(field);
        }
        const TimedCase timed{fields.at(0), fields.at(1), fields.at(2)};
        for (const Word alignment : timed.alignments()) {
            INFO(line << ", at " << alignment);
            CHECK(timed.cycles(alignment) == std::stoul(fields.at(5)));
        }
    }
    CHECK(rows == 402);
}

TEST_CASE("the instructions of a call take their cycles") {
    CHECK(TimedCase{"STM", "", "90ECC010"}.cycles(0) == 66);
    CHECK(TimedCase{"BALR", "to=0", "05E9"}.cycles(0) == 7);
    CHECK(TimedCase{"BALR", "to=2", "05E9"}.cycles(0) == 11);
    CHECK(TimedCase{"L", "", "5830C010"}.cycles(2) == 8);
    CHECK(TimedCase{"L", "", "5835C010"}.cycles(2) == 9);
}

TEST_CASE("operands that the table lacks keep their cycles") {
    const auto [wait_states, cycles] =
        GENERATE(table<unsigned, Cycles>({{0, 3'026'605}, {3, 4'290'580}}));
    const std::string source =
        read_file(testing::source_file("tests/systemc/cpu/s360/mixed_operands.bal"));
    testing::Run run{testing::program_from("mixed.bal", source,
                                           {fmt::format("memory.wait_states={}", wait_states)})};
    CHECK(run.until().stop().reason == Stop::Reason::exit);
    CHECK(run.cycles() == cycles);
}

} // namespace
} // namespace callsim::s360
