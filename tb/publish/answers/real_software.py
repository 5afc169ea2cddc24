"""Does real software spill little?"""

from figures import DEPTH, POLICY, code, values, where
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
