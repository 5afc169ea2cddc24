"""Does real software spill little?"""

from figures import DEPTH, POLICY, code, mean_share, spilling, values, where
from page import Page
from results import points

CONTROL = "our Pascal"


def fill(page: Page) -> None:
    rows = points("real-software")
    real = [row for row in rows if row["software"] != CONTROL]
    names, policies, depths = values(real, "software"), values(real, POLICY), values(real, DEPTH)

    def share(name: str, depth: int) -> float:
        own = where(rows, {"software": name, POLICY: "lazy", DEPTH: depth})
        stalls = sum(row["stall_cycles"] for row in own)
        return float(stalls / (stalls + sum(row["run_cycles"] for row in own)))

    def calls(name: str) -> int:
        return sum(row["calls"] for row in
                   where(rows, {"software": name, POLICY: "lazy", DEPTH: depths[0]}))

    def over_optimum(policy: str, depth: int) -> float:
        own = where(real, {POLICY: policy, DEPTH: depth})
        return float(sum(row["cost"] for row in own) / sum(row["optimum"] for row in own))

    columns = [f"{depth} registers" for depth in depths]
    page.table("shares", ["Share in spills and fills", "Calls", *columns],
               [[name if name == CONTROL else code(name), f"{calls(name):,}",
                 *(f"{share(name, depth):.1%}" for depth in depths)]
                for name in [*names, CONTROL]])
    page.table("policies", ["Cost over the optimum", *columns],
               [[code(policy), *(f"{over_optimum(policy, depth):.2f}" for depth in depths)]
                for policy in policies])

    page.claim("With 16 registers, real software spills at most twice as much as our programs do",
               all(share(name, 16) <= 2 * share(CONTROL, 16) for name in names))
    page.claim("With 64, the share of every program is under 4%",
               all(share(name, 64) < 0.04 for name in names))
    page.claim("it is over a tenth of the time for every program",
               all(share(name, 16) > 0.1 for name in names))
    on_samson = where(points("policies"), {"on": "the processor", POLICY: "lazy"})
    page.claim("more than ten times the share that they have on `samson`",
               share(CONTROL, 16) > 10 * mean_share(on_samson, spilling))
    page.claim("`lazy` has the least cost at every depth",
               all(min(policies, key=lambda policy: over_optimum(policy, depth)) == "lazy"
                   for depth in depths))
