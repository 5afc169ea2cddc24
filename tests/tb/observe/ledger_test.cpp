#include "callsim/ledger/ledger.hpp"
#include "callsim/testing/catch.hpp"

#include <random>
#include <utility>

namespace callsim {
namespace {

using Accounts = std::vector<Timeline::Account>;

TEST_CASE("an owner waits for cycles that the processor has yet to charge") {
    Ledger ledger{2};
    ledger.charge(0, 5, {3, 0});
    CHECK(ledger.closed(1, {7, 2}) == Accounts{{3, 2}, {4, 0}});
}

TEST_CASE("cycles that move to another cause move in the account of their owner") {
    Ledger ledger{3};
    ledger.charge(0, 4, {4, 0, 0});
    ledger.charge(1, 9, {9, 0, 0});
    CHECK(ledger.closed(2, {6, 2, 3}) == Accounts{{4, 0, 0}, {2, 0, 3}, {0, 2, 0}});
}

TEST_CASE("a turn is cut where the run ends") {
    Ledger ledger{2};
    ledger.charge(0, 4, {4, 0});
    ledger.charge(1, 9, {4, 5});
    CHECK(ledger.closed(1, {3, 0}) == Accounts{{3, 0}, {0, 0}});
}

TEST_CASE("a ledger adds up by owner and by cause, whatever is recharged") {
    constexpr std::size_t causes = 4;
    constexpr Ledger::Owner owners = 40;
    std::mt19937 random{1};
    for (int round = 0; round < 200; ++round) {
        Ledger ledger{causes};
        Timeline::Account account{};
        std::vector<Cycles> turns(owners);
        Cycles last_end = 0;
        for (int turn = 0; turn < 100; ++turn) {
            account[random() % causes] += 2 + random() % 8;
            Cycles& from = account[random() % causes];
            const Cycles moved = random() % 4 == 0 ? random() % (from + 1) : 0;
            from -= moved;
            account[random() % causes] += moved;
            const Cycles end = total(account) - 1 + random() % 3;
            const auto owner = static_cast<Ledger::Owner>(random() % owners);
            ledger.charge(owner, end, account);
            turns[owner] += end - std::exchange(last_end, end);
        }
        account[0] += 2;
        turns.back() += total(account) - last_end;

        Timeline::Account sum{};
        std::vector<Cycles> totals;
        for (const Timeline::Account& own : ledger.closed(owners - 1, account)) {
            std::ranges::transform(sum, own, sum.begin(), std::plus{});
            totals.push_back(total(own));
            REQUIRE(std::ranges::max(own) <= total(account));
        }
        REQUIRE(sum == account);
        REQUIRE(totals == turns);
    }
}

} // namespace
} // namespace callsim
